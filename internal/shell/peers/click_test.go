//go:build peers

// This benchmark runs the real programs, which `make bench-browse` puts on the PATH.
package peers

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/pilothouse-dev/pilothouse/internal/chrome"
)

// orders is the page of the speed suite's "click and see", which has 30 rows there.
func orders(w http.ResponseWriter, r *http.Request) {
	fmt.Fprint(w, `<!doctype html><title>Orders</title><nav>`)
	for _, name := range []string{"Home", "Orders", "Stock", "Reports", "Settings"} {
		fmt.Fprintf(w, `<a href="/%s">%[1]s</a> `, name)
	}
	fmt.Fprint(w, `</nav><h1>Orders</h1><button onclick="out.textContent = 'Count ' + (window.n = (window.n ?? 0) + 1)">Add one</button><p id=out></p>
<input aria-label=Filter><p><a href=/detail>Details</a><table>`)
	rows, _ := strconv.Atoi(r.FormValue("rows"))
	for row := range rows {
		fmt.Fprintf(w, `<tr><td>Order %d<td>Customer %d<td>$%d.50<td><a href="/o/%[1]d">Open</a>`, row, row%97, row*3)
	}
}

// program is how one of the two is told to open a page and to click, and to show the page after each.
type program struct {
	open, click string
	button      *regexp.Regexp
}

var programs = []program{
	{"pilothouse browse navigate %s", "pilothouse browse click %s", regexp.MustCompile(`\[(e\d+)\]<button>Add one`)},
	{"agent-browser open %s; agent-browser snapshot -c", "agent-browser click @%s; agent-browser snapshot -c", regexp.MustCompile(`"Add one" \[ref=(e\d+)`)},
}

// BenchmarkClick times a click until the shell has the page that follows. The programs take turns, in one browser
// build, and every reply must show the click's effect.
func BenchmarkClick(b *testing.B) {
	browser, err := chrome.Find(os.Getenv("PILOTHOUSE_CHROME"), "", false)
	if err != nil {
		b.Fatal(err)
	}
	site := httptest.NewServer(http.HandlerFunc(orders))
	defer site.Close()
	home := b.TempDir()
	env := []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + home,
		"PILOTHOUSE_CHROME=" + browser, "PILOTHOUSE_ALLOWED_HOSTS=" + site.Listener.Addr().String(), "PILOTHOUSE_ADBLOCK_LISTS=none",
		"AGENT_BROWSER_EXECUTABLE_PATH=" + browser, "AGENT_BROWSER_SOCKET_DIR=" + home,
		"AGENT_BROWSER_ARGS=--no-sandbox,--disable-background-networking,--disable-component-update,--disable-sync",
	}
	s := shell{env, home}
	defer s.run(b, "pilothouse browse close; agent-browser close")
	for _, rows := range []int{0, 30, 100, 300} {
		for _, which := range []string{"first", "repeated"} {
			b.Run(fmt.Sprintf("%drows/%s", rows, which), func(b *testing.B) { s.clickInTurns(b, fmt.Sprint(site.URL, "/?rows=", rows), which == "first") })
		}
	}
}

type shell struct {
	env []string
	dir string
}

// run runs commands that stand between semicolons, and returns the last one's output.
func (s shell) run(b *testing.B, lines string) (output string, took time.Duration) {
	started := time.Now()
	for line := range strings.SplitSeq(lines, ";") {
		words := strings.Fields(line)
		command := exec.Command(words[0], words[1:]...)
		command.Env, command.Dir = s.env, s.dir
		out, err := command.CombinedOutput()
		if output = string(out); err != nil {
			b.Fatalf("%s: %v\n%s", line, err, out)
		}
	}
	return output, time.Since(started)
}

func (s shell) clickInTurns(b *testing.B, address string, opensEachTime bool) {
	var refs [2]string
	var clicks [2]int
	var times [2][]float64
	for b.Loop() {
		for i, p := range programs {
			if opensEachTime || refs[i] == "" {
				page, _ := s.run(b, fmt.Sprintf(p.open, address))
				refs[i], clicks[i] = p.button.FindStringSubmatch(page)[1], 0
			}
			page, took := s.run(b, fmt.Sprintf(p.click, refs[i]))
			if clicks[i]++; !strings.Contains(page, fmt.Sprint("Count ", clicks[i])) {
				b.Fatalf("%s did not show click %d:\n%s", p.click, clicks[i], page)
			}
			times[i] = append(times[i], took.Seconds()*1000)
		}
	}
	median := func(all []float64) float64 { return slices.Sorted(slices.Values(all))[len(all)/2] }
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(times[0]), "pilothouse-ms")
	b.ReportMetric(median(times[1]), "agent-browser-ms")
	b.ReportMetric(median(times[1])/median(times[0]), "times-faster")
}
