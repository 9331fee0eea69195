//go:build soak && linux

package soak

import (
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/pilothouse-dev/pilothouse/internal/browsertest"
)

var steps = flag.Int("soak.steps", 10_000, "the number of steps, a multiple of 1,000")

const (
	roundSteps = 25
	// A figure is the median of the rounds that lead up to it.
	windowRounds = 10
	markSteps    = 1000
	allowed      = 1.1
)

type args = browsertest.Args

// agent makes calls whose replies it checks, and times each round of them.
type agent struct {
	*server
	site  string
	steps int
	spent time.Duration
}

func (a *agent) call(tool string, arguments args, want string) string {
	a.t.Helper()
	started := time.Now()
	result := must(a.CallTool(a.t.Context(), &mcp.CallToolParams{Name: "browser_" + tool, Arguments: arguments}))
	a.spent += time.Since(started)
	a.steps++
	reply := result.Content[0].(*mcp.TextContent).Text
	if !strings.Contains(reply, want) || result.IsError != strings.HasPrefix(want, "REFUSED") {
		a.t.Fatalf("step %d, %s %v: want %q, got\n%s", a.steps, tool, arguments, want, reply)
	}
	return reply
}

func (a *agent) click(screen, name, want string) string {
	a.t.Helper()
	return a.call("click", args{"ref": browsertest.RefIn(screen, name)}, want)
}

// work is the 20 steps of a round that stay in one document.
func (a *agent) work() (screen string) {
	screen = a.call("snapshot", nil, "Inbox")
	note := fmt.Sprintf("note %05d", a.steps)
	a.call("type", args{"ref": browsertest.RefIn(screen, "Note"), "text": note}, note)
	a.call("press", args{"key": "Enter"}, "Saved "+note)
	a.call("select", args{"ref": browsertest.RefIn(screen, "Order"), "values": []string{[]string{"Oldest", "Newest"}[a.steps/roundSteps%2]}}, "")
	a.click(screen, "Unread only", "Unread only")
	redrawn := a.click(screen, "Refresh", "Letter")
	a.click(screen, "Flag", "REFUSED (stale)")
	a.click(redrawn, "Flag", "Flagged")
	a.click(screen, "Archive", "REFUSED (disabled)")
	a.click(a.click(screen, "Details", "All is well"), "Dismiss", "")
	a.click(screen, "Ask", "DIALOG")
	a.call("dialog", args{"accept": true}, "Went on")
	a.call("query", args{"expression": "document.querySelectorAll('tr').length"}, "40")
	a.call("scroll", args{"direction": "down"}, "Letter")
	a.call("find", args{"query": "Refresh"}, "Refresh")
	a.click(screen, "Refresh", "Letter")
	a.call("get_text", nil, "Letter")
	a.call("log", nil, "drawn")
	a.click(screen, "Refresh", "Letter")
	return screen
}

func (a *agent) stay() {
	screen := a.work()
	for range 2 {
		a.click(a.click(screen, "Refresh", "Letter"), "Flag", "Flagged")
	}
	a.call("tabs", nil, "Inbox")
}

func (a *agent) travel() {
	screen := a.work()
	tab := regexp.MustCompile(`New tab (t\d+)`).FindStringSubmatch(a.click(screen, "Help", "New tab"))[1]
	a.call("tabs", args{"close": tab}, "has closed")
	a.click(screen, "Next folder", "Opened")
	a.call("navigate", args{"url": "back"}, "Inbox")
	a.call("navigate", args{"url": fmt.Sprintf("%s/inbox.html?%d", a.site, a.steps)}, "Inbox")
}

// figures are in the order of figureNames.
type figures [6]float64

const serverFigure, totalFigure = 2, 3

var figureNames = [len(figures{})]string{"ms a step", "server heap MB", serverFigure: "server RSS MB", totalFigure: "with browser", "goroutines", "open files"}

// measure runs the last rounds before a mark.
func (a *agent) measure(round func(*agent)) (median figures) {
	var samples [len(median)][]float64
	for range windowRounds {
		a.spent = 0
		round(a)
		v, resident := a.vitals(), megabytes("Rss", a.cmd.Process.Pid)
		for i, value := range (figures{
			a.spent.Seconds() * 1000 / roundSteps, float64(v.Heap) / (1 << 20), resident,
			resident + a.browserMegabytes(), float64(v.Goroutines), float64(a.openFiles()),
		}) {
			samples[i] = append(samples[i], value)
		}
	}
	for i := range median {
		median[i] = slices.Sorted(slices.Values(samples[i]))[windowRounds/2]
	}
	return median
}

// collected is the browser's memory without its garbage, which comes and goes in waves of thousands of steps.
func (a *agent) collected() float64 {
	steps := a.steps
	a.click(a.call("snapshot", nil, "Collect"), "Collect", "Collected")
	a.steps = steps
	time.Sleep(2 * time.Second) // Other threads hand the memory back, and nothing says when they have.
	return a.browserMegabytes()
}

func soak(t *testing.T, round func(*agent)) {
	mux := http.NewServeMux()
	mux.Handle("/", http.FileServer(http.Dir("testdata")))
	mux.HandleFunc("/notes/", func(http.ResponseWriter, *http.Request) {})
	site := httptest.NewServer(mux)
	t.Cleanup(site.Close)
	a := &agent{server: startServer(t, site.Listener.Addr().String()), site: site.URL}
	a.call("navigate", args{"url": site.URL + "/inbox.html"}, "Inbox")
	a.steps = 0

	var first, last figures
	t.Logf(" steps %14s", figureNames)
	for mark := markSteps; mark <= *steps; mark += markSteps {
		for a.steps < mark-windowRounds*roundSteps {
			round(a)
		}
		last = a.measure(round)
		t.Logf("%6d %14.2f", a.steps, last)
		if mark == markSteps || mark == *steps {
			browser := a.collected()
			last[totalFigure] = last[serverFigure] + browser
			t.Logf("       the browser holds %.2f MB once its garbage is collected", browser)
		}
		if mark == markSteps {
			first = last
		}
	}
	for i, name := range figureNames {
		if last[i] > first[i]*allowed {
			t.Errorf("%s: grew from %.2f to %.2f", name, first[i], last[i])
		}
	}
	a.leaveNothing()
}

func TestOneDocument(t *testing.T) { soak(t, (*agent).stay) }

func TestNavigationsAndTabs(t *testing.T) { soak(t, (*agent).travel) }
