// Package browsing holds the browser tools.
package browsing

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/internal/guard/person"
	"github.com/pilothouse-dev/pilothouse/internal/snapshot"
	"github.com/pilothouse-dev/pilothouse/internal/step"
	"github.com/pilothouse-dev/pilothouse/internal/tool"
	"github.com/pilothouse-dev/pilothouse/state"
)

const maxErrorChars = 1200

var onScreen = state.View{Scope: state.Screen}

// Agent is one client's browser tools, and the screens that it has seen. It takes one call at a time.
type Agent struct {
	Runner  *step.Runner
	People  person.Policy
	History snapshot.History
}

// Tools returns the browser tools. Listing them needs no Runner.
func (a *Agent) Tools() []tool.Definition {
	tools := slices.Concat(a.pageTools(), a.inputTools(), a.batchTools(), a.readingTools(), a.windowTools(), a.resumeTools())
	for i, definition := range tools {
		tools[i].Run = func(ctx context.Context, arguments json.RawMessage) (tool.Reply, error) {
			a.History.Next()
			reply, err := definition.Run(ctx, arguments)
			if ctx.Err() != nil {
				a.History = snapshot.History{} // The agent does not get the reply to a call that it has cancelled.
			}
			if _, worded := errors.AsType[failure](err); err != nil && !worded {
				err = failure{text: errorLine(err), cause: err}
			}
			return reply, err
		}
	}
	return tools
}

// failure is an error whose text is a whole reply, safe and within the limits.
type failure struct {
	text  string
	cause error
}

func (f failure) Error() string { return f.text }
func (f failure) Unwrap() error { return f.cause }

// errorLine puts an error on one line, since it may quote the page.
func errorLine(err error) string {
	text := snapshot.Inline(err.Error(), maxErrorChars)
	if action.RefusalReason(err) != "" {
		return text
	}
	return "Error: " + strings.TrimSuffix(text, ".") + "."
}

// act performs an action, and replies with its outcome and what has changed.
func (a *Agent) act(ctx context.Context, do action.Action) (tool.Reply, error) {
	done, err := a.Runner.Do(ctx, do, onScreen)
	return a.reply(nil, done.Outcome, err)
}

// actAndShow is act for the tools that return the whole screen.
func (a *Agent) actAndShow(ctx context.Context, do action.Action) (tool.Reply, error) {
	done, err := a.Runner.Do(ctx, do, onScreen)
	if err != nil {
		return a.reply(nil, done.Outcome, err)
	}
	return tool.Reply{Text: a.History.Screen(snapshot.Evidence(done.Outcome), done.Outcome.Page)}, nil
}

func (a *Agent) reply(head []string, outcome action.Outcome, err error) (tool.Reply, error) {
	if err == nil {
		return tool.Reply{Text: a.History.Reply(head, outcome)}, nil
	}
	head = slices.Insert(head, 0, errorLine(err))
	if len(outcome.Page.Lines) == 0 && outcome.Page.Dialog == nil {
		// The error has said why there is no page.
		return tool.Reply{}, failure{text: strings.Join(append(head, snapshot.Evidence(action.Outcome{Notice: outcome.Notice, Notes: outcome.Notes})...), "\n"), cause: err}
	}
	return tool.Reply{}, failure{text: a.History.Reply(head, outcome), cause: err}
}

// actionArgs are the arguments of a tool that performs one action.
type actionArgs interface{ action() action.Action }

func acting[Args actionArgs](a *Agent, name string, effect tool.Effect, description string) tool.Definition {
	return tool.New(name, effect, description, func(ctx context.Context, args Args) (tool.Reply, error) {
		return a.act(ctx, args.action())
	})
}
