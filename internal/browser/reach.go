package browser

import (
	"context"
	"encoding/json"

	"github.com/chromedp/cdproto/page"

	"github.com/pilothouse-dev/pilothouse/adapter"
	"github.com/pilothouse-dev/pilothouse/internal/cdp"
)

var (
	_ adapter.Reacher = (*Session)(nil)
	_ adapter.Window  = (*Session)(nil)
)

// Reach says what a query could read: the top document and the frames of its origin.
func (s *Session) Reach(ctx context.Context, texts bool) (adapter.Reach, error) {
	answers, err := s.callFrames(ctx, func(string) bool { return true }, Bundle{}, "reach", args{"texts": texts})
	var all adapter.Reach
	for _, answer := range answers {
		var frame adapter.Reach
		if err := json.Unmarshal(answer, &frame); err != nil {
			return all, err
		}
		all.Password, all.Texts = all.Password || frame.Password, append(all.Texts, frame.Texts...)
	}
	return all, err
}

// Visible reports whether the running browser has a window.
func (s *Session) Visible() bool { return s.in != nil && !s.in.headless }

// Raise brings the current tab to the front.
func (s *Session) Raise(ctx context.Context) error {
	_, err := onCurrentTab(ctx, s, func(t *tab) (cdp.None, error) {
		return await(ctx, t, cdp.Send(t.session, page.BringToFront, cdp.None{}), answerLimit)
	})
	return err
}
