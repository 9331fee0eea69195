package flow

import (
	"context"
	"slices"
	"strings"

	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/internal/flow/wording"
	"github.com/pilothouse-dev/pilothouse/state"
)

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
	return true, r.clearWay(ctx, closing, "closed an overlay with "+what)
}

// overlay is what may lie over a page: a dialog or, when a target is covered by something else, any part of it.
type overlay struct {
	isDialog bool
	controls []*state.Control
	text     string
}

func overlayOf(page state.Page, covered bool) (o overlay) {
	inDialog := func(c *state.Control) bool { return c.KnownTraits().Landmark == "dialog" }
	o.controls = controlsWhere(page, inDialog)
	opening := slices.IndexFunc(page.Lines, func(l state.Line) bool { return l.Kind == state.Region && strings.Contains(l.Note, "dialog") })
	if o.isDialog = len(o.controls) > 0 || opening >= 0; opening >= 0 && len(o.controls) == 0 {
		o.text = textOf(page.Lines[opening:])
	} else if !o.isDialog && covered {
		// In a row or a form, "Close" and "×" are about a record.
		o.controls = controlsWhere(page, func(c *state.Control) bool {
			return len(c.KnownTraits().Row) == 0 && c.KnownTraits().Form == "" && c.Href == ""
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

func textOf(lines []state.Line) string { return " " + strings.Join(textsOf(lines), " ") }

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
