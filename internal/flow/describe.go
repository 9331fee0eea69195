package flow

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/internal/clip"
	"github.com/pilothouse-dev/pilothouse/internal/flow/template"
	"github.com/pilothouse-dev/pilothouse/state"
)

const maxQuotedChars = 80

// Outline describes each step in a line, with its inputs by name.
func (f Flow) Outline() []string {
	places := template.Values{}
	for name := range f.Inputs {
		places[name] = template.Place(name, "")
	}
	lines := make([]string, len(f.Steps))
	for i, s := range f.Steps {
		for name := range s.Expect.Makes {
			places[name] = template.Place(name, "")
		}
		lines[i] = s.describe(places)
	}
	return lines
}

// ReadableGoal returns the goal with its inputs by name.
func (s Summary) ReadableGoal() string { return strings.ReplaceAll(s.Goal, "$$", "$") }

func quote(text string) string { return strconv.Quote(clip.Text(text, maxQuotedChars)) }

func (s Step) describe(values template.Values) string {
	var target string
	if s.Target != nil {
		target = s.Target.describe(values)
	}
	switch s.Kind {
	case action.Navigate, action.OpenTab:
		return string(s.Kind) + " " + values.Fill(s.URL)
	case action.Click:
		return strings.TrimSpace(string(s.Gesture)+" click ") + " " + target
	case action.Type:
		described := "type " + quote(values.Fill(s.Text)) + " into " + target
		if s.Submit {
			described += " and press Enter"
		}
		return described
	case action.Select, action.Upload:
		return string(s.Kind) + " " + describeTexts(values, s.Values) + " in " + target
	case action.Drag:
		if s.Onto != nil {
			target += " onto " + s.Onto.describe(values)
		}
	case action.Press:
		return "press " + s.Key
	case action.Answer:
		return map[bool]string{true: "accept", false: "dismiss"}[s.Accept] + " the dialog " + quote(values.Fill(s.Dialog))
	case action.SwitchTab, action.CloseTab:
		return fmt.Sprintf("%s %d", s.Kind, s.Tab)
	}
	return string(s.Kind) + " " + target
}

func describeRole(role string) string {
	return cmp.Or(map[string]string{"a": "link", "input": "field", "textarea": "field", "select": "list"}[role], role)
}

func (t *Target) describe(values template.Values) string {
	described := []string{describeRole(t.Role) + " " + quote(values.Fill(t.Name))}
	for _, name := range t.Picks {
		if !hasPlace(name)(t.Name) {
			described = append(described, quote(values[name]))
		}
	}
	if len(t.Picks) == 0 && len(t.Row) > 0 {
		described = append(described, describeTexts(values, t.Row))
	}
	if t.After != "" {
		return described[0] + " after " + quote(values.Fill(t.After))
	}
	return strings.Join(described, " for ")
}

func describeControl(c *state.Control) string { return describeRole(c.Role) + " " + quote(c.Name) }

func describeMatches(matches []match) string {
	var described []string
	for _, m := range matches[:min(len(matches), 4)] {
		described = append(described, "["+m.control.Ref+"] "+describeControl(m.control))
	}
	return strings.Join(described, ", ")
}

func describeTexts(values template.Values, templates []string) string {
	quoted := make([]string, len(templates))
	for i, text := range templates {
		quoted[i] = quote(values.Fill(text))
	}
	return strings.Join(quoted, ", ")
}

func describeRequest(r action.Request) string {
	described := r.Method + " " + clip.Text(strings.TrimPrefix(withoutQuery(r.URL), template.Origin(r.URL)), maxQuotedChars)
	switch {
	case r.Error != "":
		return described + " failed: " + r.Error
	case r.Status == 0:
		return described + " is under way"
	}
	return fmt.Sprintf("%s answered %d", described, r.Status)
}

func (x Expectation) describe(values template.Values) string {
	parts := make([]string, 0, 8)
	add := func(present bool, text string) {
		if present {
			parts = append(parts, text)
		}
	}
	add(len(x.Writes) > 0, values.Fill(strings.Join(x.Writes, ", ")))
	add(x.Address != "", "at "+values.Fill(x.Address))
	add(len(x.Headings) > 0, "headed "+describeTexts(values, x.Headings))
	add(len(x.Messages) > 0, "saying "+describeTexts(values, x.Messages))
	add(len(x.Text) > 0, "showing "+describeTexts(values, x.Text))
	add(len(x.Controls) > 0, "with "+describeTexts(values, x.Controls))
	add(len(x.Removes) > 0, "without the record")
	add(x.Gone, "the control gone")
	add(x.Dialog, "a dialog")
	add(x.NewTab, "a new tab")
	add(x.Download, "a download")
	add(len(parts) == 0 && x.Changed, "a change")
	return cmp.Or(strings.Join(parts, "; "), "no error")
}

func describeOutcome(before state.Page, o action.Outcome, origin string) string {
	var parts []string
	for _, write := range writesOf(o) {
		parts = append(parts, describeRequest(write))
	}
	if o.Navigation != nil || o.Page.URL != before.URL {
		parts = append(parts, "at "+clip.Text(strings.TrimPrefix(o.Page.URL, origin), maxStoredChars))
		if len(o.Page.Headings) > 0 {
			parts = append(parts, "headed "+quote(strings.Join(o.Page.Headings[:min(len(o.Page.Headings), maxSigns)], " / ")))
		}
	}
	for _, m := range o.Messages[:min(len(o.Messages), maxSigns)] {
		parts = append(parts, "saying "+strconv.Quote(clip.Text(m.Text, maxStoredChars)))
	}
	if o.Page.Dialog != nil {
		parts = append(parts, "a dialog "+quote(o.Page.Dialog.Message))
	}
	for _, download := range o.Downloads {
		parts = append(parts, "downloaded "+quote(download.Name))
	}
	if len(parts) == 0 && !o.Changed {
		return "no change"
	}
	return cmp.Or(strings.Join(parts, "; "), "changed in place")
}
