package flow

import (
	"fmt"
	"slices"

	"github.com/pilothouse-dev/pilothouse/internal/clip"
	"github.com/pilothouse-dev/pilothouse/internal/flow/template"
	"github.com/pilothouse-dev/pilothouse/internal/flow/wording"
	"github.com/pilothouse-dev/pilothouse/state"
)

// evidence is what one trait says about a candidate.
type evidence int

const (
	unknown evidence = iota
	agrees
	differs
)

func (s *search) addressFit(pattern, address string) evidence {
	switch {
	case pattern == "" || address == "":
		return unknown
	case s.compare(pattern, address) == template.SamePage:
		return agrees
	}
	return differs
}

func (s *search) hrefFit(c *state.Control) evidence { return s.addressFit(s.target.Href, c.Href) }
func (s *search) formFit(c *state.Control) evidence {
	return s.addressFit(s.target.Form, formAddress(c))
}

func (s *search) attributeFit(c *state.Control, name string) evidence {
	want, got := s.target.Attributes[name], c.KnownTraits().Attributes[name]
	switch {
	case want == "" || got == "":
		return unknown
	case want == got:
		return agrees
	}
	return differs
}

// sameCode reports whether the site's own code knows the control by the same name as before.
func (s *search) sameCode(c *state.Control) bool {
	if fit := s.attributeFit(c, "name"); fit != unknown {
		return fit == agrees && (s.attributeFit(c, "value") != differs || len(s.target.Picks) > 0)
	}
	return s.attributeFit(c, "data-testid") == agrees || s.attributeFit(c, "id") == agrees
}

// sameFunction reports evidence, other than its name, that the control does what the target did.
func (s *search) sameFunction(c *state.Control) bool {
	sameSubmit := s.formFit(c) == agrees && c.KnownTraits().Submits && s.target.Attributes["name"] == c.KnownTraits().Attributes["name"] &&
		s.attributeFit(c, "value") != differs
	return s.hrefFit(c) == agrees || s.sameCode(c) || sameSubmit
}

// objection says why a control whose name fits is still not the target, or returns "".
func (s *search) objection(c *state.Control, name float64) string {
	for _, object := range []func(*state.Control) string{s.rowObjection, s.destinationObjection, s.placeObjection, s.leadObjection} {
		if objection := object(c); objection != "" {
			return objection
		}
	}
	renamed := s.attributeFit(c, "name") == differs && !wording.HasDigit(s.target.Attributes["name"])
	sameField := isField(c.Role) && s.sameCode(c)
	redirected := len(s.target.Picks) == 0 && !sameField && (s.hrefFit(c) == differs || s.formFit(c) == differs)
	if renamed && name < sameWording || redirected && name < sameMeaning {
		return "both its name and what it sends have changed"
	}
	return ""
}

// rowObjection checks a row that no input picks.
func (s *search) rowObjection(c *state.Control) string {
	t, row := s.target, c.KnownTraits().Row
	if len(t.Picks) > 0 {
		return ""
	}
	repeated := t.Among == Namesakes || s.namesakes[c.Name] > 1
	if len(t.Row) == 0 || !repeated && (len(row) == 0 || isField(c.Role)) {
		return ""
	}
	for _, anchor := range t.Row {
		want := s.values.Fill(anchor)
		if !slices.ContainsFunc(append(row, c.KnownTraits().Section), func(text string) bool { return sameName(text, want) }) {
			return fmt.Sprintf("its row is not that of %q", want)
		}
	}
	return ""
}

// destinationObjection checks where a link leads, or where a form is sent. That may move, but not to another site,
// another record or another deed, nor while another control still leads to the old place.
func (s *search) destinationObjection(c *state.Control) string {
	pattern, address, fit := s.target.Href, c.Href, s.hrefFit
	if pattern == "" || address == "" {
		pattern, fit = s.target.Form, s.formFit
		if formAddress(c) != "" {
			address = formAddress(c)
		}
	}
	if pattern == "" {
		pattern = s.target.Href
	}
	if pattern == "" || address == "" || s.compare(pattern, address) == template.SamePage {
		return ""
	}
	data := wording.Of(append(c.KnownTraits().Row, s.values.Fill(s.target.Name))...)
	gained := pathWords(s.pattern(address)).Without(pathWords(pattern), data, pathWords(s.page.URL))
	site := template.Origin(pattern)
	switch {
	case site == "" && template.Origin(address) != s.origin, site != "" && template.Origin(address) != site:
	case s.compare(pattern, address) == template.OtherRecord, len(gained.Deeds()) > 0:
	case s.foreign && len(gained) > 0 && len(pathWords(pattern).Without(pathWords(address))) > 0:
	case len(s.target.Picks) == 0 && s.once(fmt.Sprint("leads there, by link: ", c.Href != ""), func() bool {
		return slices.ContainsFunc(s.candidates, func(other *state.Control) bool { return fit(other) == agrees })
	}):
	default:
		return ""
	}
	return "it now leads to " + clip.Text(address, maxStoredChars)
}

// codeObjection finds a label that has moved to another field, or a field that the site now takes for something else.
func (s *search) codeObjection(c *state.Control) string {
	t, attributes := s.target, c.KnownTraits().Attributes
	for _, name := range []string{"name", "value"} {
		if s.attributeFit(c, name) != differs || name == "value" && (len(t.Picks) > 0 || sameName(attributes[name], c.Name)) {
			continue
		}
		was := wording.OfCode(t.Attributes[name])
		meaningful := len(was.Shared(wordsOf(t.Name, t.Section))) > 0
		taken := slices.ContainsFunc(s.candidates, func(other *state.Control) bool { return s.attributeFit(other, name) == agrees })
		gained := wording.OfCode(attributes[name]).Without(was, wordsOf(t.Name, t.Section))
		if meaningful && taken && s.namesakes[c.Name] == 1 || len(gained.Weighty()) > 0 {
			return fmt.Sprintf("it is sent as %q, no longer as %q", attributes[name], t.Attributes[name])
		}
	}
	return ""
}

func (s *search) sectionFits(c *state.Control) bool {
	was, is := wordsOf(s.target.Section), s.ownWords(c.KnownTraits().Section)
	changed := append(is.Without(was), was.Without(is)...)
	return was.Equal(is) || was.Resembles(is) && len(changed.Weighty()) == 0
}

// placeObjection finds a namesake in another part of the page.
func (s *search) placeObjection(c *state.Control) string {
	t, traits := s.target, c.KnownTraits()
	proven := s.sameFunction(c)
	if (t.Landmark == "dialog") != (traits.Landmark == "dialog") && !proven && s.formFit(c) != agrees {
		return "only one of them is in a dialog"
	}
	want := s.values.Fill(t.Section)
	if t.Section == "" || sameName(want, traits.Section) {
		if t.Among == Namesakes && len(t.Picks)+len(t.Row) == 0 && !proven && s.contradicted(c) {
			return "it was the other control of that name"
		}
		return ""
	}
	elsewhere := fmt.Sprintf("it is under %q, not %q", traits.Section, want)
	gained := s.ownWords(c.KnownTraits().Section).Without(wordsOf(t.Section, t.Name), s.topic)
	stillThere := s.once("has the section", func() bool {
		return slices.ContainsFunc(s.page.Headings, func(heading string) bool { return sameName(heading, want) }) ||
			firstControl(s.page, func(other *state.Control) bool { return sameName(other.KnownTraits().Section, want) }) != nil
	})
	switch {
	case len(s.newDeeds(gained)) > 0:
		return elsewhere
	case t.After != "" && sameName(s.values.Fill(t.After), traits.Section):
		return "" // Its label has become a legend.
	case len(t.Picks) > 0 || len(t.Row) > 0:
		return "" // The row says which record it is, and records move between groups.
	case t.Among == Namesakes && (stillThere || !s.sectionFits(c)) && !s.sameCode(c) && s.hrefFit(c) != agrees:
		return elsewhere
	case !proven && !s.sectionFits(c) && (len(gained.Weighty()) > 0 || s.contradicted(c) || stillThere && s.formFit(c) != agrees):
		return elsewhere
	}
	return ""
}

// contradicted reports any trait, other than its name, by which the control is known to be a different one.
func (s *search) contradicted(c *state.Control) bool {
	return s.hrefFit(c) == differs || s.formFit(c) == differs || s.attributeFit(c, "name") == differs ||
		s.target.Among == Namesakes && (s.attributeFit(c, "id") == differs || s.attributeFit(c, "data-testid") == differs) && s.namesakes[c.Name] == 1
}
