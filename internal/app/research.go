package app

import (
	"github.com/pilothouse-dev/pilothouse/internal/browser"
	"github.com/pilothouse-dev/pilothouse/internal/step"
	"github.com/pilothouse-dev/pilothouse/internal/tool"
	"github.com/pilothouse-dev/pilothouse/internal/tool/researching"
)

// OpenTab returns the guarded path to a tab of its own, which shares the profile's sign-ins.
func (a *App) OpenTab() *step.Runner {
	runner, _ := a.NewRunner(browser.SessionOptions{})
	return runner
}

// researchTool leaves the client's own tabs alone, and the browser running for its next call.
func (c *Client) researchTool() tool.Definition {
	return researching.Tool(func() *step.Runner {
		c.Session.Hold()
		return c.app.OpenTab()
	})
}
