package flow

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/internal/flow/wording"
	"github.com/pilothouse-dev/pilothouse/state"
)

// entries holds what each field showed once it had been filled in, by ref.
type entries map[string]string

func (e entries) note(a action.Action, after state.Page) {
	if c := controlByRef(after, a.Ref); c != nil && !a.Submit && (a.Kind == action.Type || a.Kind == action.Select) {
		e[c.Ref] = c.Value
	}
}

// lost reports a field that the page has since emptied or set to something else. A new format is no loss.
func (e entries) lost(c *state.Control) bool {
	entered := e[c.Ref]
	if isNumber(entered) && isNumber(c.Value) {
		return !sameNumber(entered, c.Value)
	}
	return entered != "" && (c.Value == "" || c.Role == "select" && c.Value != entered)
}

// sameNumber reports whether two numbers can be the same, with either a point or a comma for decimals.
func sameNumber(a, b string) bool {
	readings := func(number string) (values []float64) {
		number = strings.Trim(number, "$€£¥%+")
		for _, spelled := range []string{strings.ReplaceAll(number, ",", ""), strings.NewReplacer(".", "", ",", ".").Replace(number)} {
			if value, err := strconv.ParseFloat(spelled, 64); err == nil {
				values = append(values, value)
			}
		}
		// A last group that is not of three digits is decimals, whatever stands before it.
		if last := strings.LastIndexAny(number, ".,"); last >= 0 && len(number)-last != 4 && len(values) == 2 {
			return values[strings.IndexByte(".,", number[last]):][:1]
		}
		return values
	}
	return a == b || slices.ContainsFunc(readings(a), func(value float64) bool { return slices.Contains(readings(b), value) })
}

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

func (f frame) formState(button *state.Control, page state.Page, entered entries) *FormState {
	if !button.KnownTraits().Submits {
		return nil
	}
	form := &FormState{Whole: seenWhole(page)}
	for c := range page.Controls() {
		if isBlank(c) || entered.lost(c) {
			form.Left = append(form.Left, f.shown(c.Name))
		} else if chosen := consequence(c); chosen != "" {
			form.Left = append(form.Left, f.shown(chosen))
		}
	}
	return form
}

// checkForm stops a submission that would lack a field, or do more than the lesson's did.
func (r *run) checkForm(s Step, acted string, button *state.Control) error {
	if s.Form == nil {
		return nil
	}
	left := func(text string) bool {
		return slices.ContainsFunc(s.Form.Left, func(name string) bool { return wording.Of(r.values.Fill(name)).Equal(wording.Of(text)) })
	}
	for c := range r.page.Controls() {
		if c.KnownTraits().Form == "" || c.KnownTraits().Form != button.KnownTraits().Form {
			continue
		}
		if r.entered.lost(c) && s.Form.Whole && !left(c.Name) && c.Ref != acted {
			return diverged("a field has lost what was entered", quote(r.entered[c.Ref]), fmt.Sprintf("%s holds %s", describeControl(c), quote(c.Value)))
		}
		if r.touched[c.Ref] {
			continue
		}
		// Another form may be sent to the same address, but hardly one under the same heading.
		if isBlank(c) && s.Form.Whole && !left(c.Name) && c.KnownTraits().Section == button.KnownTraits().Section {
			return diverged("the form has a new required field", "a complete form", fmt.Sprintf("%s is empty", describeControl(c)))
		}
		if chosen := consequence(c); chosen != "" && !left(chosen) {
			return diverged("the form would do more than it did in the lesson", "no such choice", fmt.Sprintf("%q is chosen", chosen))
		}
	}
	return nil
}
