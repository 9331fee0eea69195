package flow

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/internal/flow/template"
	"github.com/pilothouse-dev/pilothouse/internal/flow/wording"
	"github.com/pilothouse-dev/pilothouse/state"
)

// teacher turns the events of a lesson into steps.
type teacher struct {
	// frame holds the values that may stand anywhere: the inputs, and what the site made.
	frame
	// bound holds the inputs too short to be looked for, such as "1". Each stands only in its own fields.
	bound map[string]boundInput
	// settled names the values that earlier steps have used.
	settled  []string
	tabs     []string
	standing notices
	entries  entries
	vault    *vault
}

type boundInput struct {
	value string
	refs  []string
}

func newTeacher(inputs template.Values, origin string, v *vault) *teacher {
	values := template.Values{}
	maps.Copy(values, inputs)
	return &teacher{frame: frame{values: values, origin: origin}, bound: map[string]boundInput{}, standing: notices{}, entries: entries{}, vault: v}
}

func (t *teacher) steps(events []event) ([]Step, error) {
	if err := t.bindShortInputs(events); err != nil {
		return nil, err
	}
	steps := make([]Step, len(events))
	for i := range events {
		if i > 0 {
			events[i] = t.asClickOnItsLink(events[i])
		}
		e := events[i]
		s, err := t.step(e)
		if err != nil {
			return nil, err
		}
		s.Purpose = purposeOf(e, events[:i])
		t.settled = append(t.settled, s.uses()...)
		t.entries.note(e.action, e.outcome.Page)
		makes := t.findMade(e, events[i+1:])
		s.Expect = t.expectation(e, events[i+1:])
		s.Expect.Makes = makes
		steps[i] = s
	}
	markSignIns(events, steps)
	return steps, nil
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

func (t *teacher) step(e event) (s Step, err error) {
	a, c := e.action, e.target.Control
	s = Step{Kind: a.Kind, Gesture: a.Gesture, Submit: a.Submit, Key: a.Key, Accept: a.Accept, X: a.X, Y: a.Y, Scroll: e.scrolled}
	s.Irreversible = e.irreversible
	if a.URL != "" {
		if s.URL, err = t.vault.address(t.values.GeneraliseAddress(a.URL, t.origin)); err != nil {
			return Step{}, err
		}
	}
	s.Text = t.vault.typed(t.entered(a.Text, c), c)
	for _, value := range a.Values {
		s.Values = append(s.Values, t.entered(value, c))
	}
	if c != nil && a.Key != "Escape" {
		s.Target = t.fingerprint(c, t.settled, e.views()...)
		if a.Kind == action.Click && a.Gesture == "" && familyOf(c.Role) == toggled {
			s.Checked = new(!c.Is("checked") || strings.HasSuffix(c.Role, "radio"))
		}
	}
	if button := e.target.Activates; button != nil {
		if c == nil || button.Ref != c.Ref {
			s.Activates = t.fingerprint(button, t.settled, e.views()...)
		}
		s.Form = t.formState(button, e.before, t.entries)
	}
	if e.target.Dialog != nil {
		s.Dialog = t.shown(e.target.Dialog.Message)
	}
	if a.To != "" {
		onto := cmp.Or(controlByRef(e.before, a.To), controlByRef(e.outcome.Page, a.To))
		if onto == nil {
			return Step{}, fmt.Errorf("the drag's end, %s, was not on the screen. Scroll both ends into view, and teach it again", a.To)
		}
		s.Onto = t.fingerprint(onto, t.settled, e.views()...)
	}
	t.tabs = withTabs(t.tabs, e.before.Tab, e.outcome)
	s.Tab = max(0, slices.Index(t.tabs, cmp.Or(a.Tab, e.outcome.ClosedTab)))
	return s, nil
}

// withTabs adds the tabs that an outcome shows to those of a run, in the order in which they opened.
func withTabs(tabs []string, current string, o action.Outcome) []string {
	ids := []string{current}
	for _, tab := range o.NewTabs {
		ids = append(ids, tab.ID)
	}
	for _, id := range append(ids, o.Page.Tab) {
		if id != "" && !slices.Contains(tabs, id) {
			tabs = append(tabs, id)
		}
	}
	return tabs
}

// asClickOnItsLink rewrites the opening of a record's address, copied from a link that an input brought up.
// As it stands, it would open the lesson's record whatever the input.
func (t *teacher) asClickOnItsLink(e event) event {
	if !e.opensURL() || len(t.settled) == 0 || template.Exact(t.pattern(e.action.URL)) {
		return e
	}
	for _, line := range e.before.Lines {
		link := firstControl(state.Page{Lines: []state.Line{line}}, func(c *state.Control) bool { return c.Href == e.action.URL })
		if link == nil {
			continue
		}
		clicked := *link
		if clicked.Traits == nil && (line.Kind == state.Row || line.Kind == state.Item) {
			clicked.Traits = &state.Traits{}
			for _, part := range line.Parts {
				if part.Control == nil && part.Text != "" || part.Control != nil && part.Control.Role == "a" {
					clicked.Traits.Row = append(clicked.Traits.Row, state.Line{Parts: []state.Part{part}}.Text())
				}
			}
		}
		e.action, e.target.Control = action.Action{Kind: action.Click, Ref: link.Ref}, &clicked
		break
	}
	return e
}

func kindOf(value string) InputKind {
	switch {
	case isNumber(value):
		return Number
	case len(strings.Fields(value)) == 1:
		return Word
	}
	return Text
}

func isNumber(value string) bool {
	digits := strings.Trim(value, "$€£¥%+-")
	return wording.HasDigit(digits) && strings.Trim(digits, "0123456789.,") == ""
}
