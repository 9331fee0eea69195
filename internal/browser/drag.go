package browser

import (
	"cmp"
	"context"
	"errors"

	"github.com/chromedp/cdproto/input"

	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/internal/cdp"
)

const (
	dragSteps = 5
	// liftPixels is past the distance at which pages take a press for a drag.
	liftPixels = 12
	// maxDragPixels is far past any screen. The browser never answers a move that is out of its range.
	maxDragPixels = 100_000
)

func (t *tab) followDrags() {
	on(t.in, t.session, input.DragIntercepted, func(e *input.EventDragIntercepted) { t.dragged = e.Data })
}

func (p *performance) drag(ctx context.Context) error {
	t := p.tab
	ctx = context.WithoutCancel(ctx) // A button that stayed down would make the next click a drop.
	destination, err := p.destination(ctx)
	if err != nil {
		return err
	}
	t.in.update(func() { t.dragged = nil })
	// The system's own drag would take the real pointer.
	cdp.Send(t.session, input.SetInterceptDrags, input.SetInterceptDragsParams{Enabled: true})
	defer cdp.Send(t.session, input.SetInterceptDrags, input.SetInterceptDragsParams{Enabled: false})
	from, err := p.control.gated(ctx, func(at aim) []input.DispatchMouseEventParams {
		return []input.DispatchMouseEventParams{mouse(input.DispatchMouseEventTypeMousePressed, at, input.MouseButtonLeft, 1)}
	}, func() {})
	if err != nil {
		return err
	}
	to, err := destination(from)
	if err != nil {
		return errors.Join(halfway(err), t.dispatch(ctx, mouse(input.DispatchMouseEventTypeMouseReleased, from, input.MouseButtonLeft, 1)))
	}
	path := []aim{{X: from.X + float64(cmp.Compare(to.X, from.X))*liftPixels/2, Y: from.Y + float64(cmp.Compare(to.Y, from.Y))*liftPixels/2}}
	for i := 1.0; i <= dragSteps; i++ {
		path = append(path, aim{X: from.X + (to.X-from.X)*i/dragSteps, Y: from.Y + (to.Y-from.Y)*i/dragSteps})
	}
	for _, at := range append(path, to) {
		if err := t.carry(ctx, at, input.DispatchDragEventTypeDragOver); err != nil {
			return err
		}
	}
	if read(t.in, func() bool { return t.dragged != nil }) {
		if err := t.carry(ctx, to, input.DispatchDragEventTypeDrop); err != nil {
			return err
		}
	}
	return t.dispatch(ctx, mouse(input.DispatchMouseEventTypeMouseReleased, to, input.MouseButtonLeft, 1))
}

// destination checks the place to drop before anything is pressed, and returns how to find it from the grab.
func (p *performance) destination(ctx context.Context) (func(grab aim) (aim, error), error) {
	if p.To == "" && p.X == nil && p.Y == nil {
		return nil, action.Refuse(action.WrongKind, `a drag needs the argument "to", or "x" and "y".`)
	}
	if p.To == "" {
		x, y := *cmp.Or(p.X, new(0.0)), *cmp.Or(p.Y, new(0.0))
		if max(x, -x, y, -y) > maxDragPixels {
			return nil, action.Refuse(action.NotAllowed, `arguments "x" and "y" may be at most %d pixels.`, maxDragPixels)
		}
		return func(grab aim) (aim, error) { return aim{X: grab.X + x, Y: grab.Y + y}, nil }, nil
	}
	target, err := p.session.control(p.To)
	if err != nil {
		return nil, err
	}
	if target.frame.tab != p.tab {
		return nil, action.Refuse(action.WrongKind, "%s and %s are in different tabs.", p.Ref, p.To)
	}
	find := func(aim) (aim, error) { return target.aim(ctx, "aimDrop", args{"x": p.X, "y": p.Y}) }
	_, err = find(aim{})
	return find, err
}

// carry moves the held pointer or, once the page has started a drag of the system's kind, what is being dragged.
func (t *tab) carry(ctx context.Context, at aim, kind input.DispatchDragEventType) error {
	data := read(t.in, func() *input.DragData { return t.dragged })
	if data == nil {
		return t.dispatch(ctx, mouse(input.DispatchMouseEventTypeMouseMoved, at, input.MouseButtonLeft, 0))
	}
	var pending []cdp.Pending[cdp.None]
	for _, each := range []input.DispatchDragEventType{input.DispatchDragEventTypeDragEnter, kind} {
		pending = append(pending, cdp.Send(t.session, input.DispatchDragEvent, input.DispatchDragEventParams{Type: each, X: at.X, Y: at.Y, Data: data}))
	}
	return t.awaitInput(ctx, pending)
}
