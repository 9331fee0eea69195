// Package template turns the text of a lesson into text with places for inputs, written ${name}, and back.
// A dollar sign of the text itself is doubled.
package template

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Values maps the names of inputs to their text.
type Values map[string]string

// The filters that a place may have, as in ${name|slug}.
const (
	// Slug writes the value in lower case, with hyphens for spaces.
	Slug = "slug"
	// Path keeps the value's slashes in an address.
	Path = "path"
	// AnyCase lets a page show the value in any letter case.
	AnyCase = "anycase"
)

// Piece is literal text or, when Name is set, a place for a value.
type Piece struct {
	Text, Name, Filter string
}

// Parse splits a template. A "${" that is never closed is text.
func Parse(template string) []Piece {
	var pieces []Piece
	var text strings.Builder
	endText := func() {
		if text.Len() > 0 {
			pieces = append(pieces, Piece{Text: text.String()})
			text.Reset()
		}
	}
	for {
		before, after, found := strings.Cut(template, "$")
		text.WriteString(before)
		if !found {
			endText()
			return pieces
		}
		if place, rest, closed := strings.Cut(after, "}"); closed && len(place) > 1 && place[0] == '{' && place[1] != '|' {
			endText()
			name, filter, _ := strings.Cut(place[1:], "|")
			pieces, template = append(pieces, Piece{Name: name, Filter: filter}), rest
			continue
		}
		text.WriteByte('$')
		template = strings.TrimPrefix(after, "$")
	}
}

// Escape returns the template that stands for exactly this text.
func Escape(text string) string { return strings.ReplaceAll(text, "$", "$$") }

// Place returns the template that stands for a value.
func Place(name, filter string) string {
	if filter == "" {
		return "${" + name + "}"
	}
	return "${" + name + "|" + filter + "}"
}

// Names returns the names that the templates have places for, each once.
func Names(templates ...string) []string {
	var names []string
	for _, template := range templates {
		for _, piece := range Parse(template) {
			if piece.Name != "" && !slices.Contains(names, piece.Name) {
				names = append(names, piece.Name)
			}
		}
	}
	return names
}

// Literal returns the template's own text, with a space in each place.
func Literal(template string) string {
	return Values{}.FillWith(template, func(string) string { return " " })
}

// Fill puts the values in their places. What a value holds is never read as a place.
func (v Values) Fill(template string) string {
	return v.FillWith(template, func(value string) string { return value })
}

// FillWith is Fill with each value passed through quote.
func (v Values) FillWith(template string, quote func(string) string) string {
	var text strings.Builder
	for _, piece := range Parse(template) {
		if piece.Name == "" {
			text.WriteString(piece.Text)
		} else {
			text.WriteString(quote(v.Of(piece)))
		}
	}
	return text.String()
}

// Of returns the value for a place.
func (v Values) Of(place Piece) string {
	if place.Filter == Slug {
		return slug(v[place.Name])
	}
	return v[place.Name]
}

func slug(value string) string { return strings.Join(strings.Fields(strings.ToLower(value)), "-") }

// Only returns the values that have one of these names.
func (v Values) Only(names []string) Values {
	only := maps.Clone(v)
	maps.DeleteFunc(only, func(name, _ string) bool { return !slices.Contains(names, name) })
	return only
}

// spelling is one way in which a value may be written, and the place that stands for it.
type spelling struct {
	text, place string
	anyCase     bool
}

// Generalise returns text as a template, with a place wherever a value stands as whole words.
func (v Values) Generalise(text string) string {
	return generalise(text, v.spellings(func(name, value string) []spelling {
		return []spelling{{text: value, place: Place(name, "")}}
	}))
}

// GeneraliseShown is Generalise for text that a page shows, where spacing and letter case may differ.
func (v Values) GeneraliseShown(text string) string {
	return generalise(text, v.spellings(func(name, value string) []spelling {
		value = strings.Join(strings.Fields(value), " ")
		exact := spelling{text: value, place: Place(name, "")}
		if Index(text, value, 0, false) >= 0 {
			return []spelling{exact}
		}
		return []spelling{{text: value, place: Place(name, AnyCase), anyCase: true}}
	}))
}

// spellings lists the longest first, so that "Ann Lee" is found before "Ann".
func (v Values) spellings(of func(name, value string) []spelling) []spelling {
	var all []spelling
	for _, name := range slices.Sorted(maps.Keys(v)) {
		all = append(all, of(name, v[name])...)
	}
	slices.SortStableFunc(all, func(a, b spelling) int { return cmp.Compare(len(b.text), len(a.text)) })
	return all
}

func generalise(text string, spellings []spelling) string {
	var template strings.Builder
	for at := 0; at < len(text); {
		found := slices.IndexFunc(spellings, func(s spelling) bool { return standsAt(text, s.text, at, s.anyCase) })
		if found >= 0 {
			template.WriteString(spellings[found].place)
			at += len(spellings[found].text)
			continue
		}
		template.WriteString(Escape(text[at : at+1]))
		at++
	}
	return template.String()
}

// Index returns the first byte offset, from start on, at which value stands in text as whole words, or -1.
func Index(text, value string, start int, anyCase bool) int {
	for at := start; at+len(value) <= len(text); at++ {
		if standsAt(text, value, at, anyCase) {
			return at
		}
	}
	return -1
}

func standsAt(text, value string, at int, anyCase bool) bool {
	end := at + len(value)
	if value == "" || end > len(text) || text[at:end] != value && (!anyCase || !strings.EqualFold(text[at:end], value)) {
		return false
	}
	return !joined(text[:at], text[at:]) && (!joined(text[:end], text[end:]) || onlyZeroDecimals(text[end:]))
}

// joined reports whether the end of left and the start of right belong to one word or number.
func joined(left, right string) bool {
	last, size := utf8.DecodeLastRuneInString(left)
	first, firstSize := utf8.DecodeRuneInString(right)
	beforeLast, _ := utf8.DecodeLastRuneInString(left[:len(left)-size])
	second, _ := utf8.DecodeRuneInString(right[firstSize:])
	inNumber := func(a, separator, b rune) bool {
		return unicode.IsDigit(a) && strings.ContainsRune(".,:", separator) && unicode.IsDigit(b)
	}
	return inWord(last) && inWord(first) || inNumber(beforeLast, last, first) || inNumber(last, first, second)
}

// inWord is false for scripts that put no space between words.
func inWord(r rune) bool {
	return (unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)) &&
		!unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}

func onlyZeroDecimals(rest string) bool {
	after, found := strings.CutPrefix(rest, ".00")
	return found && !joined(".00", after)
}
