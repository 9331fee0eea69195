package flow

import (
	"fmt"
	"slices"

	"github.com/pilothouse-dev/pilothouse/internal/flow/wording"
	"github.com/pilothouse-dev/pilothouse/state"
)

func isBlank(c *state.Control) bool {
	if familyOf(c.Role) == toggled {
		return c.Role == "checkbox" && c.Is("required") && !c.Is("checked")
	}
	return isField(c.Role) && c.Is("required") && c.Value == "" && !c.Is("filled") && !c.Is("disabled")
}

// consequence returns the words of a choice, such as a ticked "Charge the card now", that makes a form do more.
func consequence(c *state.Control) string {
	var chosen string
	switch {
	case familyOf(c.Role) == toggled && c.Is("checked"):
		chosen = c.Name
	case c.Role == "select":
		chosen = c.Value
	}
	words := wording.Of(chosen).Without(wording.Of("enabled disabled activated")) // Those name a setting's state.
	if len(words.Deeds()) == 0 && (familyOf(c.Role) != toggled || len(words.Shared(wording.Of("email", "public"))) == 0) {
		return ""
	}
	return chosen
}

func (f frame) formState(button *state.Control, page state.Page) *FormState {
	if !traitsOf(button).Submits {
		return nil
	}
	form := &FormState{Whole: seenWhole(page)}
	for c := range page.Controls() {
		if isBlank(c) {
			form.Left = append(form.Left, f.shown(c.Name))
		} else if chosen := consequence(c); chosen != "" {
			form.Left = append(form.Left, f.shown(chosen))
		}
	}
	return form
}

// checkForm stops a submission that would lack a field, or do more than the lesson's did.
func (r *run) checkForm(s Step, button *state.Control) error {
	if s.Form == nil {
		return nil
	}
	left := func(text string) bool {
		return slices.ContainsFunc(s.Form.Left, func(name string) bool { return wording.Of(r.values.Fill(name)).Equal(wording.Of(text)) })
	}
	for c := range r.page.Controls() {
		if traitsOf(c).Form == "" || traitsOf(c).Form != traitsOf(button).Form || r.touched[c.Ref] {
			continue
		}
		// Another form may be sent to the same address, but hardly one under the same heading.
		if isBlank(c) && s.Form.Whole && !left(c.Name) && traitsOf(c).Section == traitsOf(button).Section {
			return diverged("the form has a new required field", "a complete form", fmt.Sprintf("%s is empty", describeControl(c)))
		}
		if chosen := consequence(c); chosen != "" && !left(chosen) {
			return diverged("the form would do more than it did in the lesson", "no such choice", fmt.Sprintf("%q is chosen", chosen))
		}
	}
	return nil
}
