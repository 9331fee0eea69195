package pdf

import (
	"math"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/klippa-app/go-pdfium/requests"

	"github.com/pilothouse-dev/pilothouse/internal/extract/prose"
)

// line is one printed line. Its measures are in points, and y grows upward.
type line struct {
	text               string
	left, right, y, em float64
	// firstY and lastY are where its end characters stand, which may be above or below the line.
	firstY, lastY float64
	// broken is set when its last word goes on in the next line.
	broken bool
}

// softHyphen is what PDFium puts in place of a hyphen and the line break after it.
const softHyphen = '\uFFFE'

func (r reader) lines(page requests.Page) ([]line, error) {
	loaded, err := r.engine.FPDFText_LoadPage(&requests.FPDFText_LoadPage{Page: page})
	if err != nil {
		return nil, err
	}
	defer r.engine.FPDFText_ClosePage(&requests.FPDFText_ClosePage{TextPage: loaded.TextPage}) //nolint:errcheck // The engine is discarded anyway.
	count, err := r.engine.FPDFText_CountChars(&requests.FPDFText_CountChars{TextPage: loaded.TextPage})
	if err != nil || count.Count <= 0 {
		return nil, err
	}
	// A character outside the basic plane takes two units.
	text, err := r.engine.FPDFText_GetText(&requests.FPDFText_GetText{TextPage: loaded.TextPage, Count: 2 * count.Count})
	if err != nil {
		return nil, err
	}
	var lines []line
	units, chars := utf16.Encode([]rune(text.Text)), characters{r.engine, loaded.TextPage}
	chars.turnReversedWords(units)
	chars.raiseExponents(units)
	first, last := -1, -1
	for i, unit := range append(units, '\n') {
		switch {
		case unit == '\n' || unit == softHyphen:
			if first >= 0 {
				l := chars.measure(first, last)
				l.text, l.broken = printable(string(utf16.Decode(units[first:last+1]))), unit == softHyphen
				lines = appendLine(lines, l)
			}
			first = -1
		case unit > ' ':
			if last = i; first < 0 {
				first = i
			}
		}
	}
	return lines, nil
}

// appendLine undoes the break that PDFium makes at a raised or lowered character.
func appendLine(lines []line, l line) []line {
	if len(lines) == 0 {
		return append(lines, l)
	}
	before := &lines[len(lines)-1]
	em, gap, rise := max(before.em, l.em), l.left-before.right, l.firstY-before.lastY
	if before.broken || math.Abs(rise) > em*0.7 || gap < -em || gap > em*2 || len(before.text) > longestLine {
		return append(lines, l)
	}
	if gap > em*0.18 {
		l.text = " " + l.text
	}
	if len(l.text) > len(before.text) {
		before.y, before.em = l.y, l.em
	}
	before.text, before.right, before.lastY, before.broken = before.text+l.text, l.right, l.lastY, l.broken
	return lines
}

const longestLine = 2000

// measure places a line by its first, middle and last characters. One that cannot be placed stays a paragraph of its own.
func (c characters) measure(first, last int) line {
	var l line
	for end, index := range []int{first, (first + last) / 2, last} {
		box, ok := c.box(index)
		if !ok {
			return line{}
		}
		left, right := float64(box.Left), float64(box.Right)
		if end == 0 {
			l.left, l.right, l.firstY = left, right, float64(box.Bottom)
		}
		l.left, l.right, l.lastY = min(l.left, left), max(l.right, right), float64(box.Bottom)
		// The last character is often the mark of a footnote, and the first a bullet.
		if height := float64(box.Top - box.Bottom); height > 0 && end < 2 {
			l.em, l.y = height, float64(box.Bottom)
		}
	}
	return l
}

func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, prose.WithoutTags(text))
}
