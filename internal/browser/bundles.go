package browser

import (
	"context"
	"encoding/json"

	"github.com/chromedp/cdproto/runtime"

	"github.com/pilothouse-dev/pilothouse/internal/cdp"
)

// CallOn runs a bundle's method in the document that holds a control, and passes it the control's number as `id`.
func (s *Session) CallOn(ctx context.Context, ref string, bundle Bundle, method string) (json.RawMessage, error) {
	c, err := s.control(ref)
	if err != nil {
		return nil, err
	}
	return callBundle(ctx, c.document, bundle, method, args{"id": c.id})
}

// RunInPage awaits a script in the page's own world, in the tab or cross-site frame that holds a control.
func (s *Session) RunInPage(ctx context.Context, ref, script string) (json.RawMessage, error) {
	c, err := s.control(ref)
	if err != nil {
		return nil, err
	}
	result, err := evaluated(ctx, c.document, cdp.Send(c.session, runtime.Evaluate, runtime.EvaluateParams{Expression: script, AwaitPromise: new(true)}), answerLimit)
	if err != nil {
		return nil, err
	}
	return json.RawMessage(result.Value), nil
}
