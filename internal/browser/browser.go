// Package browser is the real adapter: it drives Chromium's tabs and frames, and proves each action.
package browser

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"github.com/pilothouse-dev/pilothouse/internal/chrome"
	"github.com/pilothouse-dev/pilothouse/internal/guard/files"
)

// Options say which browser to run, and how.
type Options struct {
	// Chrome is the program's path or name. Empty means whichever is installed.
	Chrome    string
	Headless  bool
	Downloads files.Downloads
	// Home may hold a browser that was downloaded.
	Home string
	// CacheDir keeps the compiled PDF reader.
	CacheDir string
	// Attach is the debugging address of the user's own Chrome, to use in place of a new one.
	Attach string
	Filter Filter
	// BeforeLaunch may change how each process is started, and may name its program.
	BeforeLaunch func(ctx context.Context, launch *chrome.Options) error
}

// Browser is one browser process, which starts when a session first needs it and ends when the last one closes.
type Browser struct {
	options Options
	// Refs, tabs and documents are numbered here, so that no number comes back after a restart.
	lastRef, lastTab, lastDocument atomic.Int64

	mu      sync.Mutex
	running *instance
	users   map[*Session]bool
	closed  bool
}

// New returns a Browser that has not started.
func New(options Options) *Browser {
	return &Browser{options: options, users: map[*Session]bool{}}
}

type headlessKey struct{}

// WithHeadless overrides Options.Headless, should a call with this context be the one that starts the browser.
func WithHeadless(ctx context.Context, headless bool) context.Context {
	return context.WithValue(ctx, headlessKey{}, headless)
}

// Headless reports whether the running browser, or else the next one, is hidden.
func (b *Browser) Headless() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.running != nil {
		return b.running.headless
	}
	return b.options.Headless
}

// PID is the id of the browser's process, or 0 when none runs.
func (b *Browser) PID() int {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.running == nil || b.running.exited() {
		return 0
	}
	return b.running.process.PID()
}

func (b *Browser) acquire(ctx context.Context, s *Session) (*instance, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.closed {
		return nil, errors.New("the browser has been shut down")
	}
	if b.running != nil && b.running.exited() {
		_ = b.stop() // A profile that cannot be removed now is swept at a later start.
	}
	if b.running == nil {
		in, err := b.start(ctx)
		if err != nil {
			return nil, err
		}
		b.running = in
	}
	b.users[s] = true
	return b.running, nil
}

func (b *Browser) start(ctx context.Context) (*instance, error) {
	headless, given := ctx.Value(headlessKey{}).(bool)
	if !given {
		headless = b.options.Headless
	}
	launch := chrome.Options{Headless: headless && b.options.Attach == ""}
	if ctx.Value(sandboxKey{}) != nil {
		// The one spare process belongs to one context, and is replaced each time that another navigates.
		launch.DisabledFeatures = []string{"SpareRendererForSitePerProcess"}
	}
	process, err := b.launch(ctx, &launch)
	if err != nil {
		return nil, err
	}
	in, err := newInstance(ctx, b, process, launch.Headless)
	if err != nil {
		return nil, errors.Join(err, process.Close())
	}
	in.caveat = launch.Caveat
	return in, nil
}

func (b *Browser) launch(ctx context.Context, launch *chrome.Options) (process *chrome.Process, err error) {
	if b.options.BeforeLaunch != nil {
		if err := b.options.BeforeLaunch(ctx, launch); err != nil {
			return nil, err
		}
	}
	if b.options.Attach != "" {
		return chrome.Attach(ctx, b.options.Attach)
	}
	if launch.Path == "" {
		if launch.Path, err = chrome.Find(b.options.Chrome, b.options.Home, launch.Headless); err != nil {
			return nil, err
		}
	}
	return chrome.Start(ctx, *launch)
}

// release reports whether the session was the last, so that the process has ended.
func (b *Browser) release(s *Session) (bool, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	delete(b.users, s)
	if len(b.users) > 0 {
		return false, nil
	}
	return true, b.stop()
}

func (b *Browser) stop() error {
	in := b.running
	if in == nil {
		return nil
	}
	b.running = nil
	in.leaveAttached()
	defer in.endDownloads()
	defer in.judging.Wait()
	return in.process.Close()
}

// Close ends the process for good, whatever sessions are open.
func (b *Browser) Close() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.closed = true
	return b.stop()
}

// Hold keeps the process, once it has started, from ending with its last session. That lasts until release.
func (b *Browser) Hold() (release func()) {
	holder := b.NewSession(SessionOptions{})
	holder.Hold()
	return func() { _ = holder.Close() } // A profile that cannot be removed now is swept at a later start.
}

// Hold counts the session as a user of the process until it is closed, though it may have no tab.
func (s *Session) Hold() {
	s.browser.mu.Lock()
	defer s.browser.mu.Unlock()
	s.browser.users[s] = true
}
