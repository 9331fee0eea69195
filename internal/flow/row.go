package flow

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pilothouse-dev/pilothouse/internal/flow/template"
	"github.com/pilothouse-dev/pilothouse/internal/flow/wording"
	"github.com/pilothouse-dev/pilothouse/state"
)

// The shapes that stand for the other texts of a row that an input picks.
const (
	anyText    = "*"
	anyNumber  = "#"
	anyAddress = "@"
)

func shapeOf(text string) string {
	switch {
	case strings.Contains(text, "@"):
		return anyAddress
	case wording.HasDigit(text) && (isMoment(text) || !strings.ContainsFunc(text, unicode.IsLetter)):
		return anyNumber
	}
	return anyText
}

// isMoment reports a date, a time or an age, which say nothing lasting about a row.
func isMoment(text string) bool {
	tokens := wording.Tokens(text)
	named := len(wording.Words(tokens).Moments()) > 0
	numbers := wording.Numbers(text)
	punctuated := len(numbers) >= 3 && strings.ContainsAny(text, "-/.") || len(numbers) >= 2 && strings.Contains(text, ":")
	return punctuated || named && (len(numbers) > 0 || slices.Contains(tokens, "ago") || len(tokens) == 1 && tokens[0] != "may")
}

// edge describes what stands next to a value in a text: nothing, a mark, a number, an address or one word.
func edge(beside string, atEnd bool) string {
	fields := strings.Fields(beside)
	if len(fields) == 0 {
		return ""
	}
	word := fields[0]
	nearest, _ := utf8.DecodeRuneInString(word)
	if atEnd {
		word = fields[len(fields)-1]
		nearest, _ = utf8.DecodeLastRuneInString(word)
	}
	switch {
	case !unicode.IsLetter(nearest) && !unicode.IsDigit(nearest):
		return string(nearest)
	case strings.Contains(word, "@"):
		return anyAddress
	case wording.HasDigit(word):
		return anyNumber
	}
	if words := wording.Of(word); len(words) > 0 {
		return words[0]
	}
	return " " // A word such as "for" or "to", which may stand for any other like it.
}

// separators may stand between a text and the next, and are no part of either.
const separators = " :|·•–—"

// holds reports whether text has the input's value just as the pattern had it, so that "Cy" is not found in
// "Cy Young" or "Cy, Inc.". A text that is the value alone always holds it.
func holds(pattern, name, text string, values template.Values) bool {
	text = wording.Squeeze(text)
	if value := wording.Squeeze(values[name]); value != "" && strings.Trim(text, separators) == value {
		return true
	}
	pieces := template.Parse(pattern)
	for i, piece := range pieces {
		if piece.Name != name {
			continue
		}
		value, anyCase := wording.Squeeze(values[name]), piece.Filter == template.AnyCase
		left, right := edge(fillPieces(pieces[:i], values), true), edge(fillPieces(pieces[i+1:], values), false)
		for at := template.Index(text, value, 0, anyCase); at >= 0; at = template.Index(text, value, at+1, anyCase) {
			if len(text) == len(value) || edge(text[:at], true) == left && edge(text[at+len(value):], false) == right {
				return true
			}
		}
	}
	return false
}

func fillPieces(pieces []template.Piece, values template.Values) string {
	var text strings.Builder
	for _, piece := range pieces {
		text.WriteString(piece.Text + values[piece.Name])
	}
	return text.String()
}

func mentions(text, value string) bool {
	return template.Index(wording.Squeeze(text), wording.Squeeze(value), 0, true) >= 0
}

func hasPlace(name string) func(string) bool {
	return func(text string) bool { return slices.Contains(template.Names(text), name) }
}

// rowHolds reports whether a row has the input in the column where the lesson had it. Without this, a row that only
// names Cy as its manager would pass for Cy's. Labels, which are in every row, and initials do not count as columns.
func rowHolds(pattern []string, name string, row []string, isLabel func(string) bool, values template.Values) bool {
	place := slices.IndexFunc(pattern, hasPlace(name))
	shape := shapeOf(values.Fill(pattern[place]))
	want := 0
	for _, text := range pattern[:place] {
		if text == shape || len(template.Names(text)) > 0 && shapeOf(values.Fill(text)) == shape {
			want++
		}
	}
	var before, columns int
	for _, text := range row {
		if columns <= want && want <= before && holds(pattern[place], name, text, values) {
			return true
		}
		if shapeOf(text) == shape {
			before++
			if !isLabel(text) && !isInitials(text) {
				columns++
			}
		}
	}
	return false
}

// textBefore returns the text that leads up to a control which is in no row, back to the control before it.
func textBefore(page state.Page, c *state.Control) (texts []string) {
	for _, line := range page.Lines {
		for _, part := range line.Parts {
			switch {
			case part.Control == c:
				return texts
			case part.Control != nil:
				texts = nil
			default:
				texts = append(texts, part.Text)
			}
		}
	}
	return nil
}

func isInitials(text string) bool {
	return utf8.RuneCountInString(text) <= 2 && strings.ToUpper(text) == text && !wording.HasDigit(text)
}
