package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/chromedp/cdproto/page"

	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/internal/cdp"
)

func (p *performance) navigate(ctx context.Context) error {
	switch p.URL {
	case action.Back:
		return p.travel(ctx, -1)
	case action.Forward:
		return p.travel(ctx, 1)
	case action.Reload:
		return p.start(ctx, cdp.Send(p.tab.session, page.Reload, page.ReloadParams{}))
	}
	if scheme, _, _ := strings.Cut(strings.ToLower(p.URL), "://"); scheme != "http" && scheme != "https" {
		return action.Refuse(action.NotAllowed, "%q is not an http or https address.", p.URL)
	}
	pending, err := p.leave(ctx)
	if err != nil {
		return err
	}
	t := p.tab
	err = t.in.wait(ctx, navigationLimit, pending.Done(), func() (bool, error) { return false, t.obstacle() })
	if errors.Is(err, errTimeout) || ctx.Err() != nil {
		return cmp.Or(context.Cause(ctx), t.stopLoading())
	} else if err != nil {
		return err
	}
	result, err := pending.Wait(ctx)
	if err == nil {
		err = t.causeOfFailedLoad(ctx, result.LoaderID, result.ErrorText)
	}
	switch {
	case action.RefusalReason(err) != "":
		return err
	case err != nil:
		return fmt.Errorf("could not open %s: %w", p.URL, err)
	case result.IsDownload:
		t.in.update(func() { t.expectsDownload, t.openedFile = len(t.downloads) == 0, true })
	case result.ErrorText == "net::ERR_ABORTED":
		return fmt.Errorf("%s sent no page, or its load was called off", p.URL)
	case result.ErrorText != "" && result.ErrorText != "net::ERR_HTTP_RESPONSE_CODE_FAILURE":
		return fmt.Errorf("could not open %s: %s", p.URL, result.ErrorText)
	}
	return nil
}

// leave starts the load, and checks meanwhile that the page can be left. A frozen one would hold up a next one in
// its process, so the load then starts again in a new tab.
func (p *performance) leave(ctx context.Context) (pending cdp.Pending[page.NavigateResult], err error) {
	t := p.tab
	load := func() cdp.Pending[page.NavigateResult] {
		return cdp.Send(p.tab.session, page.Navigate, page.NavigateParams{URL: p.URL})
	}
	d := read(t.in, func() *document {
		if t.main.navigating || t.main.loader == "" {
			return nil
		}
		return t.main.document
	})
	if d == nil {
		return load(), nil
	}
	alive := d.send("pixelRatio", nil)
	if pending = load(); !errors.Is(t.outwait(ctx, d.session, alive.Done(), answerLimit/2), errTimeout) {
		return pending, nil
	}
	if err := p.replaceTab(ctx); err != nil {
		return pending, err
	}
	return load(), nil
}

func (p *performance) replaceTab(ctx context.Context) error {
	t := p.tab
	t.in.update(func() { t.close(errTabClosed) })
	fresh, err := p.session.tabFor(ctx, action.Navigate)
	if err == nil {
		p.note("The page before was frozen, so its tab %s was closed.", t.id)
		p.tab = fresh
		p.begin()
	}
	return err
}

func (p *performance) travel(ctx context.Context, steps int64) error {
	history, err := await(ctx, p.tab, cdp.Send(p.tab.session, page.GetNavigationHistory, cdp.None{}), answerLimit)
	if err != nil {
		return err
	}
	to := history.CurrentIndex + steps
	if to < 0 || to >= int64(len(history.Entries)) || history.Entries[to].URL == blank {
		return action.Refuse(action.Stale, "this tab has no page to go %s to.", p.URL)
	}
	return p.start(ctx, cdp.Send(p.tab.session, page.NavigateToHistoryEntry, page.NavigateToHistoryEntryParams{EntryID: history.Entries[to].ID}))
}

// start waits for a command that answers before the navigation that it begins is announced.
func (p *performance) start(ctx context.Context, pending cdp.Pending[cdp.None]) error {
	t := p.tab
	if _, err := await(ctx, t, pending, answerLimit); err != nil {
		return err
	}
	t.in.update(func() {
		if !t.loaded && !t.moved && !t.main.navigating {
			t.main.requested = time.Now()
		}
	})
	return nil
}
