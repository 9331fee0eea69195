package flow

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/pilothouse-dev/pilothouse/internal/clip"
	"github.com/pilothouse-dev/pilothouse/internal/flow/template"
	"github.com/pilothouse-dev/pilothouse/internal/flow/wording"
	"github.com/pilothouse-dev/pilothouse/state"
)

const maxChoices = 200

// choiceOf words what a checkbox, a radio button or a list is set to. It is "" for one that is not set.
func choiceOf(c *state.Control) string {
	switch {
	case familyOf(c.Role) == toggled && c.Is("checked"):
		return c.Name
	case c.Role == "select" && c.Value != "":
		return c.Name + ": " + c.Value
	}
	return ""
}

// consequence returns the words of a choice, such as a ticked "Charge the card now", that makes a form do more.
func consequence(c *state.Control) string {
	chosen := choiceOf(c)
	if c.Role == "select" {
		chosen = c.Value
	}
	words := wording.Of(chosen).Without(wording.Of("enabled disabled activated")) // Those name a setting's state.
	if len(words.Deeds()) == 0 && (familyOf(c.Role) != toggled || len(words.Shared(wording.Of("email", "public"))) == 0) {
		return ""
	}
	return chosen
}

// lists reports whether a text is among some templates, but for its small words.
func (f frame) lists(templates []string, text string) bool {
	words := wording.Of(text)
	return slices.ContainsFunc(templates, func(each string) bool {
		filled := f.values.Fill(each)
		return filled == text || wording.Of(filled).Equal(words) || filled == clip.Text(text, maxStoredChars)
	})
}

// checkChoice stops at a choice that the run has not made, and the lesson did not have. On a form that came
// blank, any such choice is a new default. On one that shows a record, it is that record's own.
func (r *run) checkChoice(form *FormState, c *state.Control, fields []*state.Control, blank bool) error {
	chosen := choiceOf(c)
	if chosen == "" && familyOf(c.Role) != toggled || chosen != "" && r.lists(form.Chosen, chosen) {
		return nil
	}
	if deed := consequence(c); deed != "" && !r.lists(form.Left, deed) {
		return diverged("the form would do more than it did in the lesson", "no such choice", fmt.Sprintf("%q is chosen", deed))
	}
	if !blank || form.Chosen == nil || len(c.KnownTraits().Row) > 0 || r.lists(form.Left, c.Name) {
		return nil
	}
	const reason = "the form starts with another choice than in the lesson"
	switch {
	case c.Role == "select" && !c.Is("multiple") && !wording.HasDigit(c.Value) && !isMoment(c.Value):
		for _, each := range form.Chosen {
			if was, found := strings.CutPrefix(r.values.Fill(each), c.Name+": "); found && (slices.Contains(c.Options, was) || c.MoreOptions > 0) {
				return diverged(reason, quote(was), fmt.Sprintf("%s holds %s", describeControl(c), quote(c.Value)))
			}
		}
	case familyOf(c.Role) != toggled:
	case chosen == "" && r.lists(form.Chosen, c.Name) && !slices.ContainsFunc(fields, func(other *state.Control) bool { return choiceOf(other) == c.Name }):
		return diverged(reason, quote(c.Name)+" ticked", "it is not")
	case slices.ContainsFunc(form.Chosen, func(each string) bool { return isLabelAround(each, chosen) }):
	case chosen != "" && c.Role != "radio" && len(wording.Of(chosen).Shared(wording.Of("remember show hide stay preview"))) == 0:
		return diverged(reason, "no such choice", fmt.Sprintf("%q is chosen", chosen))
	}
	return nil
}

// isLabelAround reports a fixed label that held an input's value in the lesson by chance: "Link the ${unit}".
func isLabelAround(pattern, label string) bool {
	around := wording.Of(template.Literal(pattern))
	return len(template.Names(pattern)) > 0 && len(around) > 1 && len(around.Without(wording.Of(label))) == 0
}

// showsRecord reports a form that is there to change what it holds.
func showsRecord(page state.Page, button *state.Control, fields []*state.Control) bool {
	edits := slices.Concat(pathWords(page.URL), wording.Of(button.KnownTraits().Section)).Shared(wording.Of("edit settings"))
	return len(edits) > 0 || wording.HasDigit(pathOf(formAddress(button))) || slices.ContainsFunc(fields, func(c *state.Control) bool {
		return familyOf(c.Role) == typedInto && strings.ContainsFunc(c.Value, unicode.IsLetter)
	})
}

// allow adds to a repaired form the choices in which it differs from the old one, since either way is then known.
func (form *FormState) allow(old *FormState) {
	form.Left = append(form.Left, wording.Words(old.Left).Without(form.Left)...)
	if old.Chosen == nil {
		return
	}
	was, is := wording.Words(old.Chosen), wording.Words(form.Chosen)
	for _, choice := range append(was.Without(is), is.Without(was)...) {
		if name, _, _ := strings.Cut(choice, ": "); !slices.Contains(form.Left, name) {
			form.Left = append(form.Left, name)
		}
	}
}
