package step

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/adapter"
	"github.com/pilothouse-dev/pilothouse/internal/guard/mask"
	"github.com/pilothouse-dev/pilothouse/state"
)

// Observe reads the current tab.
func (r *Runner) Observe(ctx context.Context, view state.View) (state.Page, error) {
	page, err := r.browser.Observe(ctx, view)
	page.URL = mask.Passwords(page.URL)
	page, err = masked(r, page, err)
	r.show(ctx, &Step{View: view, Outcome: action.Outcome{Page: page}}, err)
	return page, err
}

// Query evaluates a read-only expression. It is refused while the page holds a secret or a password, since no
// masker can know what an expression makes of one.
func (r *Runner) Query(ctx context.Context, expression string) (json.RawMessage, error) {
	return computed(ctx, r, func() (json.RawMessage, error) { return r.browser.Query(ctx, expression) })
}

// Text returns the readable text of a selector's first match, of a ref, or of the page.
func (r *Runner) Text(ctx context.Context, selector string) (string, error) {
	read := func() (string, error) {
		text, err := r.browser.Text(ctx, selector)
		if err != nil || selector == "" || r.Masker() == nil {
			return text, err
		}
		// The element may hold one half of a secret, and its neighbour the other.
		page, err := r.browser.Text(ctx, "html")
		return r.Masker().Excerpt(text, page), err
	}
	if testsAttributeParts(selector) {
		return computed(ctx, r, read)
	}
	text, err := read()
	return masked(r, text, err)
}

// Read captures the current tab for extraction.
func (r *Runner) Read(ctx context.Context) (state.Document, error) {
	reader, ok := r.browser.(adapter.Reader)
	if !ok {
		return state.Document{}, errors.New("this adapter has no Read method, so nothing can be extracted from its pages")
	}
	doc, err := reader.Read(ctx)
	doc.URL = mask.Passwords(doc.URL)
	return masked(r, doc, err)
}

// Screenshot returns the viewport as a JPEG.
func (r *Runner) Screenshot(ctx context.Context) ([]byte, error) {
	if r.privacy.NoScreenshots {
		return nil, action.Refuse(action.NotAllowed, "screenshots are off, since a picture cannot be masked. "+
			"Read the page with browser_snapshot, or have the user set PILOTHOUSE_ALLOW_SCREENSHOTS=1.")
	}
	picture, err := r.browser.Screenshot(ctx)
	return picture, r.Masker().Error(err)
}

// Tabs lists the open tabs.
func (r *Runner) Tabs(ctx context.Context) ([]state.Tab, error) {
	tabs, err := r.browser.Tabs(ctx)
	return masked(r, tabsWithoutPasswords(tabs), err)
}

// Log returns the current tab's latest console messages and requests.
func (r *Runner) Log(ctx context.Context) ([]state.LogEntry, error) {
	entries, err := r.browser.Log(ctx)
	entries, err = masked(r, entries, err)
	return edited(entries, func(entry *state.LogEntry) { entry.Text = mask.Credentials(entry.Text) }), err
}

// Close closes the agent's tabs. The Runner can be used again.
func (r *Runner) Close() error { return r.Masker().Error(r.browser.Close()) }
