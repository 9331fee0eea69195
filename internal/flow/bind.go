package flow

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pilothouse-dev/pilothouse/internal/flow/template"
	"github.com/pilothouse-dev/pilothouse/internal/flow/wording"
	"github.com/pilothouse-dev/pilothouse/state"
)

// boundInput is one that stands only in its own fields, since its value may be anywhere by chance.
type boundInput struct {
	value string
	refs  []string
}

func isShortNumber(value string) bool { return len(value) < 3 && wording.HasDigit(value) }

func (t *teacher) bindShortInputs(events []event) error {
	for _, name := range sortedKeys(t.values) {
		value := t.values[name]
		if !isShortNumber(value) {
			continue
		}
		var fields, labelled []string
		inAddress := 0 // The most places that one address has for it.
		for _, e := range events {
			inAddress = max(inAddress, strings.Count(t.values.GeneraliseAddress(e.action.URL, t.origin), template.Place(name, "")))
			if c := e.target.Control; c != nil && (e.action.Text == value || slices.Contains(e.action.Values, value)) {
				fields = append(fields, c.Ref)
				if len(wording.OfCode(name).Shared(wording.OfCode(c.Name, c.KnownTraits().Attributes["name"]))) > 0 {
					labelled = append(labelled, c.Ref)
				}
			}
		}
		switch {
		case len(labelled) == 1 && inAddress == 0:
			fields = labelled
		case len(fields) == 0 && inAddress < 2:
			continue
		case len(fields) > 1 || inAddress > 0:
			return fmt.Errorf("input %q is %q, which the lesson has in several places that may not all be that input. Teach it with a longer value", name, value)
		}
		t.bound[name] = boundInput{value: value, refs: fields}
		delete(t.values, name)
	}
	return nil
}

// bindWordsOfLabels keeps an input, such as a note that reads "Draft", out of a button that said "Save draft" before
// it was typed.
func (t *teacher) bindWordsOfLabels(events []event) {
	for name, value := range t.values {
		var fields []string
		var before state.Page
		var inLabel, elsewhere bool
		for _, e := range events {
			c := e.target.Control
			switch {
			case c == nil:
				elsewhere = elsewhere || mentions(e.action.URL+" "+e.action.Text, value)
			case e.action.Text == value:
				fields, before = append(fields, c.Ref), e.before
			case c.KnownTraits().Submits && len(c.KnownTraits().Row) == 0 && mentions(c.Name, value) && !sameName(c.Name, value):
				earlier := controlByRef(before, c.Ref)
				inLabel, elsewhere = true, elsewhere || earlier == nil || earlier.Name != c.Name
			default:
				elsewhere = elsewhere || mentions(strings.Join(slices.Concat([]string{c.Name, c.Href, e.action.Text}, c.KnownTraits().Row, e.action.Values), " "), value)
			}
		}
		if inLabel && !elsewhere {
			t.bound[name] = boundInput{value: value, refs: fields}
			delete(t.values, name)
		}
	}
}

// entered generalises what was typed into or chosen in a control.
func (t *teacher) entered(text string, c *state.Control) string {
	for name, input := range t.bound {
		if c != nil && text == input.value && slices.Contains(input.refs, c.Ref) {
			return template.Place(name, "")
		}
	}
	if isSecretName(text) {
		return template.Escape(text)
	}
	long := maps.Clone(t.values)
	maps.DeleteFunc(long, func(_, value string) bool { return isShortNumber(value) })
	return long.Generalise(text)
}
