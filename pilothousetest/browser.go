// Package pilothousetest lets programs that use Pilothouse be tested without a browser.
//
// Its Browser reads the HTML that an http.Handler serves, follows links and submits forms. It runs no scripts and
// knows no layout or time, so the same calls always give the same results. Contract is the suite that it and the
// real browser both pass.
package pilothousetest

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"image/jpeg"
	"net/http"
	"net/http/cookiejar"
	"slices"
	"strings"

	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/adapter"
	"github.com/pilothouse-dev/pilothouse/state"
)

// Browser is a mock adapter with one tab. Every request goes to its handler, whatever the host.
// An open <dialog> is modal, and what has the hidden attribute or an inline display:none is not seen.
type Browser struct {
	// Answers holds the values of query expressions. Without an entry, a query may be document.title,
	// location.href, or the textContent, innerText or value of a querySelector or getElementById.
	Answers map[string]any

	site     http.Handler
	cookies  http.CookieJar
	document *document
	history  []string // Addresses visited; the current one is at position.
	position int
	loads    int
	refs     int
	log      []state.LogEntry
}

var _ adapter.Adapter = (*Browser)(nil)

const onlyTab = "t1"

// NewBrowser returns a mock browser on a blank page.
func NewBrowser(site http.Handler) *Browser {
	b := &Browser{site: site}
	_ = b.Close()
	return b
}

// Close forgets the page, the history and the cookies.
func (b *Browser) Close() error {
	b.cookies, _ = cookiejar.New(nil)
	b.history, b.position, b.log = nil, -1, nil
	b.document = b.parse(blankAddress(), 0, strings.NewReader(""))
	return nil
}

// Observe reads the page. With no layout, every scope is the whole of it.
func (b *Browser) Observe(ctx context.Context, view state.View) (state.Page, error) {
	return b.document.observe(view), ctx.Err()
}

// Inspect says what the action would land on.
func (b *Browser) Inspect(ctx context.Context, a action.Action) (action.Target, error) {
	d := b.document
	target := action.Target{PageURL: d.address.String(), FrameURL: d.address.String()}
	element, err := d.elementFor(a)
	if err != nil || element == nil {
		return target, errors.Join(err, ctx.Err())
	}
	target.Control = d.control(element, true)
	if activated := activatedBy(a, element); activated != nil {
		target.Activates = d.control(activated, true)
		target.Surroundings = d.text(activated.Closest("form, dialog, section, body"))
	}
	return target, ctx.Err()
}

// Perform acts and observes. Scrolling and waiting do nothing, and other tabs, uploads and drags are refused.
func (b *Browser) Perform(ctx context.Context, a action.Action, view state.View) (action.Outcome, error) {
	if err := ctx.Err(); err != nil {
		return action.Outcome{}, err
	}
	before := b.document.observe(state.View{})
	var outcome action.Outcome
	err := b.act(ctx, a, &outcome)
	outcome.Page = b.document.observe(view)
	outcome.Changed = outcome.Navigation != nil || outcome.Page.Hash() != before.Hash()
	for _, message := range outcome.Page.Messages {
		if outcome.Navigation != nil || !slices.Contains(before.Messages, message) {
			outcome.Messages = append(outcome.Messages, message)
		}
	}
	return outcome, err
}

// Query returns the expression's entry in Answers, or evaluates one of the few forms that the mock knows.
func (b *Browser) Query(_ context.Context, expression string) (json.RawMessage, error) {
	if answer, ok := b.Answers[expression]; ok {
		return json.Marshal(answer)
	}
	answer, err := b.document.evaluate(expression)
	if err != nil {
		return nil, err
	}
	return json.Marshal(answer)
}

// Text returns the text of a ref, of a selector's first match, or of the page.
func (b *Browser) Text(_ context.Context, selector string) (string, error) {
	d := b.document
	element := d.byRef[selector]
	if selector == "" {
		element = d.Selection
	} else if element == nil {
		element = d.Find(selector).First()
	}
	if element.Length() == 0 {
		return "", fmt.Errorf("nothing matches %q", selector)
	}
	if element.Is("input, textarea") {
		return d.control(element, false).Value, nil
	}
	return d.text(element), nil
}

// Screenshot returns a blank picture.
func (b *Browser) Screenshot(context.Context) ([]byte, error) {
	var picture bytes.Buffer
	err := jpeg.Encode(&picture, image.NewGray(image.Rect(0, 0, 16, 9)), nil)
	return picture.Bytes(), err
}

// Tabs lists the one tab.
func (b *Browser) Tabs(context.Context) ([]state.Tab, error) {
	return []state.Tab{{ID: onlyTab, URL: b.document.address.String(), Title: b.document.title(), Current: true}}, nil
}

// Log returns the requests made, oldest first.
func (b *Browser) Log(context.Context) ([]state.LogEntry, error) { return slices.Clone(b.log), nil }
