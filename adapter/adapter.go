// Package adapter is the boundary between Pilothouse and a browser.
package adapter

import (
	"context"
	"encoding/json"

	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/state"
)

// Adapter is one agent's hold on a browser: its tabs, of which one is current. It applies no policy.
// Callers make one call at a time.
type Adapter interface {
	// Observe reads the current tab.
	Observe(ctx context.Context, view state.View) (state.Page, error)
	// Inspect says what the action would land on, and changes nothing.
	Inspect(ctx context.Context, a action.Action) (action.Target, error)
	// Perform acts, waits for what that caused, and observes the page with the given view. An *action.Refusal
	// means that nothing was done. With any other error, the outcome holds the evidence that there is.
	Perform(ctx context.Context, a action.Action, view state.View) (action.Outcome, error)
	// Query evaluates a JavaScript expression that is not able to change anything.
	Query(ctx context.Context, expression string) (json.RawMessage, error)
	// Text returns the readable text of the first match of a CSS selector or of a ref, or else of the page.
	Text(ctx context.Context, selector string) (string, error)
	// Screenshot returns the viewport as a JPEG.
	Screenshot(ctx context.Context) ([]byte, error)
	// Tabs lists the open tabs.
	Tabs(ctx context.Context) ([]state.Tab, error)
	// Log returns the current tab's latest console messages and requests, oldest first.
	Log(ctx context.Context) ([]state.LogEntry, error)
	// Close closes the tabs. A later call starts afresh.
	Close() error
}
