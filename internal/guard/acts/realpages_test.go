//go:build apps

package acts_test

import (
	"compress/gzip"
	"context"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/internal/browsertest"
	"github.com/pilothouse-dev/pilothouse/internal/guard/confirm"
	"github.com/pilothouse-dev/pilothouse/internal/step"
	"github.com/pilothouse-dev/pilothouse/state"
)

// survey counts what the guards make of the pages that it is shown.
type survey struct {
	pages, links int
	// asking holds the other controls that would ask, by role and name.
	asking map[string]bool
}

// add checks that the page needs nobody and that no plain link asks. It presses nothing, and returns the links.
func (s *survey) add(t *testing.T, agent *browsertest.Agent, address string) (links []string) {
	view, session := state.View{Scope: state.Screen}, agent.Client.Session
	for _, do := range []action.Action{{Kind: action.Navigate, URL: address}, {Kind: action.Scroll, Direction: "down"}} {
		if done, _ := agent.Client.Agent.Runner.Do(t.Context(), do, view); done.Outcome.Notice != nil {
			t.Errorf("%s: %s", address, done.Outcome.Notice)
		}
	}
	page, err := session.Observe(t.Context(), state.View{Scope: state.Whole})
	if err != nil {
		t.Fatal(address, err)
	}
	s.pages++
	for control := range page.Controls() {
		click := step.Step{Action: action.Action{Kind: action.Click, Ref: control.Ref}}
		if click.Target, err = session.Inspect(t.Context(), click.Action); err != nil {
			continue
		}
		asks := confirm.Guard(nil)(t.Context(), session, &click, func(context.Context, *step.Step) error { return nil }) != nil
		switch {
		case control.Href != "" && !click.Target.Scripted:
			s.links++
			if links = append(links, control.Href); asks {
				t.Errorf("%s: the link %q to %s asks", address, control.Name, control.Href)
			}
		case asks:
			s.asking[control.Role+" "+control.Name] = true
		}
	}
	return links
}

func (s *survey) report(t *testing.T) {
	t.Logf("%d pages, %d plain links; these other controls ask: %v", s.pages, s.links, s.asking)
}

func TestRealPages(t *testing.T) {
	files, _ := filepath.Glob(filepath.Join(os.Getenv("SHARED"), "data", "articles", "*.html.gz"))
	if len(files) == 0 {
		t.Fatal("SHARED holds no pages")
	}
	outward := regexp.MustCompile(`(?i)<link[^>]*(preconnect|dns-prefetch|prerender)[^>]*>|<meta[^>]*http-equiv=.?refresh[^>]*>`)
	site, agent, all := browsertest.NewSite(t, nil), newAgent(t), survey{asking: map[string]bool{}}
	for _, path := range files {
		file, err := os.Open(path)
		if err != nil {
			t.Fatal(err)
		}
		unpacked, _ := gzip.NewReader(file)
		html, _ := io.ReadAll(unpacked)
		file.Close()
		site.HandleFunc("/"+filepath.Base(path), func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "text/html; charset=utf-8")
			w.Header().Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; img-src data:")
			_, _ = w.Write(outward.ReplaceAll(html, nil))
		})
		all.add(t, agent, site.URL+"/"+filepath.Base(path))
	}
	all.report(t)
}
