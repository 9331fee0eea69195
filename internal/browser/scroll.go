package browser

import (
	"context"
	"fmt"

	"github.com/chromedp/cdproto/input"
)

type scrolled struct {
	Scrollable bool `json:"scrollable"`
	Moved      bool `json:"moved"`
	Owner      int  `json:"owner"`
}

var directions = map[string]struct {
	x, y float64
	edge string
}{"up": {0, -1, "top"}, "down": {0, 1, "bottom"}, "left": {-1, 0, "left edge"}, "right": {1, 0, "right edge"}}

func (p *performance) scroll(ctx context.Context) error {
	direction, known := directions[p.Direction]
	if !known {
		return fmt.Errorf(`argument "direction" must be up, down, left or right, not %q`, p.Direction)
	}
	result, err := p.scrollPane(ctx)
	if err != nil {
		return err
	}
	if result.Scrollable {
		if p.outcome.Changed = result.Moved; !result.Moved {
			p.note("Already at the %s.", direction.edge)
		}
	} else {
		// A map or an editor scrolls by the wheel alone.
		at := aim{X: viewportWidth / 2, Y: viewportHeight / 2}
		if p.control.document != nil {
			if at, err = p.control.aim(ctx, "aimDrop", args{}); err != nil {
				return err
			}
		}
		wheel := mouse(input.DispatchMouseEventTypeMouseWheel, at, "", 0)
		const nearZero = 1e-9 // A zero would be left out of the command, and the browser wants both.
		wheel.DeltaX, wheel.DeltaY = direction.x*viewportHeight*0.8+nearZero, direction.y*viewportHeight*0.8+nearZero
		if err := p.tab.dispatch(ctx, mouse(input.DispatchMouseEventTypeMouseMoved, at, "", 0), wheel); err != nil {
			return err
		}
	}
	// Scroll handlers and observers, which load the next rows, run with the following frames.
	_, err = onDocument(ctx, p.tab, func(d *document) (any, error) { return call[any](ctx, d, "nextFrames", nil) })
	return err
}

func (p *performance) scrollPane(ctx context.Context) (scrolled, error) {
	arguments := args{"direction": p.Direction}
	if p.control.document != nil {
		return ask[scrolled](ctx, p.control, "scroll", arguments)
	}
	return onDocument(ctx, p.tab, func(d *document) (scrolled, error) { return d.scroll(ctx, arguments) })
}

// scroll goes on into a frame that fills the page. A wheel would miss one that has not been drawn yet.
func (d *document) scroll(ctx context.Context, arguments args) (scrolled, error) {
	result, err := call[scrolled](ctx, d, "scroll", arguments)
	if err != nil || result.Owner == 0 {
		return result, err
	}
	if inner := d.inner(ctx, result.Owner); inner != nil {
		return inner.scroll(ctx, arguments)
	}
	return result, nil
}
