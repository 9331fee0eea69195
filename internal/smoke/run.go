package smoke

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"time"

	"github.com/pilothouse-dev/pilothouse/internal/app"
	"github.com/pilothouse-dev/pilothouse/internal/config"
	"github.com/pilothouse-dev/pilothouse/internal/extract/research"
	"github.com/pilothouse-dev/pilothouse/internal/extract/research/samplesite"
	"github.com/pilothouse-dev/pilothouse/internal/guard/hosts"
	"github.com/pilothouse-dev/pilothouse/internal/step"
	"github.com/pilothouse-dev/pilothouse/pilothousetest"
)

// wanted is how many of the sample site's articles are about its topic.
const wanted = 2

// Outcome is what a run found.
type Outcome struct {
	Pass   bool    `json:"pass"`
	Checks []Check `json:"checks"`
	// Reply is what research_site returns in smokeMode.
	Reply research.Smoke `json:"reply"`
}

// Check is one part of the workflow.
type Check struct {
	Name   string `json:"name"`
	Pass   bool   `json:"pass"`
	Detail string `json:"detail"`
}

// OnMock reads the sample site with the mock adapter, which opens no socket.
func OnMock(ctx context.Context) (Outcome, error) {
	site := samplesite.Handler()
	return run(ctx, "http://gazette.example/", func() *step.Runner { return step.NewRunner(pilothousetest.NewBrowser(site)) })
}

// InBrowser returns a run that reads the sample site in the user's browser, which may reach nothing else.
func InBrowser(user config.Settings) func(context.Context) (Outcome, error) {
	return func(ctx context.Context) (Outcome, error) {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return Outcome{}, err
		}
		server := &http.Server{Handler: samplesite.Handler(), ReadHeaderTimeout: time.Minute}
		go func() { _ = server.Serve(listener) }() // It ends with ErrServerClosed.
		defer server.Close()

		settings := config.Defaults(user.ProjectDir)
		settings.Home, settings.Chrome, settings.Headless, settings.AdblockLists = user.Home, user.Chrome, user.Headless, nil
		if settings.AllowedHosts, err = hosts.ParseList(listener.Addr().String()); err != nil {
			return Outcome{}, err
		}
		a, err := app.New(settings)
		if err != nil {
			return Outcome{}, err
		}
		outcome, err := run(ctx, "http://"+listener.Addr().String()+"/", a.OpenTab)
		return outcome, errors.Join(err, a.Close())
	}
}

func run(ctx context.Context, address string, openTab func() *step.Runner) (Outcome, error) {
	report, err := research.Run(ctx, openTab, research.Request{URL: address, Topic: samplesite.Topic, Limit: wanted, SmokeMode: true})
	if err != nil {
		return Outcome{}, err
	}
	s := report.Smoke()
	if s.Status == research.Failed {
		return Outcome{Reply: s, Checks: []Check{{"index", false, s.Reason}}}, nil
	}
	onTopic := 0
	for _, finding := range report.Findings {
		if finding.Relevance != nil && *finding.Relevance == 1 {
			onTopic++
		}
	}
	outcome := Outcome{Pass: s.Pass, Reply: s, Checks: []Check{
		{"index", true, fmt.Sprintf("%d links, of which %d lead to articles", s.Metrics.Links, s.Metrics.Candidates)},
		{"articles", onTopic == wanted && s.Counts.Failures == 0, fmt.Sprintf("%d of %d about %s read in %d ms, with %d failures", onTopic, wanted, samplesite.Topic, s.Metrics.DurationMs, s.Counts.Failures)},
		{"fields", s.Checks.URL && s.Checks.Title && s.Checks.Author && s.Checks.Date, "address, title, author and date"},
		{"claims", s.Checks.Claims, fmt.Sprint(s.Counts.Claims)},
		{"citations", s.Checks.Citations, fmt.Sprintf("%d, looked for in their articles", s.Counts.Citations)},
	}}
	for _, check := range outcome.Checks {
		outcome.Pass = outcome.Pass && check.Pass
	}
	return outcome, nil
}
