package step

import (
	"context"
	"slices"
	"strings"

	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/adapter"
	"github.com/pilothouse-dev/pilothouse/internal/ask"
	"github.com/pilothouse-dev/pilothouse/internal/guard/mask"
	"github.com/pilothouse-dev/pilothouse/state"
)

// Privacy says what must not leave a Runner, besides passwords, which never do.
type Privacy struct {
	Masker        *mask.Masker
	NoScreenshots bool
}

// WithPrivacy returns a Runner like r that keeps to it.
func (r *Runner) WithPrivacy(privacy Privacy) *Runner {
	private := *r
	private.privacy = privacy
	return &private
}

// Masker is for text that does not come from the Runner, such as a user's input on its way to a file.
func (r *Runner) Masker() *mask.Masker { return r.privacy.Masker }

// masked is the way out of the Runner for whatever was read from a page.
func masked[T any](r *Runner, value T, err error) (T, error) {
	return mask.Value(r.Masker(), value), r.Masker().Error(err)
}

func (r *Runner) maskedStep(s Step) Step {
	s = mask.Value(r.Masker(), s)
	s.Target.PageURL, s.Target.FrameURL = mask.Passwords(s.Target.PageURL), mask.Passwords(s.Target.FrameURL)
	o := &s.Outcome
	o.Page.URL = mask.Passwords(o.Page.URL)
	if o.Navigation != nil {
		o.Navigation = new(*o.Navigation)
		o.Navigation.URL = mask.Passwords(o.Navigation.URL)
	}
	o.NewTabs = tabsWithoutPasswords(o.NewTabs)
	o.Requests = edited(o.Requests, func(request *action.Request) { request.URL = mask.Credentials(request.URL) })
	o.Downloads = edited(o.Downloads, func(download *action.Download) { download.URL = mask.Credentials(download.URL) })
	o.Pending = edited(o.Pending, func(pending *string) { *pending = mask.Credentials(*pending) })
	return s
}

func tabsWithoutPasswords(tabs []state.Tab) []state.Tab {
	// A page with no title goes by its address.
	return edited(tabs, func(tab *state.Tab) { tab.URL, tab.Title = mask.Passwords(tab.URL), mask.Passwords(tab.Title) })
}

// edited works on a copy, since the items may be the adapter's own.
func edited[T any](items []T, edit func(*T)) []T {
	items = slices.Clone(items)
	for i := range items {
		edit(&items[i])
	}
	return items
}

func (r *Runner) maskingQuestions(ctx context.Context) context.Context {
	asker := ask.From(ctx)
	if asker == nil || r.Masker() == nil {
		return ctx
	}
	return ask.With(ctx, func(ctx context.Context, q ask.Question) (bool, error) {
		return asker(ctx, mask.Value(r.Masker(), q))
	})
}

// computed runs a read whose result the caller can shape. The page may come to hold a secret at any moment, so it
// is checked both before and after.
func computed[T any](ctx context.Context, r *Runner, read func() (T, error)) (T, error) {
	var nothing T
	if err := r.checkReach(ctx); err != nil {
		return masked(r, nothing, err)
	}
	value, err := read()
	if err := r.checkReach(ctx); err != nil {
		return masked(r, nothing, err)
	}
	return masked(r, value, err)
}

func (r *Runner) checkReach(ctx context.Context) error {
	const instead = "Read the page with browser_snapshot or browser_get_text, which hide it."
	reach, err := Reach(ctx, r.browser, r.Masker() != nil)
	switch {
	case err != nil:
		return err
	case reach.Password:
		return action.Refuse(action.NotAllowed, "this page holds a password or a typed secret, and a query could read it. "+instead)
	case slices.ContainsFunc(reach.Texts, r.Masker().Holds):
		return action.Refuse(action.NotAllowed, "this page holds a secret, and a query could read it. "+instead)
	}
	return nil
}

// Reach is adapter.Reacher's method for any adapter. One that lacks it is taken to hold only what it shows.
func Reach(ctx context.Context, browser adapter.Adapter, texts bool) (reach adapter.Reach, err error) {
	if reacher, ok := browser.(adapter.Reacher); ok {
		return reacher.Reach(ctx, texts)
	}
	page, err := browser.Observe(ctx, state.View{Scope: state.Whole})
	var text strings.Builder
	for _, line := range page.Lines {
		text.WriteString(line.Text() + "\n")
	}
	reach.Texts = []string{page.URL, page.Title, text.String()}
	for control := range page.Controls() {
		reach.Password = reach.Password || control.Role == "password" && control.Is("filled")
		reach.Texts = append(reach.Texts, control.Value, control.Href)
	}
	return reach, err
}

// testsAttributeParts reports a selector such as [value^=a], with which a value can be spelled out.
func testsAttributeParts(selector string) bool {
	return slices.ContainsFunc([]string{"^=", "$=", "*=", "|=", "~="}, func(operator string) bool { return strings.Contains(selector, operator) })
}
