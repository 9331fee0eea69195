package snapshot

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"

	"github.com/pilothouse-dev/pilothouse/internal/clip"
	"github.com/pilothouse-dev/pilothouse/state"
)

const (
	maxTargets      = 10
	maxMatches      = 8
	maxPartial      = 3
	maxContextChars = 100
	maxFoundChars   = 300
)

// Words that say what sort of control is meant, and the roles that answer to them.
var sorts = map[string][]string{
	"link": {"a"}, "button": {"button", "summary"}, "btn": {"button"}, "checkbox": {"checkbox", "switch"}, "tab": {"tab"}, "radio": {"radio"},
	"field": {"input", "textarea", "editor", "password", "combobox", "textbox", "searchbox", "number", "date"},
	"input": {"input", "textarea", "password", "combobox", "textbox", "searchbox", "number", "date", "file"},
	"box":   {"input", "textarea", "checkbox", "combobox", "textbox", "searchbox"}, "editor": {"editor", "textarea"},
	"dropdown": {"select", "combobox"}, "select": {"select", "combobox"}, "password": {"password"}, "file": {"file"},
}

var fillers = []string{"the", "a", "an", "for", "of", "in", "on", "to"}

// candidate is a control, or a line without one.
type candidate struct {
	line    *state.Line
	control *state.Control
	// own are its words, and around those of its line, row and section.
	own, around []string
}

type match struct {
	*candidate
	score float64
	full  bool
}

// Find lists what fits each of a query's targets, best first. The page should have Traits.
func Find(page state.Page, query string) string {
	candidates := candidatesOf(page)
	links := newLinks(page.URL)
	targets := slices.DeleteFunc(strings.Split(query, ","), func(target string) bool { return len(folded(target)) == 0 })
	var lines []string
	for _, target := range targets[:min(len(targets), maxTargets)] {
		found, total := best(candidates, folded(target))
		quoted := Quote(strings.TrimSpace(target), maxContextChars)
		switch {
		case total == 0:
			lines = append(lines, "Nothing matches "+quoted+".")
		case total > len(found) && found[0].full:
			lines = append(lines, fmt.Sprintf("%s: the best %d of %d", quoted, len(found), total))
		case len(targets) > 1:
			lines = append(lines, quoted+":")
		}
		for _, m := range found {
			lines = append(lines, m.describe(links))
		}
	}
	if len(targets) > maxTargets {
		lines = append(lines, fmt.Sprintf("CUT: only the first %d targets were looked for.", maxTargets))
	}
	if page.Truncated && len(lines) > 0 {
		lines = append(lines, "CUT: the page is too large to search whole. Use browser_scroll or browser_query.")
	}
	return Fit(strings.Join(lines, "\n"))
}

// folded returns a text's words without case or accents.
func folded(text string) []string {
	if strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII }) {
		text, _, _ = transform.String(transform.Chain(norm.NFKD, runes.Remove(runes.In(unicode.Mn))), text)
	}
	return words(text)
}

func candidatesOf(page state.Page) (all []candidate) {
	for i := range page.Lines {
		l := &page.Lines[i]
		text, before := folded(l.Text()), len(all)
		for _, part := range l.Parts {
			if c := part.Control; c != nil {
				around := slices.Concat(text[:min(len(text), 200)], folded(c.Value+" "+strings.Join(c.Options, " ")))
				if c.Traits != nil {
					around = append(around, folded(strings.Join(c.Traits.Row, " ")+" "+c.Traits.Section+" "+c.Traits.Attributes["placeholder"]+" "+c.Traits.Attributes["name"])...)
				}
				all = append(all, candidate{line: l, control: c, own: folded(c.Name), around: around})
			}
		}
		if len(all) == before && len(text) > 0 {
			all = append(all, candidate{line: l, own: text})
		}
	}
	return all
}

func best(candidates []candidate, wanted []string) (found []match, total int) {
	for i := range candidates {
		if m := candidates[i].match(wanted); m.score > 0 {
			found = append(found, m)
		}
	}
	limit := maxPartial
	if slices.ContainsFunc(found, func(m match) bool { return m.full }) {
		found, limit = slices.DeleteFunc(found, func(m match) bool { return !m.full }), maxMatches
	}
	slices.SortStableFunc(found, func(a, b match) int { return cmp.Compare(b.score, a.score) })
	return found[:min(len(found), limit)], len(found)
}

// fit is 1 for a word that is there, and less for one that is part of another, as in scripts without spaces.
func fit(word string, among []string) float64 {
	switch {
	case slices.Contains(among, word):
		return 1
	case len(word) > 2 && !unicode.IsDigit(rune(word[0])) && slices.ContainsFunc(among, func(other string) bool { return strings.Contains(other, word) }):
		return 0.6
	}
	return 0
}

func (c *candidate) match(wanted []string) match {
	m := match{candidate: c, full: true}
	telling := false
	for _, word := range wanted {
		own, around := fit(word, c.own), fit(word, c.around)
		switch {
		case own > 0 || around > 0:
			m.score += max(2*own, around)
			telling = telling || !slices.Contains(fillers, word) || len(wanted) == 1
		case c.control != nil && slices.Contains(sorts[word], c.control.Role):
			m.score++
			telling = telling || len(wanted) == 1
		case !slices.Contains(fillers, word):
			m.full = false
		}
	}
	if !telling {
		return match{}
	}
	// The fewer other words its name has, the more likely it is the one that is meant.
	m.score += m.score / float64(4*(len(c.own)+1))
	if c.control == nil {
		m.score *= 0.8
	}
	return m
}

func (m match) describe(links links) string {
	text := startOfLine(Inline(m.line.Text(), maxFoundChars))
	if c := m.control; c != nil {
		short := *c
		short.Name = clip.Text(c.Name, maxFoundChars)
		text, _ = renderControl(&short, links)
		if context := m.context(); context != "" {
			text += " · in " + Quote(clip.Text(context, maxContextChars-1), maxContextChars)
		}
	}
	if !m.full {
		text += " (partial match)"
	}
	return text
}

func (m match) context() string {
	switch traits := m.control.Traits; {
	case traits != nil && len(traits.Row) > 0:
		return strings.Join(traits.Row, " | ")
	case slices.ContainsFunc(m.line.Parts, func(part state.Part) bool { return hasWords(part.Text) }):
		return m.line.Text()
	case traits != nil:
		return traits.Section
	}
	return ""
}
