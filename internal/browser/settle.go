package browser

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"github.com/pilothouse-dev/pilothouse/internal/cdp"
)

const (
	navigationLimit = 30 * time.Second
	// handoverLimit is how long the browser may take to act on a page's request for a navigation or a tab.
	handoverLimit = time.Second
	// resourceLimit bounds the wait for scripts, styles, frames and downloads.
	resourceLimit = 5 * time.Second
	popupLimit    = 10 * time.Second
	// The probe waits in slices, so that a frozen page is noticed within answerLimit.
	settleSlice  = time.Second
	maxDocuments = 12
)

var errRedirects = errors.New("the page keeps loading itself or others anew, and never comes to rest")

type settled struct {
	Done    bool     `json:"done"`
	Pending []string `json:"pending"`
}

func (t *tab) untilCommitted(ctx context.Context) error {
	requested := read(t.in, func() time.Time { return t.main.requested })
	if !requested.IsZero() {
		err := t.until(ctx, time.Until(requested.Add(handoverLimit)), func() bool { return t.main.requested.IsZero() })
		if errors.Is(err, errTimeout) {
			t.in.update(func() { t.main.requested = time.Time{} }) // The page has called it off.
		} else if err != nil {
			return err
		}
	}
	err := t.until(ctx, navigationLimit, func() bool { return !t.main.navigating })
	if errors.Is(err, errTimeout) {
		return t.stopLoading()
	}
	return err
}

func (t *tab) stopLoading() error {
	cdp.Send(t.session, page.StopLoading, cdp.None{})
	t.in.update(t.main.arrive)
	return fmt.Errorf("the server gave no answer in %v, so the load was stopped. A form that was sent may have arrived all the same", navigationLimit)
}

// document returns the tab's top document once no other is on its way.
func (t *tab) document(ctx context.Context) (d *document, err error) {
	if err := t.untilCommitted(ctx); err != nil {
		return nil, err
	}
	err = t.until(ctx, answerLimit, func() bool { d = t.main.document; return d != nil })
	if errors.Is(err, errTimeout) {
		err = errFrozen
	}
	return d, err
}

// settle waits for what the action has caused, through any documents that it loads, and returns what is left.
// `acted` is the document that got the input.
func (t *tab) settle(ctx context.Context, acted *document) (pending []string, err error) {
	if acted != nil && acted.frame != t.main {
		if pending, err = acted.settle(ctx); err != nil && !errors.Is(err, errGone) {
			return nil, err
		}
	}
	for range maxDocuments {
		d, err := t.document(ctx)
		if err != nil {
			return nil, err
		}
		left, err := d.settle(ctx)
		if err != nil && !errors.Is(err, errGone) {
			return nil, err
		}
		leaving := read(t.in, func() bool { return d.gone || t.main.navigating || !t.main.requested.IsZero() })
		if err == nil && !leaving {
			return append(pending, left...), nil
		}
	}
	return nil, errRedirects
}

// settling is a call of the probe's settle that is under way.
type settling struct {
	answer cdp.Pending[runtime.EvaluateResult]
	// arrivals is the tab's count when the call was sent.
	arrivals int
}

func (d *document) startSettling(elapsed time.Duration) *settling {
	t := d.frame.tab
	arrivals := read(t.in, func() int { return t.arrivals })
	return &settling{d.send("settle", args{"slice": settleSlice.Milliseconds(), "elapsed": elapsed.Milliseconds()}), arrivals}
}

func (d *document) settle(ctx context.Context) ([]string, error) {
	t, start := d.frame.tab, time.Now()
	for {
		round := d.settling
		if d.settling = nil; round == nil {
			round = d.startSettling(time.Since(start))
		}
		state, err := receive[settled](ctx, d, round.answer, answerLimit)
		if err != nil {
			return nil, err
		}
		if !state.Done && time.Since(start) < navigationLimit {
			continue
		}
		if read(t.in, func() bool {
			return len(t.loading()) == 0 && (t.arrivals == round.arrivals || time.Since(start) > resourceLimit)
		}) {
			return state.Pending, nil
		}
		// Code that has just arrived may start more work.
		err = t.until(ctx, resourceLimit-time.Since(start), func() bool { return d.gone || len(t.loading()) == 0 })
		if errors.Is(err, errTimeout) {
			return append(state.Pending, read(t.in, t.loading)...), nil
		} else if err != nil {
			return nil, err
		}
	}
}

// untilDelivered waits for the tabs and files that the page has asked for. The outcome shows what has not come.
func (t *tab) untilDelivered(ctx context.Context) {
	patiently := func(limit time.Duration, done func() bool) {
		_ = t.in.wait(ctx, limit, nil, func() (bool, error) { return done(), nil })
	}
	patiently(handoverLimit, func() bool { return len(t.popups) >= len(t.asked) || t.overTabLimit })
	patiently(popupLimit, func() bool {
		onTheWeb := slices.ContainsFunc(t.asked, func(url string) bool { return strings.HasPrefix(url, "http") })
		return !onTheWeb || !slices.ContainsFunc(t.popups, (*tab).awaitsPage)
	})
	patiently(handoverLimit, func() bool {
		// A tab that closes before it has shown anything was opened for a file.
		fleeting := func(popup *tab) bool { return popup.lost != nil && popup.main.loader == "" }
		return !t.expectsDownload && (len(t.downloads) > 0 || !slices.ContainsFunc(t.popups, fleeting))
	})
	patiently(resourceLimit, func() bool {
		return !slices.ContainsFunc(t.downloads, func(d *download) bool { return !d.over() })
	})
}
