package app

import (
	"context"
	"slices"
	"time"

	"github.com/pilothouse-dev/pilothouse/internal/browser"
	"github.com/pilothouse-dev/pilothouse/internal/feedback/notes"
	"github.com/pilothouse-dev/pilothouse/internal/feedback/verify"
	"github.com/pilothouse-dev/pilothouse/internal/guard/hosts"
	"github.com/pilothouse-dev/pilothouse/internal/step"
	"github.com/pilothouse-dev/pilothouse/internal/tool"
	"github.com/pilothouse-dev/pilothouse/internal/tool/feedback"
)

// Only the tools that replay take a turn: a watch must not hold up the browser's.
func (c *Client) feedbackTools() []tool.Definition {
	a := c.app
	plain, replaying := feedback.Tools(feedback.Options{
		WorkingDir: a.Settings.ProjectDir,
		Masker:     a.Acts.Masker,
		Verifier: verify.Verifier{
			Book:   notes.NewBook(a.Store),
			NewTab: func() (*step.Runner, *browser.Session) { return a.NewRunner(browser.SessionOptions{}) },
			Open:   a.Network.Open,
		},
	})
	return append(plain, c.inTurn(replaying...)...)
}

// openedByDev reports whether a running `pilothouse dev` shows the app on that host.
func (a *App) openedByDev(host hosts.Host) bool {
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	origins, _ := notes.NewBook(a.Store).Leased(ctx) // A store that cannot be read opens nothing.
	return slices.ContainsFunc(origins, func(origin string) bool {
		leased, err := hosts.FromURL(origin)
		return err == nil && leased == host
	})
}
