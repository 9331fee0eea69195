// Package batch runs the rows of a queue in one browser, apart from each other but under one sign-in.
package batch

import (
	"context"
	"sync"

	"github.com/pilothouse-dev/pilothouse/adapter"
	"github.com/pilothouse-dev/pilothouse/internal/app"
	"github.com/pilothouse-dev/pilothouse/internal/browser"
	"github.com/pilothouse-dev/pilothouse/internal/chrome"
	"github.com/pilothouse-dev/pilothouse/internal/flow"
	"github.com/pilothouse-dev/pilothouse/internal/queue"
	"github.com/pilothouse-dev/pilothouse/internal/step"
)

// rowsPerSandbox bounds what a page's process can pile up.
const rowsPerSandbox = 200

// Crew runs rows with one App's browser, secrets and guards.
type Crew struct {
	App *app.App
	// NewAdapter, when set, gives each row a browser of the caller's in place of the App's.
	NewAdapter func() adapter.Adapter

	mu      sync.Mutex
	idle    []*sandbox
	signIns map[string]*signIn
}

type sandbox struct {
	*browser.Sandbox
	rows int
}

// Work runs the queue's rows until the context ends, and then lets those that are running finish.
func (c *Crew) Work(ctx context.Context, q *queue.Queue, options queue.WorkerOptions) error {
	if settings := c.App.Settings; c.NewAdapter == nil && settings.Attach == "" {
		if _, err := chrome.Find(settings.Chrome, settings.Home, settings.Headless); err != nil {
			return err
		}
	}
	defer c.App.Browser.Hold()()
	defer func() {
		for _, s := range c.idle {
			_ = s.Close() // Only the last session can fail, and that is the hold.
		}
		c.idle = nil
	}()
	options.Run = c.run
	return q.Work(ctx, options)
}

// seat is where one row runs.
type seat struct {
	runner *step.Runner
	// keep reads what a sign-in has left. It is nil where a sign-in cannot be shared.
	keep  func(ctx context.Context) (browser.Storage, error)
	lost  func() bool
	leave func()
}

// seat returns one that must be left, even with an error.
func (c *Crew) seat(ctx context.Context, plan queue.Plan, with browser.Storage) (seat, error) {
	switch {
	case c.NewAdapter != nil:
		own := c.NewAdapter()
		return seat{runner: c.App.Acts.Runner(own), lost: func() bool { return false }, leave: func() { _ = own.Close() }}, nil
	case plan.ShareStorage:
		runner, session := c.App.NewRunner(browser.SessionOptions{})
		err := session.SendWritesOnce(ctx)
		started := c.App.Browser.PID()
		return seat{
			runner: runner, keep: func(context.Context) (browser.Storage, error) { return browser.Storage{}, nil },
			lost: func() bool { return c.App.Browser.PID() != started }, leave: func() { _ = session.Close() },
		}, err
	}
	s := c.takeSandbox()
	err := s.Reset(ctx, plan.Task.Definition.Origin, with)
	return seat{runner: c.App.Guard(s.Session), keep: s.Storage, lost: s.Lost, leave: func() { c.returnSandbox(s, err == nil) }}, err
}

func (c *Crew) takeSandbox() *sandbox {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.idle) == 0 {
		return &sandbox{Sandbox: c.App.Browser.NewSandbox()}
	}
	s := c.idle[len(c.idle)-1]
	c.idle = c.idle[:len(c.idle)-1]
	return s
}

func (c *Crew) returnSandbox(s *sandbox, sound bool) {
	if s.rows++; !sound || s.rows == rowsPerSandbox {
		_ = s.Close()
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.idle = append(c.idle, s)
}

// flowsOnly lets a row sign in as a saved flow does, and keeps thousands of rows out of the history of runs.
type flowsOnly struct{ flow.Memory }

func (flowsOnly) SaveRun(context.Context, flow.Run) (int64, error) { return 0, nil }
