package network_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/internal/browser"
	"github.com/pilothouse-dev/pilothouse/internal/browsertest"
	"github.com/pilothouse-dev/pilothouse/internal/config"
	"github.com/pilothouse-dev/pilothouse/internal/step"
	"github.com/pilothouse-dev/pilothouse/state"
)

// BenchmarkOpen reports the median time to open a page as each guard is added. The browsers take turns, so that a
// busy machine slows all alike.
func BenchmarkOpen(b *testing.B) {
	page := func(scripts int) (html string) {
		for i := range scripts {
			html += fmt.Sprintf(`<script src="/script?%d"></script>`, i)
		}
		return html + `<h1>Orders</h1><a href=/policy>Cookie policy</a> <button>Accept</button>`
	}
	site := browsertest.NewSite(b, map[string]string{"/0": page(0), "/50": page(50)})
	site.HandleFunc("/script", func(http.ResponseWriter, *http.Request) {})
	list := filepath.Join(b.TempDir(), "list.txt")
	if err := os.WriteFile(list, []byte("||ads.example^"), 0o600); err != nil {
		b.Fatal(err)
	}
	names := []string{"bare", "proxy", "banners", "lists"}
	var runners []*step.Runner
	for guards := range names {
		a := browsertest.NewApp(b, func(s *config.Settings) {
			if s.AllowPrivate, s.RejectCookies = guards < 1, guards >= 2; guards >= 3 {
				s.AdblockLists = []string{list}
			}
		})
		_, _ = a.Network.Open(site.URL)
		runner, _ := a.NewRunner(browser.SessionOptions{})
		runners = append(runners, runner)
	}
	for _, scripts := range []string{"0", "50"} {
		b.Run(scripts+"scripts", func(b *testing.B) {
			times := make([][]float64, len(runners))
			for b.Loop() {
				for i, runner := range runners {
					start := time.Now()
					if _, err := runner.Do(b.Context(), action.Action{Kind: action.Navigate, URL: site.URL + "/" + scripts}, state.View{}); err != nil {
						b.Fatal(err)
					}
					times[i] = append(times[i], time.Since(start).Seconds()*1000)
				}
			}
			for i, name := range names {
				b.ReportMetric(slices.Sorted(slices.Values(times[i]))[len(times[i])/2], "ms/"+name)
			}
		})
	}
}
