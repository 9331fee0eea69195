package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/chromedp/cdproto/input"

	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/internal/cdp"
)

const maxPresses = 3

// aim is a point in the tab's viewport, in CSS pixels.
type aim struct {
	X        float64 `json:"x"`
	Y        float64 `json:"y"`
	Scrolled bool    `json:"scrolled"`
	// Toggle is the type and state of a checkbox or radio button.
	Toggle string `json:"toggle"`
}

// verdict is what a document's gate saw of the input.
type verdict struct {
	Passed bool   `json:"passed"`
	Stray  string `json:"stray"`
	Lost   string `json:"lost"`
}

func (p *performance) click(ctx context.Context) error {
	if p.Gesture == action.Hover {
		at, err := p.control.aim(ctx, "aim", args{})
		if err != nil {
			return err
		}
		return p.tab.dispatch(ctx, mouse(input.DispatchMouseEventTypeMouseMoved, at, "", 0))
	}
	// Sending the wait along with the question to the gate saves a round trip.
	at, err := p.control.gated(ctx, presses(p.Gesture), func() { p.control.settling = p.control.startSettling(0) })
	if at.Toggle != "" && at.Toggle != "radio true" && p.Gesture == "" {
		p.verify = func(ctx context.Context) error {
			if now, err := ask[string](ctx, p.control, "toggleState", nil); err != nil || now != at.Toggle {
				return nil //nolint:nilerr // The box has gone with its page.
			}
			return fmt.Errorf("%s was clicked, but the page left it %s", p.Ref, map[bool]string{true: "checked", false: "unchecked"}[strings.HasSuffix(at.Toggle, "true")])
		}
	}
	return err
}

// aim finds a point of the control with one of the probe's methods, and carries it out through the frames.
func (c control) aim(ctx context.Context, method string, arguments args) (aim, error) {
	t := c.frame.tab
	for attempt := 0; ; attempt++ {
		at, err := ask[aim](ctx, c, method, arguments)
		for f := c.frame; err == nil && f != t.main; f = f.parent {
			var outer aim
			outer, err = f.aimThrough(ctx, at)
			at.X, at.Y, at.Scrolled, err = outer.X, outer.Y, at.Scrolled || outer.Scrolled, c.worded(err)
		}
		if errors.Is(err, errDialog) {
			err = refuseUnderDialog(t)
		}
		if err != nil || !at.Scrolled || attempt == 2 || len(t.documents()) == 1 {
			return at, err
		}
		// The browser routes input between frames by the last picture that it has drawn.
		if _, err := onDocument(ctx, t, func(top *document) (any, error) { return call[any](ctx, top, "nextFrames", nil) }); err != nil {
			return at, err
		}
	}
}

func (f *frame) aimThrough(ctx context.Context, inner aim) (aim, error) {
	var parent *document
	var owner int
	f.tab.in.update(func() {
		if f.parent != nil {
			parent, owner = f.parent.document, f.owner
		}
	})
	if parent == nil {
		return aim{}, errGone
	}
	return call[aim](ctx, parent, "aimThrough", args{"owner": owner, "x": inner.X, "y": inner.Y})
}

// press presses the control where a press really reaches it. One that goes astray is swallowed, and tried again.
func (c control) press(ctx context.Context) error {
	_, err := c.gated(ctx, presses(""), func() {})
	return err
}

func presses(gesture action.Gesture) func(aim) []input.DispatchMouseEventParams {
	return func(at aim) []input.DispatchMouseEventParams {
		button := input.MouseButtonLeft
		if gesture == action.RightClick {
			button = input.MouseButtonRight
		}
		events := []input.DispatchMouseEventParams{
			mouse(input.DispatchMouseEventTypeMousePressed, at, button, 1), mouse(input.DispatchMouseEventTypeMouseReleased, at, button, 1),
		}
		if gesture == action.DoubleClick {
			events = append(events, mouse(input.DispatchMouseEventTypeMousePressed, at, button, 2), mouse(input.DispatchMouseEventTypeMouseReleased, at, button, 2))
		}
		return events
	}
}

// gated moves the pointer to the control and sends the events, which the page gets only if they reach it.
// `delivered` runs each time that they have arrived, before the gate has said where.
func (c control) gated(ctx context.Context, events func(aim) []input.DispatchMouseEventParams, delivered func()) (aim, error) {
	t := c.frame.tab
	var stray string
	for attempt := range maxPresses {
		others := c.closeOtherGates()
		at, err := c.aim(ctx, "aim", args{"gated": true, "patient": attempt > 0})
		if err == nil {
			err = t.dispatch(ctx, append([]input.DispatchMouseEventParams{mouse(input.DispatchMouseEventTypeMouseMoved, at, "", 0)}, events(at)...)...)
		}
		own := c.send("liftGate", nil)
		for _, d := range others {
			d.send("liftGate", nil)
		}
		if err != nil {
			return at, err
		}
		delivered()
		seen, err := receive[verdict](ctx, c.document, own, answerLimit)
		if cover := cmp.Or(seen.Lost, seen.Stray); err == nil && seen.Passed && cover != "" {
			return at, fmt.Errorf("%s was pressed, but %s was under the pointer before the click was over, so it may not have counted", c.ref, cover)
		} else if err != nil || seen.Passed {
			return at, err
		}
		stray = seen.Stray
		if last := events(at); last[len(last)-1].Type != input.DispatchMouseEventTypeMouseReleased {
			if err := t.dispatch(ctx, mouse(input.DispatchMouseEventTypeMouseReleased, at, input.MouseButtonLeft, 1)); err != nil {
				return at, err
			}
		}
	}
	if stray == "" {
		return aim{}, action.Refuse(action.Obscured, "the press did not reach %s: another frame took it, or the page ignores the pointer there. Take a new snapshot.", c.ref)
	}
	return aim{}, action.Refuse(action.Obscured, "%s moves away or is covered by %s as the pointer arrives, so the press was held back. %s", c.ref, stray, advice[action.Obscured])
}

// closeOtherGates keeps a press from landing in any frame but the control's.
func (c control) closeOtherGates() (others []*document) {
	for _, d := range c.frame.tab.documents() {
		if d != c.document {
			d.send("barPresses", nil)
			others = append(others, d)
		}
	}
	return others
}

func mouse(kind input.DispatchMouseEventType, at aim, button input.MouseButton, count int64) input.DispatchMouseEventParams {
	event := input.DispatchMouseEventParams{Type: kind, X: at.X, Y: at.Y, Button: button, ClickCount: count}
	if kind != input.DispatchMouseEventTypeMouseReleased && button != "" {
		event.Buttons, event.Force = map[input.MouseButton]int64{input.MouseButtonLeft: 1, input.MouseButtonRight: 2}[button], 0.5
	}
	return event
}

// dispatch sends the events together, and waits until the page has handled them all.
func (t *tab) dispatch(ctx context.Context, events ...input.DispatchMouseEventParams) error {
	pending := make([]cdp.Pending[cdp.None], len(events))
	for i, event := range events {
		pending[i] = cdp.Send(t.session, input.DispatchMouseEvent, event)
	}
	return t.awaitInput(ctx, pending)
}

func (t *tab) awaitInput(ctx context.Context, pending []cdp.Pending[cdp.None]) error {
	for _, each := range pending {
		if _, err := await(ctx, t, each, answerLimit); errors.Is(err, cdp.ErrClosed) {
			return errTabClosed
		} else if err != nil {
			return err
		}
	}
	return nil
}
