package acts_test

import (
	"context"
	"os"
	"strings"
	"testing"

	"github.com/pilothouse-dev/pilothouse/internal/app"
	"github.com/pilothouse-dev/pilothouse/internal/ask"
	"github.com/pilothouse-dev/pilothouse/internal/browsertest"
	"github.com/pilothouse-dev/pilothouse/internal/config"
	"github.com/pilothouse-dev/pilothouse/internal/guard/acts"
)

type args = browsertest.Args

var shared *app.App

func TestMain(m *testing.M) { browsertest.Main(m, &shared) }

// newAgent returns an agent in the shared browser, under guards with settings of their own.
func newAgent(t testing.TB, adjust ...func(*config.Settings)) *browsertest.Agent {
	own := *shared
	for _, each := range adjust {
		each(&own.Settings)
	}
	var err error
	if own.Acts, err = acts.New(own.Settings); err != nil {
		t.Fatal(err)
	}
	return browsertest.NewAgent(t, &own)
}

func withSecrets(table string) func(*config.Settings) {
	return func(s *config.Settings) { s.Secrets, s.AllowScreenshots = table, false }
}

// withUser is a test whose agent can ask.
type withUser struct {
	testing.TB
	asker ask.Asker
}

func (t withUser) Context() context.Context { return ask.With(t.TB.Context(), t.asker) }

// eachCase runs the lines of a file, "name | fields… | HTML", in one tab. They are model-labelled.
func eachCase(t *testing.T, file string, fields int, run func(t *testing.T, agent *browsertest.Agent, fields []string)) {
	table, err := os.ReadFile("testdata/" + file)
	if err != nil {
		t.Fatal(err)
	}
	agent := newAgent(t)
	for line := range strings.Lines(string(table)) {
		if parts := strings.SplitN(strings.TrimSpace(line), " | ", fields+1); !strings.HasPrefix(line, "#") && parts[0] != "" {
			t.Run(parts[0], func(t *testing.T) {
				agent.TB = t
				run(t, agent, parts[1:])
			})
		}
	}
}
