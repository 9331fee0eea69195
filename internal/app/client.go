package app

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/pilothouse-dev/pilothouse/internal/ask"
	"github.com/pilothouse-dev/pilothouse/internal/browser"
	"github.com/pilothouse-dev/pilothouse/internal/step"
	"github.com/pilothouse-dev/pilothouse/internal/tool"
	"github.com/pilothouse-dev/pilothouse/internal/tool/browsing"
	"github.com/pilothouse-dev/pilothouse/internal/tool/researching"
	"github.com/pilothouse-dev/pilothouse/internal/tool/tasks"
)

//go:generate go run ./reference ../../docs/tools.md

// Groups names the groups of tools, in the order in which they are listed.
var Groups = []string{"browser", "tasks", "feedback"}

// Client is one agent: its tabs, the screens that it has seen, and its tools.
type Client struct {
	app     *App
	Session *browser.Session
	Agent   *browsing.Agent
	Tasks   *tasks.Agent
	// turn is held by the call that is using the client's tabs.
	turn chan struct{}
	// cancel ends that call, which may be waiting for an answer from a client that has gone.
	cancel atomic.Pointer[context.CancelFunc]
}

// NewClient starts nothing.
func (a *App) NewClient() *Client {
	runner, session := a.NewRunner(browser.SessionOptions{})
	c := &Client{app: a, Session: session, Tasks: a.NewTasks(runner), turn: make(chan struct{}, 1)}
	c.Agent = &browsing.Agent{Runner: c.Tasks.Engine.Taught(), People: a.Acts.People(session)}
	c.Tasks.History = &c.Agent.History
	return c
}

// Tools returns the tools of the named groups.
func (c *Client) Tools(groups ...string) ([]tool.Definition, error) {
	if i := slices.IndexFunc(groups, func(group string) bool { return !slices.Contains(Groups, group) }); i >= 0 {
		return nil, fmt.Errorf("there is no group of tools %q; the groups are %s", groups[i], strings.Join(Groups, ", "))
	}
	var tools []tool.Definition
	if slices.Contains(groups, "browser") {
		tools = append(tools, c.inTurn(c.Agent.Tools()...)...)
	}
	if slices.Contains(groups, "tasks") {
		tools = slices.Concat(tools, c.inTurn(c.Tasks.FlowTools()...), c.inTurn(c.researchTool()), c.Tasks.InfoTools())
	} else {
		c.Tasks.Engine.Silence()
	}
	if slices.Contains(groups, "feedback") {
		tools = append(tools, c.feedbackTools()...)
	}
	return tools, nil
}

// inTurn makes tools that use the client's tabs wait for one another, since calls may come in parallel.
func (c *Client) inTurn(tools ...tool.Definition) []tool.Definition {
	for i, definition := range tools {
		tools[i].Run = func(ctx context.Context, arguments json.RawMessage) (tool.Reply, error) {
			ctx, cancel := context.WithCancel(ctx)
			defer cancel()
			if len(c.turn) > 0 {
				ask.Supersede(ctx)
			}
			select {
			case c.turn <- struct{}{}:
				c.cancel.Store(&cancel)
				defer func() { <-c.turn }()
			case <-ctx.Done():
			}
			if ctx.Err() != nil {
				return tool.Reply{}, context.Cause(ctx)
			}
			return definition.Run(ctx, arguments)
		}
	}
	return tools
}

// Close ends the call under way, and closes the client's tabs.
func (c *Client) Close() error {
	if cancel := c.cancel.Load(); cancel != nil {
		(*cancel)()
	}
	c.turn <- struct{}{}
	defer func() { <-c.turn }()
	return c.Agent.Runner.Close()
}

// researchTool leaves the client's own tabs alone, and the browser running for its next call.
func (c *Client) researchTool() tool.Definition {
	return researching.Tool(func() *step.Runner {
		c.Session.Hold()
		return c.app.OpenTab()
	})
}
