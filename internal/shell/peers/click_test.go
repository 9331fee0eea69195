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

func shop(w http.ResponseWriter, r *http.Request) {
	fmt.Fprint(w, `<!doctype html><title>Shop</title><button onclick="basket.textContent = ++window.count + ' in the basket'">Add one</button>
<p id=basket></p><script>window.count = 0</script><table>`)
	rows, _ := strconv.Atoi(r.FormValue("rows"))
	for row := range rows {
		fmt.Fprintf(w, "<tr><td><a href=/item/%d>Item %[1]d</a><td>$%[1]d.50<td><button>Compare</button>", row)
	}
}

// BenchmarkClick times a click until the shell has the page that follows. The programs take turns, in one browser
// build, and every reply must show the click's effect.
func BenchmarkClick(b *testing.B) {
	browser, err := chrome.Find(os.Getenv("PILOTHOUSE_CHROME"), "", false)
	if err != nil {
		b.Fatal(err)
	}
	site := httptest.NewServer(http.HandlerFunc(shop))
	defer site.Close()
	home := b.TempDir()
	env := []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + home,
		"PILOTHOUSE_CHROME=" + browser, "PILOTHOUSE_ALLOWED_HOSTS=" + site.Listener.Addr().String(), "PILOTHOUSE_ADBLOCK_LISTS=none",
		"AGENT_BROWSER_EXECUTABLE_PATH=" + browser, "AGENT_BROWSER_SOCKET_DIR=" + home,
		"AGENT_BROWSER_ARGS=--no-sandbox,--disable-background-networking,--disable-component-update,--disable-sync",
	}
	run := func(b *testing.B, lines ...string) (output string, took time.Duration) {
		started := time.Now()
		for _, line := range lines {
			words := strings.Fields(line)
			command := exec.Command(words[0], words[1:]...)
			command.Env, command.Dir = env, home
			out, err := command.CombinedOutput()
			if output = string(out); err != nil {
				b.Fatalf("%s: %v\n%s", line, err, out)
			}
		}
		return output, time.Since(started)
	}
	defer run(b, "pilothouse browse close", "agent-browser close")

	for _, rows := range []int{0, 30, 100, 300} {
		b.Run(fmt.Sprint(rows, "rows"), func(b *testing.B) {
			address := fmt.Sprint(site.URL, "/?rows=", rows)
			ours, _ := run(b, "pilothouse browse navigate "+address)
			theirs, _ := run(b, "agent-browser open "+address, "agent-browser snapshot -c")
			steps := [2][]string{
				{"pilothouse browse click " + regexp.MustCompile(`\[(e\d+)\]<button>Add one`).FindStringSubmatch(ours)[1]},
				{"agent-browser click @" + regexp.MustCompile(`"Add one" \[ref=(e\d+)`).FindStringSubmatch(theirs)[1], "agent-browser snapshot -c"},
			}
			var times [2][]float64
			for count := 1; b.Loop(); count++ {
				for i, lines := range steps {
					page, took := run(b, lines...)
					if !strings.Contains(page, fmt.Sprint(count, " in the basket")) {
						b.Fatalf("%s did not show click %d:\n%s", lines, count, page)
					}
					times[i] = append(times[i], took.Seconds()*1000)
				}
			}
			median := func(all []float64) float64 { return slices.Sorted(slices.Values(all))[len(all)/2] }
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(median(times[0]), "pilothouse-ms")
			b.ReportMetric(median(times[1]), "agent-browser-ms")
			b.ReportMetric(median(times[1])/median(times[0]), "times-faster")
		})
	}
}
