package flow

import (
	"context"
	"slices"

	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/internal/flow/template"
	"github.com/pilothouse-dev/pilothouse/internal/flow/wording"
	"github.com/pilothouse-dev/pilothouse/state"
)

// Purpose says that a click only cleared the way for the next step.
type Purpose string

// The purposes of such a click.
const (
	// Dismiss closed a notice that came up by itself.
	Dismiss Purpose = "dismiss"
	// Expand opened a menu or a section.
	Expand Purpose = "expand"
)

// purposeOf tells the clicks that a page may no longer need from those that choose or do something.
func purposeOf(e event, earlier []event) Purpose {
	c := e.target.Control
	if e.action.Kind != action.Click || c == nil || !e.inPlace() || e.irreversible || familyOf(c.Role) != pressed {
		return ""
	}
	after := controlByRef(e.outcome.Page, c.Ref)
	if after != nil && after.Is("expanded") && !c.Is("expanded") && !e.wrote() {
		return Expand
	}
	// What the lesson itself brought up, such as a question before it saves, is a part of the job.
	caused := len(earlier) > 0 && earlier[len(earlier)-1].inPlace() && earlier[len(earlier)-1].target.Activates != nil
	notice := overlay{isDialog: true, text: e.target.Surroundings}
	aboutCookies := slices.Contains(wording.Tokens(e.target.Surroundings), "cookies") &&
		len(wording.Of(c.Name).Shared(wording.Of("accept agree allow ok got understand reject decline refuse necessary essential cookies"))) > 0
	if after == nil && !caused && len(c.KnownTraits().Row) == 0 && (notice.isClosedBy(c) || aboutCookies) && (!e.wrote() || c.KnownTraits().Landmark == "dialog" || aboutCookies) {
		return Dismiss
	}
	return ""
}

// isNeedless reports a step whose target is gone, on a page that is already as the step would leave it.
func (r *run) isNeedless(i int) bool {
	steps := r.flow.Steps
	s := steps[i]
	arrived := s.Kind == action.Click && s.Target.Href != "" && !s.MayWrite() && s.Expect.Address != "" &&
		template.Exact(s.Expect.Address) && r.compare(s.Expect.Address, r.page.URL) == template.SamePage
	if s.Purpose == "" && !arrived || len(s.uses()) > 0 || s.Target == nil || r.isOnPage(s.Target) {
		return false
	}
	if i+1 == len(steps) || steps[i+1].Target == nil {
		return s.Purpose == Dismiss
	}
	return r.isOnPage(steps[i+1].Target)
}

func (r *run) isOnPage(t *Target) bool {
	_, d := r.find(t, r.page, r.vocabulary)
	return d == nil
}

// unfold opens a closed <details>, in which a redesign may have put the target. That can do no harm.
func (r *recovery) unfold(ctx context.Context) (opened bool, err error) {
	const mostSections = 3
	closed := controlsWhere(r.page, func(c *state.Control) bool {
		return c.Role == "summary" && !c.Is("expanded") && !r.tried[c.Ref] && len(c.KnownTraits().Row) == 0 && len(wording.Of(c.Name).Deeds()) == 0
	})
	if len(closed) == 0 || len(closed) > mostSections || !r.spend() {
		return false, nil
	}
	return true, r.clearWay(ctx, action.Action{Kind: action.Click, Ref: closed[0].Ref}, "opened the section "+quote(closed[0].Name))
}
