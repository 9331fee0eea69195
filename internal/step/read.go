package step

import (
	"context"
	"encoding/json"

	"github.com/pilothouse-dev/pilothouse/state"
)

// Observe reads the current tab.
func (r *Runner) Observe(ctx context.Context, view state.View) (state.Page, error) {
	return r.browser.Observe(ctx, view)
}

// Query evaluates a read-only expression.
func (r *Runner) Query(ctx context.Context, expression string) (json.RawMessage, error) {
	return r.browser.Query(ctx, expression)
}

// Text returns the readable text of a selector's first match, of a ref, or of the page.
func (r *Runner) Text(ctx context.Context, selector string) (string, error) {
	return r.browser.Text(ctx, selector)
}

// Screenshot returns the viewport as a JPEG.
func (r *Runner) Screenshot(ctx context.Context) ([]byte, error) { return r.browser.Screenshot(ctx) }

// Tabs lists the open tabs.
func (r *Runner) Tabs(ctx context.Context) ([]state.Tab, error) { return r.browser.Tabs(ctx) }

// Log returns the current tab's latest console messages and requests.
func (r *Runner) Log(ctx context.Context) ([]state.LogEntry, error) { return r.browser.Log(ctx) }

// Close closes the agent's tabs. The Runner can be used again.
func (r *Runner) Close() error { return r.browser.Close() }
