package browser_test

import (
	"testing"

	"github.com/pilothouse-dev/pilothouse/internal/app"
	"github.com/pilothouse-dev/pilothouse/internal/browsertest"
)

var shared *app.App

func TestMain(m *testing.M) { browsertest.Main(m, &shared) }

type args = browsertest.Args

// open serves a page at "/" and any others, given as path and body in turn, and opens the first.
func open(t *testing.T, body string, others ...string) (*browsertest.Agent, *browsertest.Site) {
	t.Helper()
	pages := map[string]string{"/": body}
	for i := 0; i < len(others); i += 2 {
		pages[others[i]] = others[i+1]
	}
	site := browsertest.NewSite(t, pages)
	agent := browsertest.NewAgent(t, shared)
	agent.Open(site.URL)
	return agent, site
}

// each runs a check for each named case.
func each[Case any](t *testing.T, cases map[string]Case, check func(*testing.T, Case)) {
	for name, c := range cases {
		t.Run(name, func(t *testing.T) { check(t, c) })
	}
}
