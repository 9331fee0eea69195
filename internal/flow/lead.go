package flow

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/pilothouse-dev/pilothouse/internal/flow/template"
	"github.com/pilothouse-dev/pilothouse/state"
)

// maxLead is how many texts and controls before a control may tell it from its namesakes.
const maxLead = 24

// leads returns, by ref, the texts before each namesake of a control, back to the namesake before it.
func leads(page state.Page, c *state.Control) map[string][]string {
	found := map[string][]string{}
	var texts []string
	for _, line := range page.Lines {
		for _, part := range line.Parts {
			switch other := part.Control; {
			case other == nil:
				texts = append(texts, part.Text)
			case other.Name == c.Name && interchangeable(other.Role, c.Role):
				found[other.Ref], texts = texts[max(0, len(texts)-maxLead):], nil
			default:
				texts = append(texts, other.Name)
			}
		}
	}
	return found
}

// leadOf returns the nearest text before a control that stands before none of its namesakes.
func leadOf(c *state.Control, views []state.Page) string {
	for _, page := range views {
		all := leads(page, c)
		own := all[c.Ref]
		delete(all, c.Ref)
		others := map[string]bool{}
		for _, texts := range all {
			for _, text := range texts {
				others[text] = true
			}
		}
		for _, text := range slices.Backward(own) {
			if len(all) > 0 && !others[text] && strings.ContainsFunc(text, unicode.IsLetter) && !isMoment(text) && len(text) <= maxQuotedChars {
				return text
			}
		}
	}
	return ""
}

// leadObjection finds a namesake that stands after other words than the target did.
func (s *search) leadObjection(c *state.Control) string {
	t := s.target
	if alone := len(s.page.Lines) == 1 && len(s.page.Lines[0].Parts) == 1; t.After == "" || alone || s.hrefFit(c) == agrees && template.Exact(t.Href) {
		return ""
	}
	if s.leads[c.Ref] == nil {
		s.leads = leads(s.page, c)
	}
	want := s.values.Fill(t.After)
	isLed := func(texts []string) bool {
		return slices.ContainsFunc(texts, func(text string) bool { return sameName(text, want) })
	}
	if isLed(s.leads[c.Ref]) {
		return ""
	}
	elsewhere := s.once("leads "+c.Name, func() bool {
		return len(s.leads) == 1 || slices.ContainsFunc(slices.Collect(maps.Values(s.leads)), isLed)
	})
	if !elsewhere {
		return "" // The words have changed, and other traits must tell the namesakes apart.
	}
	return "it does not follow " + quote(want)
}

// withSection gives a control that was seen without its traits the heading above it.
func withSection(page state.Page, c *state.Control) *state.Control {
	placed := *c
	placed.Traits = &state.Traits{}
	for _, line := range page.Lines {
		if slices.ContainsFunc(line.Parts, func(p state.Part) bool { return p.Control == c }) {
			break
		}
		if line.Kind == state.Heading {
			placed.Traits.Section = line.Text()
		}
	}
	return &placed
}
