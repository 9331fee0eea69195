//go:build apps

package realapps

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pilothouse-dev/pilothouse/internal/chrome"
)

// playwright starts the script, and returns the way to put a request to it.
func playwright(b *testing.B) func(request args) float64 {
	browser, err := chrome.Find(os.Getenv("PILOTHOUSE_CHROME"), b.TempDir(), true)
	if err != nil {
		b.Fatal(err)
	}
	node := exec.Command("node", "playwright.mjs", os.Getenv("NODE_MODULES"), browser)
	node.Stderr = os.Stderr
	requests, _ := node.StdinPipe()
	answers, _ := node.StdoutPipe()
	if err := node.Start(); err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { _, _ = requests.Close(), node.Wait() })
	encoder, decoder := json.NewEncoder(requests), json.NewDecoder(answers)
	return func(request args) (answer float64) {
		if err := encoder.Encode(request); err != nil || decoder.Decode(&answer) != nil {
			b.Fatal("the Playwright script failed")
		}
		return answer
	}
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

// BenchmarkDjangoJob alternates a replay with a hand-written Playwright script. Each has the same browser running,
// and starts signed out. Use -benchtime with a count of at most 25, since each round deletes two of the app's users.
func BenchmarkDjangoJob(b *testing.B) {
	django := start(b, "django3", "db.sqlite3")
	a, script := newAgent(b, b.TempDir()), playwright(b)
	teachDjango(a, django)
	var leavers []string
	for first := range strings.FieldsSeq("cleo dev eva finn gita hugo iris jon kim lena") {
		for last := range strings.FieldsSeq("adams brown chen diaz evans") {
			leavers = append(leavers, first+"."+last)
		}
	}
	byScript := func(user, leaver string) float64 {
		defer django.swapped(user, "Editors", leaver)
		return script(args{"url": django.url, "password": "pilot-test-pw-1", "initial": "Tulip-river-8812", "user": user, "group": "Editors", "leaver": leaver})
	}
	byScript("warm.up", "ada.adams") // The lesson has warmed our browser's cache.

	var ours, theirs, tokens []float64
	for round := 0; b.Loop(); round++ {
		a.Open(django.url + "/admin/logout/")
		user, leaver := fmt.Sprint("ours.", round), leavers[2*round]
		started := time.Now()
		mustRun(a, swap(user, "Editors", leaver))
		ours = append(ours, float64(time.Since(started).Milliseconds()))
		django.swapped(user, "Editors", leaver)
		call, _ := json.Marshal(swap(user, "Editors", leaver))
		tokens = append(tokens, script(args{"text": "run_task " + string(call) + a.Last}))

		theirs = append(theirs, byScript(fmt.Sprint("theirs.", round), leavers[2*round+1]))
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(ours), "replay-ms")
	b.ReportMetric(median(theirs), "playwright-ms")
	b.ReportMetric(median(ours)/median(theirs), "ratio")
	b.ReportMetric(slices.Max(tokens), "tokens")
}
