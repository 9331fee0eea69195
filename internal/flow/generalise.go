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
	// bound holds the inputs that cannot be looked for, such as "1".
	bound map[string]boundInput
	// settled names the values that earlier steps have used.
	settled []string
	// pickedAt holds the address of the list from which each input picked a row.
	pickedAt map[string]string
	tabs     []string
	standing notices
	entries  entries
	vault    *vault
}

func newTeacher(inputs template.Values, origin string, v *vault) *teacher {
	values := template.Values{}
	maps.Copy(values, inputs)
	return &teacher{
		frame: frame{values: values, origin: origin}, bound: map[string]boundInput{}, pickedAt: map[string]string{},
		standing: notices{}, entries: entries{}, vault: v,
	}
}

func (t *teacher) steps(events []event) ([]Step, error) {
	if err := t.bindShortInputs(events); err != nil {
		return nil, err
	}
	t.bindWordsOfLabels(events)
	steps := make([]Step, len(events))
	for i := range events {
		if i > 0 {
			events[i] = t.asClickOnItsLink(events[i])
		}
		e := events[i]
		s, err := t.step(e, i > 0 && onlyFillsIn(events[i-1]))
		if err != nil {
			return nil, err
		}
		s.Purpose = purposeOf(e, events[:i])
		t.settled = append(t.settled, s.uses()...)
		if s.Target != nil {
			for _, name := range template.Names(s.Target.Row...) {
				t.pickedAt[name] = withoutQuery(e.target.PageURL)
			}
		}
		t.entries.note(e.action, e.outcome.Page)
		makes := t.findMade(e, events[i+1:])
		s.Expect = t.expectation(s, e, events[i+1:])
		s.Expect.Makes = makes
		steps[i] = s
	}
	markSignIns(events, steps)
	return steps, nil
}

func (t *teacher) step(e event, afterEntry bool) (s Step, err error) {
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
		s.Checked, s.Target.Sensitive = checkedBy(e), s.Target.Sensitive || isCardNumber(a.Text)
		if asks := e.wrote() && !afterEntry && s.Target.Landmark == "dialog"; asks && len(e.target.Surroundings) <= maxStoredChars {
			s.Dialog = t.shown(e.target.Surroundings)
		}
	}
	if button := e.target.Activates; button != nil {
		if c == nil || button.Ref != c.Ref {
			s.Activates = t.fingerprint(button, t.settled, e.views()...)
		}
		if button.KnownTraits().Submits || afterEntry && e.wrote() && button.Href == "" && familyOf(button.Role) == pressed {
			s.Form = t.formState(e.before, t.entries, e.target.Choices)
		}
	}
	if e.target.Dialog != nil {
		s.Dialog = t.shown(e.target.Dialog.Message)
	}
	if a.To != "" {
		views := e.views()
		at := slices.IndexFunc(views, func(page state.Page) bool { return controlByRef(page, a.To) != nil })
		if at < 0 {
			return Step{}, fmt.Errorf("the drag's end, %s, was not on the screen. Scroll both ends into view, and teach it again", a.To)
		}
		s.Onto = t.fingerprint(withSection(views[at], controlByRef(views[at], a.To)), t.settled, views...)
	}
	t.tabs = withTabs(t.tabs, e.before.Tab, e.outcome)
	s.Tab = max(0, slices.Index(t.tabs, cmp.Or(a.Tab, e.outcome.ClosedTab)))
	return s, nil
}

// checkedBy returns the state in which a click left a checkbox or a toggle button, and nil for any other step.
func checkedBy(e event) *bool {
	c := e.target.Control
	switch after := controlByRef(e.outcome.Page, c.Ref); {
	case e.action.Kind != action.Click || e.action.Gesture != "":
	case familyOf(c.Role) == toggled:
		return new(!c.Is("checked") || strings.HasSuffix(c.Role, "radio"))
	case after != nil && after.Is("pressed") != c.Is("pressed"):
		return new(after.Is("pressed"))
	}
	return nil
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
