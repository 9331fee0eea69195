package flow

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/pilothouse-dev/pilothouse/action"
)

// How long, in seconds, a run waits for a page that shows no sign of being busy, and for one that does.
const (
	briefPatience = 0.8  // When something else already has the place of what is missing.
	toastPatience = 10.0 // When a notice that may soon go lies over the target.
	busyPatience  = 60.0
	firstPause    = 0.1
	longestPause  = 0.8
)

// Tests shorten it.
var idlePatience = 3.0

const maxScrolls = 40

// patience is the waiting for one thing, in pauses that grow.
type patience struct {
	run           *run
	idle, elapsed float64
}

func (r *run) newPatience(s Step) *patience {
	return &patience{run: r, idle: idlePatience + 2*s.Expect.Seconds}
}

// more waits once more, unless patience is at an end.
func (p *patience) more(ctx context.Context, busy bool) (later action.Outcome, waited bool, err error) {
	if p.run.page.Dialog != nil || p.elapsed >= p.idle && (!busy || p.elapsed >= busyPatience) {
		return action.Outcome{}, false, nil
	}
	pause := min(max(p.elapsed, firstPause), longestPause)
	p.elapsed += pause
	later, err = p.run.aside(ctx, action.Action{Kind: action.Wait, Seconds: pause})
	return later, err == nil, err
}

// aside performs an action that is no step of the flow.
func (r *run) aside(ctx context.Context, a action.Action) (action.Outcome, error) {
	done, err := r.browser.Do(ctx, a, wholePage)
	if err != nil {
		r.stale = true
		return action.Outcome{}, err
	}
	r.page, r.stale = done.Outcome.Page, false
	r.tabs = withTabs(r.tabs, "", done.Outcome)
	return done.Outcome, nil
}

// recovery is the attempts to get one step going.
type recovery struct {
	*run
	step     Step
	left     int
	patience *patience
	// waiting is set once waiting has been counted as a recovery, and busy while the page has something under way.
	waiting, busy bool
	scrolls       int
	tried         map[string]bool // The refs that were pressed to clear the way.
}

func (r *run) newRecovery(s Step) *recovery {
	return &recovery{run: r, step: s, left: cmp.Or(r.task.RetryLimit, DefaultRetryLimit), patience: r.newPatience(s), tried: map[string]bool{}}
}

// from returns nil when the step is worth another attempt, and otherwise the error that ends the run.
func (r *recovery) from(ctx context.Context, cause error) error {
	absent, isMissing := errors.AsType[missing](cause)
	if absent.replaced {
		r.patience.idle = briefPatience
	}
	reason := action.RefusalReason(cause)
	switch {
	case ctx.Err() != nil:
		return cause
	case r.isHeldByOwnLeftovers(reason):
		r.performed = nil
		return r.clearWay(ctx, action.Action{Kind: action.Answer, Accept: asksToLeave(r.page)}, "left the page on which the last run stopped")
	case r.performed != nil:
		return r.reopen(ctx, cause)
	case r.step.SignIn && len(r.step.secrets()) > 0 && reason == action.NotAllowed:
		return &stopped{status: NeedsPerson, reason: "the site asks for a sign-in, and " + cause.Error()}
	case isMissing && r.notice != nil:
		return r.stopAtNotice(false)
	case isMissing && (r.isSignedOut(r.step) || r.page.Dialog != nil):
		return cause
	case isMissing && r.step.Scroll != "" && r.scrolls < maxScrolls:
		return r.scroll(ctx)
	case reason == action.Stale && r.spend():
		return r.observe(ctx)
	case reason == action.Obscured, isMissing && r.step.Target != nil && r.step.Target.Landmark != "dialog":
		if closed, err := r.closeOverlay(ctx, reason == action.Obscured); closed || err != nil {
			return err
		}
	}
	if isMissing && !absent.replaced && r.step.Target != nil && len(r.step.Target.Picks) == 0 {
		if opened, err := r.unfold(ctx); opened {
			return err
		}
	}
	return r.wait(ctx, cause)
}

// isHeldByOwnLeftovers reports a page that a stopped run, and no one since, has left with an open question or with
// typing that it objects to losing.
func (r *recovery) isHeldByOwnLeftovers(reason action.Reason) bool {
	h := r.halted
	if r.at != 1 || h == nil || h.next == 0 || h.position != r.diary.end() {
		return false
	}
	objects := r.performed != nil && r.performed.opensURL() && asksToLeave(r.page) && h.address == r.page.URL
	return (objects || reason == action.DialogOpen) && r.spend()
}

// wait gives the page time to show the target, or to let it be used.
func (r *recovery) wait(ctx context.Context, cause error) error {
	_, isMissing := errors.AsType[missing](cause)
	reason := action.RefusalReason(cause)
	if !isMissing && !slices.Contains([]action.Reason{action.Obscured, action.NotVisible, action.Disabled, action.NoSuchOption, action.ReadOnly}, reason) {
		return cause
	}
	if r.waiting = r.waiting || r.spend(); !r.waiting {
		return cause
	}
	if reason == action.Obscured && len(r.page.Messages) > 0 {
		r.patience.idle = max(r.patience.idle, toastPatience)
	}
	later, waited, err := r.patience.more(ctx, r.busy)
	if !waited && (err == nil || ctx.Err() != nil) {
		return cause
	}
	r.busy, r.notice = len(later.Pending) > 0, later.Notice
	return err
}

func (r *recovery) spend() bool {
	if r.left <= 0 {
		return false
	}
	r.left--
	r.result.Metrics.Recoveries++
	return true
}

// reopen tries an address again after a fault that may pass. No other step that was performed is ever repeated.
func (r *recovery) reopen(ctx context.Context, cause error) error {
	e := r.performed
	passing := e.failed || e.outcome.Navigation != nil && slices.Contains([]int{502, 503, 504}, e.outcome.Navigation.Status)
	if !passing || !e.opensURL() || r.step.MayWrite() || e.outcome.Notice != nil || !r.spend() {
		return cause
	}
	r.performed = nil
	if _, _, err := r.patience.more(ctx, false); err != nil {
		return cause
	}
	return nil
}

// scroll brings more of a list that loads as it is read.
func (r *recovery) scroll(ctx context.Context) error {
	r.scrolls++
	outcome, err := r.aside(ctx, action.Action{Kind: action.Scroll, Direction: r.step.Scroll})
	if !outcome.Changed {
		r.scrolls = maxScrolls
	}
	return err
}

// clearWay performs and records an action that is to bring the step's target within reach.
func (r *recovery) clearWay(ctx context.Context, a action.Action, healed string) error {
	r.tried[a.Ref] = true
	before := r.page
	outcome, err := r.aside(ctx, a)
	if action.RefusalReason(err) != "" {
		return nil
	} else if err != nil {
		return err
	}
	r.result.Metrics.Actions++
	r.transitions = append(r.transitions, Transition{Step: r.at, Action: "clear the way", Seen: describeOutcome(before, outcome, r.origin), Healed: healed})
	r.result.Healed = append(r.result.Healed, healed)
	return nil
}
