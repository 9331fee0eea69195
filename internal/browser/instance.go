package browser

import (
	"context"
	"errors"
	"sync"
	"time"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"github.com/pilothouse-dev/pilothouse/internal/cdp"
	"github.com/pilothouse-dev/pilothouse/internal/chrome"
)

// answerLimit is how long the browser or a page may stay silent before it counts as frozen.
const answerLimit = 7 * time.Second

var (
	errExited  = errors.New("the browser has exited, and its tabs with it. The next call starts a new one: open a page with browser_navigate")
	errTimeout = errors.New("timed out")
)

// instance is what is known of one browser process. Events keep it current.
type instance struct {
	browser  *Browser
	process  *chrome.Process
	root     cdp.Session
	headless bool
	saving   sync.WaitGroup
	judging  sync.WaitGroup
	// caveat is told to each session in its first outcome.
	caveat string

	// mu guards all below, and all fields of the instance's tabs, frames and documents.
	mu        sync.Mutex
	changed   chan struct{}
	tabs      map[target.ID]*tab
	detach    map[target.SessionID]func()
	refs      map[int64]control
	downloads map[string]*download
	verdicts  map[network.RequestID]error
	// creating counts the tabs that sessions are opening. Any other tab without an opener is lastActive's.
	creating   int
	lastActive *Session
}

func newInstance(ctx context.Context, b *Browser, process *chrome.Process, headless bool) (*instance, error) {
	in := &instance{
		browser: b, process: process, root: process.Conn.Session(""), headless: headless,
		tabs: map[target.ID]*tab{}, detach: map[target.SessionID]func(){}, refs: map[int64]control{}, downloads: map[string]*download{},
		verdicts: map[network.RequestID]error{},
	}
	in.followDownloads()
	if process.Attached() {
		return in, in.followOwnTabs(ctx)
	}
	in.allowDownloads("")
	in.filterRequests(in.root)
	in.followTargets(in.root, "page", in.attachTab)
	return in, nil
}

func (in *instance) exited() bool {
	select {
	case <-in.process.Conn.Done():
		return true
	default:
		return false
	}
}

// on handles an event with the lock held, and then wakes all that wait.
func on[Event any](in *instance, session cdp.Session, event protocol.Event[Event], handle func(*Event)) {
	cdp.On(session, event, func(e *Event) { in.update(func() { handle(e) }) })
}

func (in *instance) update(change func()) {
	in.mu.Lock()
	defer in.mu.Unlock()
	change()
	if in.changed != nil {
		close(in.changed)
		in.changed = nil
	}
}

// read returns a value that is worked out with the lock held.
func read[T any](in *instance, get func() T) T {
	in.mu.Lock()
	defer in.mu.Unlock()
	return get()
}

// wait blocks until check, which runs with the lock held, is done or fails, or until `or` is closed.
func (in *instance) wait(ctx context.Context, limit time.Duration, or <-chan struct{}, check func() (bool, error)) error {
	timer := time.NewTimer(limit)
	defer timer.Stop()
	for {
		in.mu.Lock()
		done, err := check()
		if in.changed == nil {
			in.changed = make(chan struct{})
		}
		changed := in.changed
		in.mu.Unlock()
		if done || err != nil {
			return err
		}
		select {
		case <-or:
			return nil
		case <-changed:
		case <-timer.C:
			return errTimeout
		case <-in.process.Conn.Done():
			return errExited
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// command calls the browser itself. One that does not answer is cut off, so that the next call gets a new one.
func command[Params, Result any](ctx context.Context, in *instance, c protocol.Command[Params, Result], params Params) (Result, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, answerLimit+2*time.Second, errTimeout)
	defer cancel()
	result, err := cdp.Call(ctx, in.root, c, params)
	if errors.Is(err, errTimeout) {
		in.process.Conn.Close()
	}
	if err != nil && in.exited() || errors.Is(err, cdp.ErrClosed) {
		err = errExited
	}
	return result, err
}

// followTargets attaches to each new target of a kind, which is held until it has been prepared.
func (in *instance) followTargets(parent cdp.Session, kind string, attach func(cdp.Session, *target.Info) (detach func())) {
	on(in, parent, target.AttachedToTarget, func(e *target.EventAttachedToTarget) {
		session := parent.Conn().Session(e.SessionID)
		if e.TargetInfo.Type == kind {
			in.detach[e.SessionID] = attach(session, e.TargetInfo)
			return
		}
		cdp.Send(session, runtime.RunIfWaitingForDebugger, cdp.None{})
	})
	on(in, parent, target.DetachedFromTarget, func(e *target.EventDetachedFromTarget) { in.release(e.SessionID) })
	filter := target.Filter{{Type: kind}}
	if parent != in.root {
		// A page's workers are held whatever the filter says, so they must be attached to, and let run.
		filter = target.Filter{{Type: "service_worker", Exclude: true}, {}}
	}
	cdp.Send(parent, target.SetAutoAttach, target.SetAutoAttachParams{AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: new(true), Filter: filter})
}

func (in *instance) release(id target.SessionID) {
	if detach := in.detach[id]; detach != nil {
		delete(in.detach, id)
		detach()
		in.root.Conn().Session(id).Release()
	}
}
