package browser

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/chromedp/cdproto/dom"

	"github.com/pilothouse-dev/pilothouse/internal/cdp"
	"github.com/pilothouse-dev/pilothouse/state"
)

const (
	// frameLimit is how long the frames of one observation may take to load or to answer.
	frameLimit    = 2 * time.Second
	maxFrameDepth = 8
)

// look is a request to the probe's observe.
type look struct {
	state.View
	AfterAction bool `json:"afterAction,omitempty"`
	// Hasty leaves out the wider search for closed shadow roots, which costs a round trip on nearly every page.
	Hasty bool `json:"hasty,omitempty"`
	// TextOnly gives out no refs. Under is the control whose text is wanted, or 0 for the document.
	TextOnly bool    `json:"textOnly,omitempty"`
	Under    int     `json:"under,omitempty"`
	Window   *window `json:"window,omitempty"`

	depth    int
	deadline time.Time
}

// window is the part of a frame that its parent shows, in the frame's own pixels.
type window struct {
	Top    float64 `json:"top"`
	Bottom float64 `json:"bottom"`
}

type observation struct {
	state.Page
	Frames    []framePlace `json:"frames"`
	Suspects  int          `json:"suspects"`
	Forgotten []int        `json:"forgotten"`
	Changed   bool         `json:"changed"`
}

type framePlace struct {
	// Line is the index of the line that the frame's own lines follow.
	Line   int    `json:"line"`
	Owner  int    `json:"owner"`
	Title  string `json:"title"`
	Window window `json:"window"`
}

// Observe reads the current tab.
func (s *Session) Observe(ctx context.Context, view state.View) (state.Page, error) {
	return onCurrentTab(ctx, s, func(t *tab) (state.Page, error) {
		seen, err := t.observe(ctx, look{View: view})
		return seen.Page, err
	})
}

func (t *tab) observe(ctx context.Context, l look) (observation, error) {
	if l.Scope == "" {
		l.Scope = state.Screen
	}
	seen, err := onDocument(ctx, t, func(d *document) (observation, error) {
		if read(t.in, func() bool { return t.main.unreachable }) {
			return observation{Page: state.Page{Document: d.name}}, nil // The browser's own error page.
		}
		l.deadline = time.Now().Add(frameLimit)
		return d.observe(ctx, l)
	})
	t.in.update(func() {
		seen.Tab, seen.URL, seen.Status = t.id, t.main.url, t.main.navigation().Status
		if errors.Is(err, errDialog) && t.dialog != nil {
			seen.Dialog, err = t.dialog, nil
		} else if err == nil && !l.TextOnly {
			t.noteMessages(seen.Messages)
		}
	})
	return seen, err
}

func (d *document) observe(ctx context.Context, l look) (observation, error) {
	limit := answerLimit
	if l.depth > 0 {
		limit = frameLimit
	}
	var seen observation
	for changed, again := false, true; again; {
		var err error
		if l.Scope == state.Whole {
			seen, err = callAtLength[observation](ctx, d, "observe", l, limit)
		} else {
			seen, err = receive[observation](ctx, d, d.send("observe", l), limit)
		}
		if err != nil {
			return seen, err
		}
		d.forget(seen.Forgotten)
		changed = changed || seen.Changed
		seen.Changed, again = changed, seen.Suspects > 0 && d.openClosedRoots(ctx)
	}
	seen.Document = d.name
	d.frame.tab.in.update(func() {
		for c := range seen.Controls() {
			d.giveRef(c)
		}
	})
	if len(seen.Frames) > 0 {
		return seen, d.addFrames(ctx, &seen, l)
	}
	return seen, nil
}

// addFrames puts each frame's lines under the line that stands for it.
func (d *document) addFrames(ctx context.Context, seen *observation, l look) error {
	children := d.children(ctx)
	var lines []state.Line
	next := 0
	for _, place := range seen.Frames {
		lines = append(lines, seen.Lines[next:place.Line]...)
		next = place.Line + 1
		inner := look{View: l.View, AfterAction: l.AfterAction, Hasty: l.Hasty, TextOnly: l.TextOnly, Window: &place.Window, depth: l.depth + 1, deadline: l.deadline}
		framed, err := children[place.Owner].observe(ctx, inner)
		head := seen.Lines[place.Line]
		switch {
		case ctx.Err() != nil || errors.Is(err, errDialog):
			return err
		case err != nil:
			head.Note = "frame that cannot be read"
		case len(framed.Lines) == 0:
			continue
		}
		if place.Title != "" {
			head.Parts = []state.Part{{Text: place.Title}}
		}
		lines = append(lines, head)
		for _, line := range framed.Lines {
			line.Depth += head.Depth + 1
			lines = append(lines, line)
		}
		seen.Changed, seen.Truncated = seen.Changed || framed.Changed, seen.Truncated || framed.Truncated
		seen.Messages = append(seen.Messages, framed.Messages...)
	}
	seen.Lines = slices.Concat(lines, seen.Lines[next:])
	return nil
}

func (f *frame) observe(ctx context.Context, l look) (observation, error) {
	if f == nil || l.depth > maxFrameDepth {
		return observation{}, errGone
	}
	for {
		seen, err := f.observeDocument(ctx, l)
		if !errors.Is(err, errGone) || time.Now().After(l.deadline) {
			return seen, err
		}
	}
}

func (f *frame) observeDocument(ctx context.Context, l look) (observation, error) {
	var d *document
	var unreachable bool
	err := f.tab.until(ctx, time.Until(l.deadline), func() bool {
		d, unreachable = f.document, f.unreachable
		return d != nil && d.session == f.session && !f.navigating && !f.tab.loadsDocument(f)
	})
	if err != nil || unreachable {
		return observation{}, err
	}
	if l.AfterAction {
		wait := max(time.Until(l.deadline), 0)
		if _, err := receive[settled](ctx, d, d.send("settle", args{"slice": wait.Milliseconds(), "elapsed": 0, "passive": true}), wait+frameLimit); err != nil {
			return observation{}, err
		}
	}
	return d.observe(ctx, l)
}

// children returns a document's frames by the numbers of their elements.
func (d *document) children(ctx context.Context) map[int]*frame {
	t := d.frame.tab
	var unknown []*frame
	t.in.update(func() {
		for _, f := range t.frames {
			if f.parent == d.frame && f.owner == 0 {
				unknown = append(unknown, f)
			}
		}
	})
	for _, f := range unknown {
		// A frame that has just gone has no element, and is then not among the children.
		if element, err := await(ctx, t, cdp.Send(d.session, dom.GetFrameOwner, dom.GetFrameOwnerParams{FrameID: f.id}), frameLimit); err == nil {
			owner, _ := withNodes[int](ctx, d, "pilothouse.numberOwner", element.BackendNodeID)
			t.in.update(func() { f.owner = owner })
		}
	}
	return read(t.in, func() map[int]*frame {
		children := map[int]*frame{}
		for _, f := range t.frames {
			if f.parent == d.frame {
				children[f.owner] = f
			}
		}
		return children
	})
}
