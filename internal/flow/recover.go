package flow

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/internal/flow/wording"
	"github.com/pilothouse-dev/pilothouse/state"
)

// How long, in seconds, a run waits for a page that shows no sign of being busy, and for one that does.
const (
	idlePatience  = 3.0
	briefPatience = 0.8 // When something else already has the place of what is missing.
	busyPatience  = 60.0
	firstPause    = 0.1
	longestPause  = 0.8
)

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
	tried         map[string]bool // The overlay controls pressed.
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
	if !isMissing && !slices.Contains([]action.Reason{action.Obscured, action.NotVisible, action.Disabled, action.NoSuchOption, action.ReadOnly}, reason) {
		return cause
	}
	if r.waiting = r.waiting || r.spend(); !r.waiting {
		return cause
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

// closeOverlay closes what lies over the page, by a control that agrees to nothing or else by Escape.
func (r *recovery) closeOverlay(ctx context.Context, covered bool) (closed bool, err error) {
	o := overlayOf(r.page, covered)
	closing, what := action.Action{Kind: action.Press, Key: "Escape"}, "Escape"
	if at := slices.IndexFunc(o.controls, func(c *state.Control) bool { return !r.tried[c.Ref] && o.isClosedBy(c) }); at >= 0 {
		closing, what = action.Action{Kind: action.Click, Ref: o.controls[at].Ref}, describeControl(o.controls[at])
	} else if !o.isDialog || o.asks() || r.tried[""] {
		return false, nil
	}
	if r.step.Target != nil && r.step.Target.Landmark == "dialog" && closing.Kind == action.Press || !r.spend() {
		return false, nil
	}
	r.tried[closing.Ref] = true
	before := r.page
	outcome, err := r.aside(ctx, closing)
	if action.RefusalReason(err) != "" {
		return true, nil
	} else if err != nil {
		return false, err
	}
	r.result.Metrics.Actions++
	healed := "closed an overlay with " + what
	r.transitions = append(r.transitions, Transition{Step: r.at, Action: "close an overlay", Seen: describeOutcome(before, outcome, r.origin), Healed: healed})
	r.result.Healed = append(r.result.Healed, healed)
	return true, nil
}

// overlay is what may lie over a page: a dialog or, when a target is covered by something else, any part of it.
type overlay struct {
	isDialog bool
	controls []*state.Control
	text     string
}

func overlayOf(page state.Page, covered bool) (o overlay) {
	inDialog := func(c *state.Control) bool { return traitsOf(c).Landmark == "dialog" }
	o.controls = controlsWhere(page, inDialog)
	opening := slices.IndexFunc(page.Lines, func(l state.Line) bool { return l.Kind == state.Region && strings.Contains(l.Note, "dialog") })
	if o.isDialog = len(o.controls) > 0 || opening >= 0; opening >= 0 && len(o.controls) == 0 {
		o.text = textOf(page.Lines[opening:])
	} else if !o.isDialog && covered {
		// In a row or a form, "Close" and "×" are about a record.
		o.controls = controlsWhere(page, func(c *state.Control) bool {
			return len(traitsOf(c).Row) == 0 && traitsOf(c).Form == "" && c.Href == ""
		})
		o.controls = slices.DeleteFunc(o.controls, func(c *state.Control) bool { return !o.isClosedBy(c) })
		if len(o.controls) != 1 {
			return overlay{}
		}
	}
	const linesAround = 4
	for i, line := range page.Lines {
		if slices.ContainsFunc(line.Parts, func(p state.Part) bool { return slices.Contains(o.controls, p.Control) }) {
			o.text += textOf(page.Lines[overlayStart(page, i, linesAround) : i+1])
		}
	}
	return o
}

func textOf(lines []state.Line) string {
	var text strings.Builder
	for _, line := range lines {
		text.WriteString(" " + line.Text())
	}
	return text.String()
}

// overlayStart returns the line that opens the dialog around a line or, without one, a few lines before it.
func overlayStart(page state.Page, line, few int) int {
	for i := line; i >= 0; i-- {
		if page.Lines[i].Kind == state.Region {
			return i
		}
	}
	return max(0, line-few)
}

// asks reports an overlay that wants consent or a decision, which is not the run's to give or to wave away.
func (o overlay) asks() bool {
	return len(wording.Of(o.text).Present().Shared(wording.Of("agree accept consent terms policy acknowledge confirm charge pay"))) > 0
}

func (o overlay) isClosedBy(c *state.Control) bool {
	text := strings.Join(wording.Tokens(o.text), " ")
	if familyOf(c.Role) != pressed || strings.Contains(text, "by closing") || strings.Contains(text, "by dismissing") {
		return false
	}
	name := strings.Join(wording.Tokens(c.Name), " ")
	among := func(list string) bool { return slices.Contains(strings.Split(list, ","), name) }
	switch {
	case name == "":
		return strings.ContainsAny(c.Name, "×✕✖╳")
	case among("close,dismiss,x,close dialog,close modal,close popup,close window,close banner,close announcement,schließen,fermer,cerrar,chiudi,fechar,sluiten,关闭,閉じる"),
		among("no thanks,no thank you,not now,later,maybe later,remind me later,skip,skip tour,skip for now"):
		return true
	case among("reject,reject all,decline,decline all,necessary only,only necessary,essential only"):
		return strings.Contains(text, "cookie")
	}
	return among("got it") && o.isDialog && !o.asks() && !strings.Contains(text, "cookie")
}
