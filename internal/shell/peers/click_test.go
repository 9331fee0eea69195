//go:build peers

// This benchmark runs the real programs, which `make bench-browse` puts on the PATH.
package peers

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/pilothouse-dev/pilothouse/internal/chrome"
)

const savedPages = 20

const counter = `<button onclick="out.textContent = 'Count ' + (window.n = (window.n ?? 0) + 1)">Add one</button><p id=out></p>`

// linksAndRefreshes can make a browser contact other hosts whatever the page's policy says.
var linksAndRefreshes = regexp.MustCompile(`(?i)<link\b[^>]*>|<meta\b[^>]*refresh[^>]*>|<iframe\b[^>]*>`)

// saved serves a real page, without its scripts and outside files, and with the counter on top.
func saved(w http.ResponseWriter, r *http.Request) {
	packed, _ := os.ReadFile(filepath.Join(os.Getenv("SAVED_PAGES"), r.PathValue("name")))
	page, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; script-src-attr 'unsafe-inline'")
	markup, _ := io.ReadAll(page)
	_, _ = w.Write(linksAndRefreshes.ReplaceAll(markup, nil))
	fmt.Fprint(w, `<div style="position: fixed; top: 0; right: 0; z-index: 2147483647; color: black; background: white">`, counter, `</div>`)
}

// orders is the page of the speed suite's "click and see", which has 30 rows there.
func orders(w http.ResponseWriter, r *http.Request) {
	fmt.Fprint(w, `<!doctype html><title>Orders</title><nav>`)
	for _, name := range []string{"Home", "Orders", "Stock", "Reports", "Settings"} {
		fmt.Fprintf(w, `<a href="/%s">%[1]s</a> `, name)
	}
	fmt.Fprint(w, `</nav><h1>Orders</h1>`, counter, `<input aria-label=Filter><p><a href=/detail>Details</a><table>`)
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
	{"agent-browser open %s; agent-browser snapshot -c", "agent-browser click @%s; agent-browser snapshot -c", regexp.MustCompile(`(?i)"Add one" \[ref=(e\d+)`)},
}

// BenchmarkClick times a click until the shell has the page that follows. The programs take turns, in one browser
// build, and every reply must show the click's effect.
func BenchmarkClick(b *testing.B) {
	browser, err := chrome.Find(os.Getenv("PILOTHOUSE_CHROME"), "", false)
	if err != nil {
		b.Fatal(err)
	}
	routes := http.NewServeMux()
	routes.HandleFunc("/", orders)
	routes.HandleFunc("/saved/{name}", saved)
	site := httptest.NewServer(routes)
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
			b.Run(fmt.Sprintf("%drows/%s", rows, which), func(b *testing.B) { s.clickInTurns(b, which == "first", fmt.Sprint(site.URL, "/?rows=", rows)) })
		}
	}
	b.Run("saved/first", func(b *testing.B) {
		files, _ := filepath.Glob(filepath.Join(os.Getenv("SAVED_PAGES"), "*.html.gz"))
		if files == nil {
			b.Skip("SAVED_PAGES names no folder of pages")
		}
		var addresses []string
		for _, file := range files[:min(len(files), savedPages)] {
			addresses = append(addresses, site.URL+"/saved/"+filepath.Base(file))
		}
		s.clickInTurns(b, true, addresses...)
	})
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

func (s shell) clickInTurns(b *testing.B, opensEachTime bool, addresses ...string) {
	var refs [2]string
	var clicks [2]int
	var times [2][]float64
	for round := 0; b.Loop(); round++ {
		address := addresses[round%len(addresses)]
		for i, p := range programs {
			if opensEachTime || refs[i] == "" {
				page, _ := s.run(b, fmt.Sprintf(p.open, address))
				button := p.button.FindStringSubmatch(page)
				if button == nil {
					b.Fatalf("%s did not show the button:\n%s", fmt.Sprintf(p.open, address), page)
				}
				refs[i], clicks[i] = button[1], 0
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
