// Package flow learns a job from the steps that an agent took, and does it again without a model.
//
// A lesson is recorded, pruned and generalised into a Flow. A run matches each step's target on the live page, acts,
// and weighs what followed against what the flow expects. Wherever there is doubt, it stops.
package flow

import (
	"slices"

	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/internal/flow/template"
	"github.com/pilothouse-dev/pilothouse/internal/flow/wording"
)

// Flow is a job that can be done again. Its texts are templates: ${name} is an input, and $$ a dollar sign.
type Flow struct {
	Format string `json:"format"`
	Name   string `json:"name"`
	Goal   string `json:"goal,omitempty"`
	// Origin is where the flow runs. Its addresses that start with "/" are relative to it.
	Origin string `json:"origin"`
	// Inputs says of each input what its value looked like in the lesson.
	Inputs map[string]InputKind `json:"inputs,omitempty"`
	// Outputs are read-only expressions, evaluated on the last page.
	Outputs map[string]string `json:"outputs,omitempty"`
	Steps   []Step            `json:"steps"`
}

// InputKind limits what may be read from a goal as an input's value. A value given by name may be any text.
type InputKind string

// The kinds of input.
const (
	Number InputKind = "number"
	Word   InputKind = "word"
	Text   InputKind = "text"
)

// Step is one action, with what it is aimed at and what should follow. Its first fields are those of action.Action.
type Step struct {
	Kind    action.Kind    `json:"action"`
	URL     string         `json:"url,omitempty"`
	Gesture action.Gesture `json:"gesture,omitempty"`
	Text    string         `json:"text,omitempty"`
	Submit  bool           `json:"submit,omitempty"`
	Values  []string       `json:"values,omitempty"`
	Key     string         `json:"key,omitempty"`
	Accept  bool           `json:"accept,omitempty"`
	X       *float64       `json:"x,omitempty"`
	Y       *float64       `json:"y,omitempty"`
	// Tab counts the tabs of a run in the order in which they opened, from 0.
	Tab int `json:"tab,omitempty"`

	Target *Target `json:"target,omitempty"`
	// Activates is the button that Enter sets off from a field.
	Activates *Target `json:"activates,omitempty"`
	// Onto is where a drag ends.
	Onto *Target `json:"onto,omitempty"`
	// Dialog is the text of the dialog, the browser's or the page's own, that the step answers.
	Dialog string `json:"dialog,omitempty"`
	// Checked is the state in which a click leaves a checkbox or a toggle button. One that is already so is left alone.
	Checked *bool `json:"checked,omitempty"`
	// Purpose marks a click that is skipped when the way is already clear.
	Purpose Purpose `json:"purpose,omitempty"`
	// Scroll is the direction in which the lesson scrolled to find the target.
	Scroll string `json:"scroll,omitempty"`
	// SignIn marks the steps that are skipped when the browser is already signed in.
	SignIn bool `json:"signIn,omitempty"`
	// Irreversible marks a step that needed a yes in the lesson. It is for telling: the guards decide on every run.
	Irreversible bool `json:"irreversible,omitempty"`
	// Form describes the form that the step submits.
	Form   *FormState  `json:"form,omitempty"`
	Expect Expectation `json:"expect,omitzero"`
}

// Target is what tells one control from all others.
type Target struct {
	Role string `json:"role"`
	Name string `json:"name,omitempty"`
	// Row holds the texts that name the control's row. Beside an input, "*" is any text, "#" a number and "@" an address.
	Row     []string `json:"row,omitempty"`
	Section string   `json:"section,omitempty"`
	// Picks names the inputs that chose this control. They must match exactly.
	Picks []string `json:"picks,omitempty"`
	// Columns holds the header under which each of them stood.
	Columns map[string]string `json:"columns,omitempty"`
	// Href and Form are address patterns.
	Href       string            `json:"href,omitempty"`
	Form       string            `json:"form,omitempty"`
	Landmark   string            `json:"landmark,omitempty"`
	Attributes map[string]string `json:"attributes,omitempty"`
	// Sensitive marks a field for a password, a one-time code or a card number.
	Sensitive bool `json:"sensitive,omitempty"`
	// Among says whether other controls had the same name. It is empty when the lesson did not see the whole page.
	Among Company `json:"among,omitempty"`
	// After is a text that stood before this control, and before none of its namesakes.
	After string `json:"after,omitempty"`
	// Not lists the similar names of other controls, which are therefore no new name of this one.
	Not []string `json:"not,omitempty"`
}

// Company says whether a control had namesakes.
type Company string

// The kinds of company.
const (
	Alone     Company = "none"
	Namesakes Company = "namesakes"
)

// FormState is what the lesson left as it was in a form that it submitted.
type FormState struct {
	// Whole is set when the lesson saw all of the form.
	Whole bool `json:"whole,omitempty"`
	// Left names what is no reason to stop: the required fields that stayed empty, the fields that the page itself
	// set anew, and the choices that may be either way.
	Left []string `json:"left,omitempty"`
	// Chosen holds the ticked boxes, and each list as "name: option". Without it, defaults are not compared.
	Chosen []string `json:"chosen,omitzero"`
}

// Expectation is the transition that followed a step in the lesson.
type Expectation struct {
	// Address is a pattern. It is set when the step led to another page.
	Address string `json:"address,omitempty"`
	// Writes are the methods and address patterns of the requests that may have changed something.
	Writes []string `json:"writes,omitempty"`
	// Headings, Messages, Text and Controls came up.
	Headings []string `json:"headings,omitempty"`
	Messages []string `json:"messages,omitempty"`
	Text     []string `json:"text,omitempty"`
	Controls []string `json:"controls,omitempty"`
	// Removes names the inputs whose record left the page.
	Removes []string `json:"removes,omitempty"`
	// Silent is set when the page answered a write with no new words.
	Silent bool `json:"silent,omitempty"`
	// Changed is set when a click or a drag changed the page in place, and Gone when that took its target away.
	Changed  bool `json:"changed,omitempty"`
	Gone     bool `json:"gone,omitempty"`
	Dialog   bool `json:"dialog,omitempty"`
	NewTab   bool `json:"newTab,omitempty"`
	Download bool `json:"download,omitempty"`
	// Seconds is how long the lesson waited for all this.
	Seconds float64 `json:"seconds,omitempty"`
	// Makes names the values, such as a new record's number, that the site makes here and later steps use.
	Makes map[string]Source `json:"makes,omitempty"`
}

// Source says where a value that the site makes can be read: after this word, in the address or in a notice.
type Source struct {
	In    string `json:"in"`
	After string `json:"after,omitempty"`
}

// InputNames returns the names of the inputs, sorted.
func (f Flow) InputNames() []string { return sortedKeys(f.Inputs) }

func (f Flow) uses(input string) bool {
	return slices.ContainsFunc(f.Steps, func(s Step) bool { return slices.Contains(s.uses(), input) })
}

// uses returns the names of the values that decide what the step does.
func (s Step) uses() []string {
	names := template.Names(append([]string{s.URL, s.Text}, s.Values...)...)
	for _, target := range []*Target{s.Target, s.Onto} {
		if target != nil {
			names = append(names, target.Picks...)
		}
	}
	return names
}

// MayWrite reports whether the step may change something on the site. Signing in does not count.
func (s Step) MayWrite() bool {
	switch {
	case s.SignIn:
		return false
	case len(s.Expect.Writes) > 0, s.Submit, s.Irreversible:
		return true
	case s.Kind == action.Navigate, s.Kind == action.OpenTab:
		return s.URL == action.Reload || addressActs(s.URL)
	case s.Kind == action.Click && s.Target.Href != "":
		return len(s.Expect.Messages) > 0 || addressActs(s.Target.Href)
	case s.Kind == action.Click:
		return s.Gesture != action.Hover && s.Checked == nil && !isField(s.Target.Role)
	}
	return slices.Contains([]action.Kind{action.Press, action.Answer, action.Drag, action.Upload}, s.Kind)
}

// onlyPrepares reports a step that sent nothing in the lesson, and only searched for, opened, chose or asked something.
func (s Step) onlyPrepares() bool {
	x := s.Expect
	if s.Kind != action.Click && !s.Submit || s.Irreversible && !x.Dialog || len(x.Writes)+len(x.Messages) > 0 {
		return false
	}
	name := wordsOf(s.Target.Name)
	return x.Dialog || s.Purpose != "" || len(name) > 0 && slices.Contains(wording.Of("search filter choose open edit"), name[0])
}
