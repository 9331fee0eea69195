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
	timedRounds  = 20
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

const timeFigure, browserFigure = 0, 3

var figureNames = [len(figures{})]string{timeFigure: "ms a step", "server heap MB", "server RSS MB", browserFigure: "browser MB", "goroutines", "open files"}

// measure runs the last rounds before a mark.
func (a *agent) measure(round func(*agent)) (median figures) {
	var samples [len(median)][]float64
	for range windowRounds {
		a.spent = 0
		round(a)
		v := a.vitals()
		for i, value := range (figures{
			a.spent.Seconds() * 1000 / roundSteps, float64(v.Heap) / (1 << 20), megabytes("Rss", a.cmd.Process.Pid),
			a.browserMegabytes(), float64(v.Goroutines), float64(a.openFiles()),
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

func startAgent(t *testing.T, site *httptest.Server) *agent {
	a := &agent{server: startServer(t, site.Listener.Addr().String()), site: site.URL}
	a.call("navigate", args{"url": site.URL + "/inbox.html"}, "Inbox")
	a.steps = 0
	return a
}

// timeInTurns compares an old server with a young one in the same minute, since a machine's own speed drifts by more
// than is allowed. It returns the median ms of a step.
func timeInTurns(old, young *agent, round func(*agent)) (oldTime, youngTime float64) {
	for young.steps < markSteps {
		round(young)
	}
	var times [2][]float64
	for range timedRounds {
		for i, a := range []*agent{old, young} {
			a.spent = 0
			round(a)
			times[i] = append(times[i], a.spent.Seconds()*1000/roundSteps)
		}
	}
	return slices.Sorted(slices.Values(times[0]))[timedRounds/2], slices.Sorted(slices.Values(times[1]))[timedRounds/2]
}

func soak(t *testing.T, round func(*agent)) {
	mux := http.NewServeMux()
	mux.Handle("/", http.FileServer(http.Dir("testdata")))
	mux.HandleFunc("/notes/", func(http.ResponseWriter, *http.Request) {})
	site := httptest.NewServer(mux)
	t.Cleanup(site.Close)
	a := startAgent(t, site)

	var first, last figures
	t.Logf(" steps %14s", figureNames)
	for mark := markSteps; mark <= *steps; mark += markSteps {
		for a.steps < mark-windowRounds*roundSteps {
			round(a)
		}
		last = a.measure(round)
		t.Logf("%6d %14.2f", a.steps, last)
		if mark == markSteps || mark == *steps {
			last[browserFigure] = a.collected()
			t.Logf("       the browser holds %.2f MB once its garbage is collected", last[browserFigure])
		}
		if mark == markSteps {
			first = last
		}
	}
	young := startAgent(t, site)
	last[timeFigure], first[timeFigure] = timeInTurns(a, young, round)
	t.Logf("in turns, a step takes %.2f ms after %d steps and %.2f ms after %d", first[timeFigure], markSteps, last[timeFigure], *steps)
	young.leaveNothing()
	for i, name := range figureNames {
		if last[i] > first[i]*allowed {
			t.Errorf("%s: grew from %.2f to %.2f", name, first[i], last[i])
		}
	}
	a.leaveNothing()
}

func TestOneDocument(t *testing.T) { soak(t, (*agent).stay) }

func TestNavigationsAndTabs(t *testing.T) { soak(t, (*agent).travel) }
