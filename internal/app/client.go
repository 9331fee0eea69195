package app

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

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
	// open lasts until Close, and no call outlasts it.
	open  context.Context
	close context.CancelFunc
}

// NewClient starts nothing.
func (a *App) NewClient() *Client {
	runner, session := a.NewRunner(browser.SessionOptions{})
	c := &Client{app: a, Session: session, Tasks: a.NewTasks(runner), turn: make(chan struct{}, 1)}
	c.open, c.close = context.WithCancel(context.Background())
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
	return c.whileOpen(tools), nil
}

var errClosed = errors.New("the call was stopped, because its client or the server is closing")

func (c *Client) whileOpen(tools []tool.Definition) []tool.Definition {
	for i, definition := range tools {
		tools[i].Run = func(ctx context.Context, arguments json.RawMessage) (tool.Reply, error) {
			ctx, cancel := context.WithCancelCause(ctx)
			defer cancel(nil)
			defer context.AfterFunc(c.open, func() { cancel(errClosed) })()
			return definition.Run(ctx, arguments)
		}
	}
	return tools
}

// inTurn makes tools that use the client's tabs wait for one another, since calls may come in parallel.
func (c *Client) inTurn(tools ...tool.Definition) []tool.Definition {
	for i, definition := range tools {
		tools[i].Run = func(ctx context.Context, arguments json.RawMessage) (tool.Reply, error) {
			if len(c.turn) > 0 {
				ask.Supersede(ctx)
			}
			select {
			case c.turn <- struct{}{}:
				defer func() { <-c.turn }()
			case <-ctx.Done():
			}
			if c.open.Err() != nil {
				return tool.Reply{}, errClosed
			} else if ctx.Err() != nil {
				return tool.Reply{}, context.Cause(ctx)
			}
			return definition.Run(ctx, arguments)
		}
	}
	return tools
}

// Close ends the calls under way and those that wait, and closes the client's tabs for good.
func (c *Client) Close() error {
	c.close()
	c.turn <- struct{}{}
	defer func() { <-c.turn }()
	return c.Agent.Runner.Close()
}

// researchTool leaves the client's own tabs alone, and the browser running for its next call.
func (c *Client) researchTool() tool.Definition {
	return researching.Tool(func() *step.Runner {
		c.Session.Hold()
		return c.app.ReadingTab()
	})
}
