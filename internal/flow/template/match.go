package template

import (
	"maps"
	"strings"
	"unicode/utf8"
)

// Long texts with many places could be split in very many ways.
const maxAttempts = 20_000

// Match finds the values with which a template gives exactly this text, in any letter case. It fails unless there
// is just one way to do so in which fits accepts every value.
func Match(template, text string, fits func(name, value string) bool) (Values, bool) {
	m := matcher{fits: fits}
	m.match(Parse(template), text, Values{})
	if len(m.ways) != 1 || m.attempts > maxAttempts {
		return nil, false
	}
	return m.ways[0], true
}

type matcher struct {
	fits     func(name, value string) bool
	ways     []Values
	attempts int
}

func (m *matcher) match(pieces []Piece, text string, values Values) {
	if m.attempts++; len(m.ways) > 1 || m.attempts > maxAttempts {
		return
	}
	if len(pieces) == 0 {
		if text == "" {
			m.ways = append(m.ways, maps.Clone(values))
		}
		return
	}
	piece, rest := pieces[0], pieces[1:]
	literal, known := piece.Text, piece.Name == ""
	if !known {
		literal, known = values[piece.Name]
	}
	if known {
		if len(text) >= len(literal) && strings.EqualFold(text[:len(literal)], literal) {
			m.match(rest, text[len(literal):], values)
		}
		return
	}
	for end := 1; end <= len(text); end++ {
		if end < len(text) && (!utf8.RuneStart(text[end]) || !mayFollow(rest, text[end:])) || !m.fits(piece.Name, text[:end]) {
			continue
		}
		values[piece.Name] = text[:end]
		m.match(rest, text[end:], values)
		delete(values, piece.Name)
	}
}

func mayFollow(pieces []Piece, text string) bool {
	return len(pieces) > 0 && len(text) >= len(pieces[0].Text) && strings.EqualFold(text[:len(pieces[0].Text)], pieces[0].Text)
}
