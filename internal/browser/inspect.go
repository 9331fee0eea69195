package browser

import (
	"cmp"
	"context"
	"strings"

	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/state"
)

type inspection struct {
	action.Target
	// Owner is set when the focus lies in one of the document's frames.
	Owner int `json:"owner"`
}

// Inspect says what an action would land on.
func (s *Session) Inspect(ctx context.Context, a action.Action) (action.Target, error) {
	switch {
	case a.Kind == action.Press:
		if _, err := parseChord(a.Key); err != nil {
			return action.Target{}, err
		}
		return onCurrentTab(ctx, s, func(t *tab) (action.Target, error) { return t.inspectFocus(ctx, trigger(a)) })
	case a.Ref != "":
		c, err := s.control(a.Ref)
		if err != nil {
			return action.Target{}, err
		}
		found, err := ask[inspection](ctx, c, "target", args{"trigger": trigger(a), "values": a.Values})
		target := c.complete(found.Target)
		if a.Kind == action.Select && target.Activates != nil {
			// In a custom dropdown it is the option that gets pressed.
			option := *target.Activates
			option.Role, option.Name = "option", strings.Join(a.Values, ", ")
			target.Activates = &option
		}
		return target, s.explain(ctx, c.frame.tab, err)
	}
	var target action.Target
	if s.in != nil {
		s.in.update(func() {
			if t := s.current; t != nil {
				target.PageURL = t.main.url
				if a.Kind == action.Answer {
					target.Dialog, target.FrameURL = t.dialog, cmp.Or(t.dialogURL, t.main.url)
				}
			}
		})
	}
	return target, nil
}

// trigger is how an action would set its control off, in the probe's terms.
func trigger(a action.Action) string {
	switch {
	case a.Kind == action.Click && a.Gesture != action.Hover && a.Gesture != action.RightClick:
		return "click"
	case a.Kind == action.Select || a.Kind == action.Upload:
		return "open"
	case a.Kind == action.Type && a.Submit:
		return "Enter"
	case a.Kind == action.Press:
		switch c, _ := parseChord(a.Key); {
		case c.key.Code == "Enter" || c.key.Code == "Space":
			return c.key.Code
		case c.modifiers&alt != 0:
			return "Alt+" + c.key.Key
		case c.key.Key == "Delete" || c.key.Key == "Backspace" || c.key.Print:
			return "Key+" + c.key.Key
		}
	}
	return ""
}

func (t *tab) inspectFocus(ctx context.Context, trigger string) (action.Target, error) {
	return onDocument(ctx, t, func(d *document) (action.Target, error) { return d.inspectFocus(ctx, trigger) })
}

func (d *document) inspectFocus(ctx context.Context, trigger string) (action.Target, error) {
	found, err := call[inspection](ctx, d, "target", args{"trigger": trigger})
	if err != nil || found.Owner == 0 {
		return d.complete(found.Target), err
	}
	inner := d.inner(ctx, found.Owner)
	if inner == nil {
		return action.Target{}, action.Refuse(action.NoFocus, "the focus is in a frame that cannot be read. Click the control that should get the key.")
	}
	return inner.inspectFocus(ctx, trigger)
}

func (d *document) complete(target action.Target) action.Target {
	d.frame.tab.in.update(func() {
		for _, c := range []*state.Control{target.Control, target.Activates} {
			if c != nil {
				d.giveRef(c)
			}
		}
		// A frame written by its parent has no address of its own.
		f := d.frame
		for f.parent != nil && (f.url == "" || strings.HasPrefix(f.url, "about:")) {
			f = f.parent
		}
		target.PageURL, target.FrameURL = f.tab.main.url, f.url
	})
	return target
}

// inner returns the document in one of this one's frames, or nil.
func (d *document) inner(ctx context.Context, owner int) *document {
	child := d.children(ctx)[owner]
	if child == nil {
		return nil
	}
	return read(d.frame.tab.in, func() *document { return child.document })
}
