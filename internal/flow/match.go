package flow

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pilothouse-dev/pilothouse/internal/flow/template"
	"github.com/pilothouse-dev/pilothouse/internal/flow/wording"
	"github.com/pilothouse-dev/pilothouse/state"
)

// A candidate's score is that of its name, plus what its surroundings add. The best must lead by the margin, which
// is more than any one of a landmark and a role can give. Ids give nothing: they only settle a tie.
const (
	sameSection    = 0.3
	similarSection = 0.2
	sameFunction   = 0.2
	sameLandmark   = 0.1
	sameRole       = 0.03
	margin         = 0.15
)

// match is the control that a target stands for.
type match struct {
	control *state.Control
	// name says how well its name fits, up to sameWording.
	name  float64
	score float64
}

// doubt is the reason why a target has no match.
type doubt struct {
	// twins is set when there are several, which no waiting can mend.
	twins bool
	// replaced is set when the place where the target belongs is drawn, and holds something else.
	replaced bool
	seen     string
}

// Locate finds, on a page observed with traits, the control that was seen on an earlier version of that page.
// It returns an error unless just one control is certainly the same.
func Locate(control *state.Control, page state.Page) (*state.Control, error) {
	f := frame{origin: template.Origin(page.URL)}
	found, d := f.find(f.fingerprint(control, nil), page, vocabulary{})
	if d != nil {
		return nil, errors.New(d.seen)
	}
	return found.control, nil
}

// vocabulary is the words that are no surprise in a flow.
type vocabulary struct {
	// topic says what the job is about. A label may gain these words without changing its meaning.
	topic wording.Words
	// familiar holds every word of the flow, in the present tense.
	familiar wording.Words
	// foreign is set when none of the flow's words is English, so that a new one could mean anything.
	foreign bool
}

func vocabularyOf(f Flow) vocabulary {
	topic, all := []string{f.Name, f.Goal}, []string(nil)
	var english bool
	for _, s := range f.Steps {
		all = slices.Concat(all, s.Values, s.Expect.Headings, s.Expect.Messages, s.Expect.Text, []string{s.Dialog})
		for _, target := range []*Target{s.Target, s.Activates} {
			if target != nil {
				all = append(all, target.Name, target.Section)
				english = english || familyOf(target.Role) == pressed && wordsOf(target.Name).StartsWithVerb()
			}
		}
		if s.Target != nil && len(s.Target.Picks) > 0 {
			topic = append(topic, s.Target.Name)
		}
	}
	english = english || slices.ContainsFunc(all, func(text string) bool { return wording.IsEnglish(template.Literal(text)) })
	return vocabulary{topic: wordsOf(topic...), familiar: wordsOf(append(all, topic...)...).Present(), foreign: !english}
}

// newDeeds returns the words for acts with consequences that the flow has nowhere.
func (v vocabulary) newDeeds(words wording.Words) wording.Words {
	return words.Deeds().Without(v.familiar, wording.Of("submit"))
}

// search is the search for one target on one page.
type search struct {
	frame
	target *Target
	page   state.Page
	vocabulary
	candidates []*state.Control
	namesakes  map[string]int
	rowTexts   map[string]int // For each text, how many of the candidates' rows have it.
	rows       int
	leads      map[string][]string
	answers    map[string]bool
}

// once keeps the answer to a question about the whole page, which each of thousands of namesakes may ask.
func (s *search) once(question string, answer func() bool) bool {
	if _, known := s.answers[question]; !known {
		s.answers[question] = answer()
	}
	return s.answers[question]
}

func (f frame) find(t *Target, page state.Page, words vocabulary) (match, *doubt) {
	s := search{frame: f, target: t, page: page, vocabulary: words, namesakes: map[string]int{}, answers: map[string]bool{}}
	s.candidates = controlsWhere(page, func(c *state.Control) bool { return interchangeable(c.Role, t.Role) })
	for _, c := range s.candidates {
		s.namesakes[c.Name]++
	}
	var matches []match
	var nearest string
	for _, c := range s.candidates {
		if !s.picked(c) {
			continue
		}
		name := s.nameFit(c)
		if name == 0 {
			continue
		}
		if objection := s.objection(c, name); objection != "" {
			nearest = fmt.Sprintf("%s, but %s", describeControl(c), objection)
			continue
		}
		matches = append(matches, match{control: c, name: name, score: name + s.surroundings(c)})
	}
	if len(matches) == 0 {
		if nearest != "" {
			return match{}, &doubt{seen: nearest}
		}
		return match{}, s.absence()
	}
	slices.SortStableFunc(matches, func(a, b match) int { return cmp.Compare(b.score, a.score) })
	best := matches[0].score
	found, d := s.settle(slices.DeleteFunc(matches, func(m match) bool { return best-m.score >= margin }))
	if d != nil {
		return match{}, d
	}
	if page.Truncated && len(t.Picks) > 0 {
		return match{}, &doubt{twins: true, seen: "the page is too large to be read whole, so a twin cannot be ruled out"}
	}
	if twin := s.newTwinOf(found.control); twin != nil {
		return match{}, twins([]match{found, {control: twin}})
	}
	if objection := s.codeObjection(found.control); objection != "" {
		return match{}, &doubt{seen: fmt.Sprintf("%s, but %s", describeControl(found.control), objection)}
	}
	return found, nil
}

// settle chooses among matches that mean the same. That is safe only when the lesson had the same choice to make,
// or when the choice makes no difference.
func (s *search) settle(tied []match) (match, *doubt) {
	first := tied[0]
	all := func(is func(c *state.Control) bool) bool {
		return !slices.ContainsFunc(tied, func(m match) bool { return !is(m.control) })
	}
	if len(tied) == 1 {
		return first, nil
	}
	inSection := func(m match) bool { return sameName(s.values.Fill(s.target.Section), m.control.KnownTraits().Section) }
	if s.target.Among == Namesakes && len(s.target.Picks) == 0 && s.target.Section != "" && inSection(first) && !slices.ContainsFunc(tied[1:], inSection) {
		return first, nil
	}
	sameLink := func(c *state.Control) bool { return c.Href != "" && c.Href == first.control.Href }
	if s.target.Among == Namesakes && len(template.Names(s.target.Name)) > 0 && all(sameLink) {
		return first, nil // A record's picture and its title.
	}
	if len(s.target.Picks) == 0 && len(s.target.Row) == 0 {
		if all(sameLink) || s.target.Among == Namesakes && all(func(c *state.Control) bool { return sameButton(c, first.control) }) {
			return first, nil
		}
	}
	oneRow := all(func(c *state.Control) bool { return slices.Equal(c.KnownTraits().Row, first.control.KnownTraits().Row) })
	if s.target.Among != Alone && len(s.target.Picks) == 0 && (oneRow || len(s.target.Row) == 0) {
		for _, attribute := range []string{"name", "data-testid", "id", "value", "title", "class"} {
			want := s.target.Attributes[attribute]
			having := slices.DeleteFunc(slices.Clone(tied), func(m match) bool { return attributeOf(m.control, attribute) != want })
			if want != "" && len(having) == 1 {
				return having[0], nil
			}
		}
	}
	return match{}, twins(tied)
}

func twins(tied []match) *doubt {
	return &doubt{twins: true, seen: fmt.Sprintf("%d controls fit equally well: %s", len(tied), describeMatches(tied))}
}

// newTwinOf finds a control that a person could not tell from the match, which is a doubt whatever the code calls it.
func (s *search) newTwinOf(c *state.Control) *state.Control {
	if s.target.Among != Alone || s.namesakes[c.Name] == 1 {
		return nil
	}
	own := c.KnownTraits()
	return firstControl(s.page, func(other *state.Control) bool {
		its := other.KnownTraits()
		return other != c && other.Name == c.Name && other.Role == c.Role && (c.Href == "" || other.Href != c.Href) &&
			its.Section == own.Section && its.Landmark == own.Landmark && its.Form == own.Form && slices.Equal(its.Row, own.Row)
	})
}

func sameButton(a, b *state.Control) bool {
	x, y := a.KnownTraits(), b.KnownTraits()
	return x.Submits && y.Submits && a.Name == b.Name && x.Form == y.Form && x.Row == nil && y.Row == nil &&
		x.Attributes["name"] == y.Attributes["name"] && x.Attributes["value"] == y.Attributes["value"]
}

// picked reports whether each input that chose the target chooses this control.
func (s *search) picked(c *state.Control) bool {
	t, traits := s.target, c.KnownTraits()
	for _, name := range t.Picks {
		has := hasPlace(name)
		var held bool
		switch {
		case slices.ContainsFunc(t.Row, has) && len(traits.Row) > 0:
			held = s.rowIsFor(c, name)
		case has(t.Name):
			held = holds(t.Name, name, c.Name, s.values)
		case has(t.Section):
			held = holds(t.Section, name, traits.Section, s.values)
		case slices.ContainsFunc(t.Row, has):
			// The rows may have become sections, each under its own heading, or plain text before a link that names it too.
			isValue := func(text string) bool { return holds(template.Place(name, ""), name, text, s.values) }
			held = isValue(traits.Section) || has(t.Href) && s.hrefFit(c) == agrees && slices.ContainsFunc(textBefore(s.page, c), isValue)
		default:
			held = c.Href != "" && s.compare(t.Href, c.Href) == template.SamePage
		}
		if !held {
			return false
		}
	}
	return true
}

// rowIsFor reports whether a control's row is the input's own, and not one that merely names it.
func (s *search) rowIsFor(c *state.Control, name string) bool {
	t, row := s.target, c.KnownTraits().Row
	pattern := t.Row[slices.IndexFunc(t.Row, hasPlace(name))]
	if !slices.ContainsFunc(row, func(text string) bool { return holds(pattern, name, text, s.values) }) {
		return false
	}
	if hasPlace(name)(t.Href) && s.hrefFit(c) == agrees {
		return true
	}
	if fit := s.columnFit(c, name, pattern); fit != unknown {
		return fit == agrees
	}
	return rowHolds(t.Row, name, row, s.isLabel, s.values)
}

// isLabel reports a text that all of several rows have, which therefore names none of them.
func (s *search) isLabel(text string) bool {
	if s.rowTexts == nil {
		s.rowTexts = map[string]int{}
		var last []string
		for _, c := range s.candidates {
			row := c.KnownTraits().Row
			if len(row) == 0 || slices.Equal(row, last) || s.nameFit(c) == 0 {
				continue
			}
			s.rows, last = s.rows+1, row
			for _, each := range slices.Compact(slices.Sorted(slices.Values(row))) {
				s.rowTexts[each]++
			}
		}
	}
	return s.rows > 1 && s.rowTexts[text] == s.rows || strings.HasSuffix(text, ":") || s.namesakes[text] > 1
}

func (s *search) surroundings(c *state.Control) (score float64) {
	t, traits := s.target, c.KnownTraits()
	switch {
	case sameName(s.values.Fill(t.Section), traits.Section) && t.Section != "":
		score += sameSection
	case s.sectionFits(c) && t.Section != "":
		score += similarSection
	}
	if s.formFit(c) == agrees || s.hrefFit(c) == agrees {
		score += sameFunction
	}
	if traits.Landmark == t.Landmark {
		score += sameLandmark
	}
	if c.Role == t.Role {
		score += sameRole
	}
	return score
}

func (s *search) absence() *doubt {
	if picks := s.target.Picks; len(picks) > 0 && !slices.ContainsFunc(s.candidates, s.picked) {
		values := make([]string, len(picks))
		for i, name := range picks {
			values[i] = quote(s.values[name])
		}
		return &doubt{seen: "nothing is for exactly " + strings.Join(values, " and ")}
	}
	var instead []string
	for _, c := range s.candidates {
		inPlace := s.sameCode(c) || s.hrefFit(c) == agrees || s.formFit(c) == agrees && c.KnownTraits().Submits
		if len(instead) < 3 && inPlace && s.picked(c) && !c.Is("disabled") {
			instead = append(instead, describeControl(c))
		}
	}
	if len(instead) == 0 {
		return &doubt{seen: "no such control"}
	}
	return &doubt{replaced: true, seen: "in its place, " + strings.Join(instead, " and ")}
}
