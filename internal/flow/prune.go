package flow

import (
	"slices"

	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/internal/flow/template"
	"github.com/pilothouse-dev/pilothouse/internal/flow/wording"
	"github.com/pilothouse-dev/pilothouse/state"
)

// prune leaves the events of a lesson that did the job.
func prune(events []event) []event {
	events = foldWaitsAndScrolls(events)
	events = foldLeaving(events)
	events = dropWhere(events, changedNothing)
	events = dropRejected(events)
	events = dropDetours(events)
	events = dropWhere(events, isOverwritten)
	return events
}

// dropWhere drops each event for which drop, given the events after it, says so.
func dropWhere(events []event, drop func(e event, later []event) bool) []event {
	var kept []event
	for i, e := range events {
		if !drop(e, events[i+1:]) {
			kept = append(kept, e)
		}
	}
	return kept
}

// foldWaitsAndScrolls turns them into hints, since a run waits for outcomes and sees the whole page.
func foldWaitsAndScrolls(events []event) []event {
	var kept []event
	var scrolled string
	for _, e := range events {
		switch {
		case e.action.Kind == action.Scroll:
			scrolled = e.action.Direction
		case e.action.Kind != action.Wait:
			e.scrolled, scrolled = scrolled, ""
			kept = append(kept, e)
		case len(kept) > 0:
			last := &kept[len(kept)-1]
			absorb(&last.outcome, e.outcome)
			last.waited += e.action.Seconds
		}
	}
	return kept
}

// foldLeaving drops the yes to a page that objected as the lesson began. That page is no part of the job.
func foldLeaving(events []event) []event {
	if len(events) < 2 || !asksToLeave(events[0].outcome.Page) || !events[1].action.Accept {
		return events
	}
	first := events[0]
	first.outcome = events[1].outcome
	return append([]event{first}, events[2:]...)
}

func asksToLeave(page state.Page) bool {
	return page.Dialog != nil && page.Dialog.Kind == "beforeunload"
}

func changedNothing(e event, later []event) bool {
	o := e.outcome
	if e.wrote() {
		return false
	}
	if e.failed {
		// What it did in part may be a part of the job, unless it was then done again.
		return !o.Changed || slices.ContainsFunc(later, func(next event) bool { return sameControl(e.target.Control, next.target.Control) })
	}
	caused := o.Changed || o.Navigation != nil || o.Page.Dialog != nil || o.ClosedTab != "" || len(o.Messages)+len(o.NewTabs)+len(o.Downloads) > 0
	// A move of the focus shows nothing, but it commits a field or aims the next key.
	givesFocus := e.action.Key == "Tab" || len(later) > 0 && later[0].action.Kind == action.Press
	return (e.action.Kind == action.Click || e.action.Kind == action.Press) && !caused && !givesFocus
}

// dropRejected drops each submission that the page turned down, and that was made again before the lesson moved on.
func dropRejected(events []event) []event {
	var again *state.Control
	return dropWhere(events, func(e event, later []event) bool {
		button := e.target.Activates
		if button == nil || e.action.Kind == action.Type || !showsRejection(e, sameControl(button, again)) {
			return false
		}
		for _, next := range later {
			if sameControl(button, next.target.Activates) {
				again = button
				return true
			}
			if !next.inPlace() || next.wrote() {
				return false
			}
		}
		return false
	})
}

// showsRejection leaves out the notices that were there before, unless those were an earlier rejection's.
func showsRejection(e event, repeats bool) bool {
	o := e.outcome
	complains := func(m state.Message) bool {
		words := wording.Of(m.Text)
		succeeds := len(words.Successes()) > 0 && len(wording.Hedges(m.Text)) == 0
		standing := slices.Contains(e.before.Messages, m) && !repeats
		return !standing && (m.Problem && len(words.Failures()) > 0 || (m.Problem || len(words.Failures()) > 0) && !succeeds)
	}
	return slices.ContainsFunc(o.Messages, complains) || slices.ContainsFunc(writesOf(o), action.Request.Failed) ||
		firstControl(o.Page, func(c *state.Control) bool { return c.Is("invalid") }) != nil
}

// sameControl reports whether two controls, perhaps of two loads of a page, are the same one.
func sameControl(a, b *state.Control) bool {
	if a == nil || b == nil {
		return false
	}
	x, y := a.KnownTraits(), b.KnownTraits()
	return a.Ref == b.Ref || a.Role == b.Role && a.Name == b.Name && x.Section == y.Section && x.Form != "" && y.Form != "" &&
		x.Attributes["name"] == y.Attributes["name"] && x.Attributes["id"] == y.Attributes["id"] && slices.Equal(x.Row, y.Row)
}

// isOverwritten reports text that was typed over, with nothing but other typing and choosing in between.
func isOverwritten(e event, later []event) bool {
	entry := func(e event) bool { return e.action.Kind == action.Type && !e.wrote() && e.inPlace() }
	if !entry(e) || e.action.Submit {
		return false
	}
	for _, next := range later {
		if next.action.Kind == action.Type && sameControl(e.target.Control, next.target.Control) {
			return true
		}
		if next.action.Submit || !entry(next) && next.action.Kind != action.Select {
			return false
		}
	}
	return false
}

// dropDetours drops each way round that left a page by a link and came back to it, having done nothing.
func dropDetours(events []event) []event {
	var kept []event
	for i := 0; i < len(events); i++ {
		if end := detourEnd(events[i:]); end > 0 && len(kept) > 0 {
			i += end
			continue
		}
		kept = append(kept, events[i])
	}
	return kept
}

// detourEnd returns the index of the event that ends a detour which starts with the first, or 0.
func detourEnd(events []event) int {
	first := events[0]
	if first.inPlace() || !onlyLooks(first) {
		return 0
	}
	for i, e := range events[1:] {
		if !onlyLooks(e) && !onlyFillsIn(e) {
			return 0
		}
		if e.outcome.Page.URL == first.target.PageURL && e.outcome.Page.Tab == first.before.Tab {
			if lookAlike(first.before, e.outcome.Page) {
				return i + 1
			}
			return 0
		}
	}
	return 0
}

// onlyLooks reports a move to another page that shows no sign of having done anything, such as a redirect.
func onlyLooks(e event) bool {
	o := e.outcome
	fresh := func(m state.Message) bool {
		return !slices.Contains(e.before.Messages, m) && len(wording.Of(m.Text).Successes()) > 0
	}
	if e.wrote() || len(o.Downloads) > 0 || slices.ContainsFunc(o.Messages, fresh) {
		return false
	}
	meant := e.action.URL
	switch c := e.target.Control; {
	case e.action.Kind == action.Click && c != nil && c.Href != "":
		meant = c.Href
	case e.action.Kind != action.Navigate:
		return false
	}
	return isHistoryMove(meant) || template.Values{}.Compare(template.Escape(meant), o.Page.URL, "") == template.SamePage
}

func onlyFillsIn(e event) bool {
	ticks := e.action.Kind == action.Click && e.target.Control != nil && familyOf(e.target.Control.Role) == toggled
	return (e.action.Kind == action.Type || e.action.Kind == action.Select || ticks) && !e.action.Submit && e.inPlace() && !e.wrote()
}

// lookAlike reports whether two views of one address show the same headings and, where they can be compared, controls.
func lookAlike(a, b state.Page) bool {
	names := func(page state.Page) (names []string) {
		for c := range page.Controls() {
			names = append(names, c.Name)
		}
		return names
	}
	return wording.Of(a.Headings...).Equal(wording.Of(b.Headings...)) && (!seenWhole(a) || !seenWhole(b) || slices.Equal(names(a), names(b)))
}
