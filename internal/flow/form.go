package flow

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/pilothouse-dev/pilothouse/action"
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

func (f frame) formState(page state.Page, entered entries, unseen []string) *FormState {
	form := &FormState{Whole: seenWhole(page), Chosen: []string{}}
	choices := slices.Clone(unseen)
	for c := range page.Controls() {
		if isBlank(c) || entered.lost(c) {
			form.Left = append(form.Left, f.shown(c.Name))
		}
		choices = append(choices, choiceOf(c))
	}
	for _, choice := range choices {
		if shown := f.shown(choice); choice != "" && !strings.HasSuffix(choice, ": ") && len(form.Chosen) < maxChoices && !slices.Contains(form.Chosen, shown) {
			form.Chosen = append(form.Chosen, shown)
		}
	}
	return form
}

// filling is what a run has done to the fields of its pages, by ref.
type filling struct {
	touched map[string]bool
	// entered holds what the fields showed once the run had filled them in.
	entered entries
	// taken holds the fields that a click has emptied, as a button does that adds their text to a list.
	taken map[string]bool
	// arrived is the page as it was before the run changed any of its fields.
	arrived state.Page
}

func (f *filling) note(e *event, after state.Page) {
	if c := e.target.Control; c != nil && familyOf(c.Role) != pressed && controlByRef(f.arrived, c.Ref) == nil {
		f.arrived = e.before
	}
	if f.entered.note(e.action, after); e.action.Kind == action.Type || e.action.Kind == action.Select || !e.inPlace() {
		return
	}
	for c := range after.Controls() {
		if f.entered.lost(c) {
			f.taken[c.Ref] = true
		}
	}
}

// fieldsOf returns the controls of a button's form or, where there is no <form>, of its section.
func fieldsOf(page state.Page, button *state.Control) []*state.Control {
	own := button.KnownTraits()
	return controlsWhere(page, func(c *state.Control) bool {
		its := c.KnownTraits()
		return familyOf(c.Role) != pressed && its.Form == own.Form && its.FormNumber == own.FormNumber &&
			(own.Form != "" || its.Section == own.Section && its.Landmark == own.Landmark)
	})
}

// checkForm stops a submission that would lack a field, or do more than the lesson's did.
func (r *run) checkForm(form *FormState, acted string, button *state.Control) error {
	if form == nil {
		return nil
	}
	fields, came := fieldsOf(r.page, button), fieldsOf(r.arrived, button)
	if len(came) == 0 {
		came = fields
	}
	blank, defaults := !showsRecord(r.page, button, came), map[string]string{}
	for _, c := range came {
		defaults[c.Ref] = choiceOf(c)
	}
	for _, c := range fields {
		if r.entered.lost(c) && (form.Whole || !r.taken[c.Ref]) && !r.lists(form.Left, c.Name) && c.Ref != acted {
			return diverged("a field has lost what was entered", quote(r.entered[c.Ref]), fmt.Sprintf("%s holds %s", describeControl(c), quote(c.Value)))
		}
		if r.touched[c.Ref] {
			continue
		}
		// Another form may be sent to the same address, but hardly one under the same heading.
		if isBlank(c) && form.Whole && !r.lists(form.Left, c.Name) && c.KnownTraits().Section == button.KnownTraits().Section {
			return diverged("the form has a new required field", "a complete form", fmt.Sprintf("%s is empty", describeControl(c)))
		}
		first, wasThere := defaults[c.Ref]
		if err := r.checkChoice(form, c, fields, blank && (!wasThere || first == choiceOf(c))); err != nil {
			return err
		}
	}
	return nil
}
