package browser

import (
	"context"
	"errors"
	"slices"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/target"

	"github.com/pilothouse-dev/pilothouse/adapter"
	"github.com/pilothouse-dev/pilothouse/internal/cdp"
	"github.com/pilothouse-dev/pilothouse/state"
)

// SessionOptions say how a session relates to the browser's others.
type SessionOptions struct {
	// Isolated gives it cookies and storage of its own. Otherwise it shares the profile's.
	Isolated bool
	// OnlyReads says that it presses nothing, so that its tabs need no window of their own.
	OnlyReads bool
}

// Session is one agent's tabs. It takes one call at a time.
type Session struct {
	browser *Browser
	options SessionOptions
	in      *instance
	context protocol.BrowserContextID
	// warned is the browser whose caveat the session has been told.
	warned *instance

	// The instance's lock guards these.
	tabs    []*tab
	current *tab
}

var _ adapter.Adapter = (*Session)(nil)

// NewSession returns a session with no tab yet.
func (b *Browser) NewSession(options SessionOptions) *Session {
	return &Session{browser: b, options: options}
}

// join makes sure of a running browser. It returns errExited, once, when the one before has gone.
func (s *Session) join(ctx context.Context) error {
	if s.in != nil && s.in.exited() {
		s.leave()
		return errExited
	}
	if s.in != nil {
		return nil
	}
	in, err := s.browser.acquire(ctx, s)
	if err != nil {
		return err
	}
	if s.options.Isolated {
		created, err := command(ctx, in, target.CreateBrowserContext, target.CreateBrowserContextParams{})
		if err != nil {
			return err
		}
		s.context = created.BrowserContextID
		in.allowDownloads(s.context)
	}
	s.in = in
	return nil
}

func (s *Session) leave() {
	s.in.update(func() {
		for _, t := range s.tabs {
			t.owner = nil
		}
		s.tabs, s.current = nil, nil
		if s.in.lastActive == s {
			s.in.lastActive = nil
		}
	})
	s.in, s.context = nil, ""
}

// currentTab opens a tab if there is none. When the current one has been lost since the last call, it says so once.
func (s *Session) currentTab(ctx context.Context) (*tab, error) {
	if err := s.join(ctx); err != nil {
		return nil, err
	}
	var t *tab
	var lost error
	s.in.update(func() {
		lost = s.dropLostTabs()
		t, s.in.lastActive = s.current, s
	})
	if lost != nil || t != nil {
		return t, lost
	}
	return s.openTab(ctx)
}

// onCurrentTab runs a read, and deals with a page that does not answer it.
func onCurrentTab[T any](ctx context.Context, s *Session, get func(*tab) (T, error)) (T, error) {
	t, err := s.currentTab(ctx)
	if err != nil {
		return *new(T), err
	}
	value, err := get(t)
	return value, s.explain(ctx, t, err)
}

// explain turns the error of a call into what the agent needs to know, and sees to it that the next call works.
func (s *Session) explain(ctx context.Context, t *tab, err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, errDialog):
		return refuseUnderDialog(t)
	case errors.Is(err, errFrozen):
		err = t.thaw(ctx)
	case errors.Is(err, errGone):
		err = errors.New("the page went away while it was being read. Try again")
	}
	if s.in != nil && s.in.exited() {
		s.leave()
		return errExited
	}
	t.in.update(func() { _ = s.dropLostTabs() })
	return err
}

// Log returns the current tab's latest console messages and requests.
func (s *Session) Log(context.Context) ([]state.LogEntry, error) {
	if s.in == nil {
		return nil, nil
	}
	return read(s.in, func() []state.LogEntry {
		if s.current == nil {
			return nil
		}
		return slices.Clone(s.current.log)
	}), nil
}

// DevTools returns the current tab's session, and the browser context that it is in.
func (s *Session) DevTools(ctx context.Context) (cdp.Session, protocol.BrowserContextID, error) {
	session, err := onCurrentTab(ctx, s, func(t *tab) (cdp.Session, error) { return t.session, nil })
	return session, s.context, err
}

// Close closes the session's tabs, and the browser if no other session uses it. A later call starts afresh.
func (s *Session) Close() error {
	in, own := s.in, s.context
	var tabs []*tab
	if in != nil {
		tabs = read(in, func() []*tab { return s.tabs })
		s.leave()
	}
	if last, err := s.browser.release(s); last || in == nil {
		return err
	}
	in.update(func() {
		for _, t := range tabs {
			t.close(errTabClosed)
		}
	})
	if own != "" {
		cdp.Send(in.root, target.DisposeBrowserContext, target.DisposeBrowserContextParams{BrowserContextID: own})
	}
	return nil
}
