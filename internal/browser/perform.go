package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/chromedp/cdproto/page"

	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/internal/cdp"
	"github.com/pilothouse-dev/pilothouse/state"
)

// performance is one action under way.
type performance struct {
	action.Action
	session *Session
	tab     *tab
	// control is the one that Ref names. Its document is nil for an action without one.
	control control
	outcome action.Outcome
	// verify, if the action sets it, checks the result once the page has settled.
	verify func(ctx context.Context) error
}

// Perform acts, waits for what that caused, and observes the page.
func (s *Session) Perform(ctx context.Context, a action.Action, view state.View) (action.Outcome, error) {
	p := &performance{Action: a, session: s}
	if err := p.locate(ctx); err != nil {
		return action.Outcome{}, err
	}
	t := p.tab
	if d := p.control.document; d != nil {
		defer func() { d.settling = nil }()
	}
	p.begin()
	err := p.act(ctx)
	if action.RefusalReason(err) != "" || ctx.Err() != nil {
		p.abandon()
		return action.Outcome{}, s.explain(ctx, t, cmp.Or(err, context.Cause(ctx)))
	}
	if interrupted(err) {
		err = nil // It has been done, and the outcome says what followed.
	}
	if !errors.Is(err, errFrozen) {
		if failure := p.conclude(ctx, view, err == nil); err == nil {
			err = failure
		}
	}
	p.abandon()
	return p.outcome, s.explain(ctx, p.tab, err)
}

func interrupted(err error) bool {
	return errors.Is(err, errDialog) || errors.Is(err, errTabClosed) || errors.Is(err, errGone)
}

// locate finds the action's tab and control, and makes that tab the current one.
func (p *performance) locate(ctx context.Context) (err error) {
	s := p.session
	switch {
	case p.Ref != "":
		if p.control, err = s.control(p.Ref); err == nil {
			p.tab = p.control.frame.tab
		}
	case p.Kind == action.SwitchTab || p.Kind == action.CloseTab:
		p.tab, err = s.tabCalled(p.Tab)
	default:
		p.tab, err = s.tabFor(ctx, p.Kind)
	}
	if err != nil {
		return err
	}
	var obstacle error
	p.tab.in.update(func() {
		if p.Kind != action.CloseTab {
			s.show(p.tab)
		}
		obstacle = p.tab.obstacle()
	})
	if passes := p.Kind == action.Answer || p.Kind == action.SwitchTab || p.Kind == action.CloseTab; passes {
		return nil
	}
	return s.explain(ctx, p.tab, obstacle)
}

// tabFor returns the tab for an action without a ref. Opening a page needs nothing of a tab that has been lost.
func (s *Session) tabFor(ctx context.Context, kind action.Kind) (*tab, error) {
	if kind != action.Navigate && kind != action.OpenTab {
		return s.currentTab(ctx)
	}
	if s.in != nil && s.in.exited() {
		s.leave()
	}
	if err := s.join(ctx); err != nil {
		return nil, err
	}
	if kind == action.OpenTab || read(s.in, s.dropLostTabs) != nil {
		return s.openTab(ctx)
	}
	return s.currentTab(ctx)
}

func (p *performance) begin() {
	t := p.tab
	t.in.update(func() {
		t.startAction(p.Kind == action.Wait)
		t.waiting = p.Kind == action.Wait
		t.in.lastActive = p.session
	})
	if p.Kind == action.Answer {
		return // The watch of the action that brought the dialog up goes on.
	}
	for _, d := range t.documents() {
		if d == p.control.document {
			d.send("begin", args{"id": p.control.id})
		} else {
			d.send("begin", args{})
		}
	}
	p.interceptChooser(true)
}

func (p *performance) abandon() {
	p.interceptChooser(false)
	p.tab.in.update(func() { p.tab.acting = 0 })
}

func (p *performance) act(ctx context.Context) error {
	needsRef := p.Kind == action.Click || p.Kind == action.Type || p.Kind == action.Select || p.Kind == action.Upload || p.Kind == action.Drag
	if needsRef && p.control.document == nil {
		return fmt.Errorf(`argument "ref" is missing for %s`, p.Kind)
	}
	switch p.Kind {
	case action.Navigate, action.OpenTab:
		return p.navigate(ctx)
	case action.Click:
		return p.click(ctx)
	case action.Type:
		return p.typeText(ctx)
	case action.Select:
		return p.choose(ctx)
	case action.Press:
		return p.pressKey(ctx)
	case action.Scroll:
		return p.scroll(ctx)
	case action.Wait:
		return p.wait(ctx)
	case action.Upload:
		return p.upload(ctx)
	case action.Drag:
		return p.drag(ctx)
	case action.Answer:
		return p.answer(ctx)
	case action.SwitchTab:
		return nil
	case action.CloseTab:
		p.tab.in.update(func() { p.tab.close(errTabClosed) })
		return nil
	}
	return fmt.Errorf("there is no action %q", p.Kind)
}

// pressKey first hears from the document with the focus. A key would else overtake the start of the watch there,
// and what it causes would pass for the page's routine.
func (p *performance) pressKey(ctx context.Context) error {
	if _, err := p.tab.inspectFocus(ctx, ""); errors.Is(err, errDialog) {
		return refuseUnderDialog(p.tab)
	} else if err != nil {
		return err
	}
	return p.tab.press(ctx, p.Key)
}

func (p *performance) answer(ctx context.Context) error {
	t := p.tab
	dialog := read(t.in, func() *state.Dialog { return t.dialog })
	if dialog == nil {
		return action.Refuse(action.Stale, "no alert, confirm or prompt is open. A dialog that is part of the page has refs: use browser_click.")
	}
	text := p.Text
	if text == "" {
		text = dialog.Default
	}
	answered := cdp.Send(t.session, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: p.Accept, PromptText: text})
	if _, err := answered.Wait(ctx); err != nil {
		return fmt.Errorf("answering the dialog: %w", err)
	}
	t.in.update(func() {
		if dialog.Kind == "beforeunload" && !p.Accept {
			t.main.arrive()
		}
	})
	return t.in.wait(ctx, answerLimit, nil, func() (bool, error) { return t.dialog != dialog, t.lost })
}

func (p *performance) note(format string, values ...any) {
	p.outcome.Notes = append(p.outcome.Notes, fmt.Sprintf(format, values...))
}

// settle waits for what the action has caused so far.
func (p *performance) settle(ctx context.Context) (err error) {
	p.outcome.Pending, err = p.tab.settle(ctx, p.control.document)
	return err
}

// conclude settles, checks, follows the action into a new tab or out of a closed one, and observes.
func (p *performance) conclude(ctx context.Context, view state.View, acted bool) error {
	if err := p.settle(ctx); err != nil && !interrupted(err) {
		return err
	}
	var failure error
	if acted && p.verify != nil {
		failure = p.verify(ctx)
	}
	p.tab.untilDelivered(ctx)
	p.noteChooser()
	failure = errors.Join(failure, p.blockedNavigation())
	p.noteCaveat()
	for hops := 0; ; hops++ {
		if hops < maxTabs && p.followTabs() {
			if err := p.settle(ctx); err != nil && !interrupted(err) {
				return err
			}
			continue
		}
		if read(p.tab.in, func() bool { return errors.Is(p.tab.lost, errTabClosed) }) {
			return failure // It was the last one.
		}
		if err := p.observe(ctx, view); !errors.Is(err, errTabClosed) {
			return errors.Join(failure, err)
		}
	}
}

// followTabs moves on to the tab that the page has opened, or to the one that takes the place of a closed one.
func (p *performance) followTabs() (moved bool) {
	t, s := p.tab, p.session
	t.in.update(func() {
		closed := errors.Is(t.lost, errTabClosed)
		if closed && t.main.loader != "" || p.Kind == action.CloseTab && closed {
			p.outcome.ClosedTab = t.id
		}
		_ = s.dropLostTabs()
		for _, popup := range t.popups {
			if popup.lost == nil && !popup.onlyDownloads && t.dialog == nil {
				s.show(popup)
			}
		}
		if moved = s.current != nil && s.current != t && (closed || t.lost == nil); moved || closed {
			t.takeEvidence(&p.outcome)
		}
		if moved {
			p.tab, p.control, p.outcome.Changed = s.current, control{}, true
			if p.tab.acting == 0 {
				p.tab.startAction(true)
			}
		}
	})
	return moved
}

func (p *performance) observe(ctx context.Context, view state.View) error {
	t := p.tab
	seen, err := t.observe(ctx, look{View: view, AfterAction: true, Hasty: p.Kind != action.Wait})
	t.in.update(func() { t.takeEvidence(&p.outcome) })
	p.outcome.Page = seen.Page
	if p.outcome.Navigation != nil && read(t.in, t.showsPDF) {
		p.note("This is a PDF. Read it with browser_get_text.")
	}
	p.outcome.Changed = p.outcome.Changed || seen.Changed || p.outcome.Navigation != nil || seen.Dialog != nil
	return err
}
