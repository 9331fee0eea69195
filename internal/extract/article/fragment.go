package article

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// locator writes links that open a page at a passage: https://wicg.github.io/scroll-to-text-fragment/
type locator struct {
	*tree
	// base is the page's address, up to where the directive goes.
	base string
	// page is all the text, folded as browsers match it, and starts says where each line begins in that.
	page   string
	starts []int
}

func locatorOf(t *tree, address string) *locator {
	address, _, _ = strings.Cut(address, ":~:")
	if t.root.isPDF() || !strings.Contains(address, "#") {
		address = t.address + "#"
	}
	var page strings.Builder
	starts := make([]int, len(t.lines))
	for i, l := range t.lines {
		starts[i] = page.Len()
		page.WriteString(fold(l.Text) + "\n")
	}
	return &locator{t, address, page.String(), starts}
}

func fold(text string) string {
	return strings.Map(func(r rune) rune {
		switch r {
		case '’', '‘':
			return '\''
		case '“', '”':
			return '"'
		case '\u00a0':
			return ' '
		}
		return unicode.ToLower(r)
	}, text)
}

// link returns the shortest link that opens at a passage of a line, and not at the same words earlier on the page.
func (c *locator) link(l *line, passage string) string {
	if l.index >= len(c.lines) || c.lines[l.index] != l {
		return c.address // The page declares the text and does not show it.
	}
	for b := range l.block.upward() {
		if b.Page > 0 {
			return fmt.Sprintf("%spage=%d", c.base, b.Page)
		}
	}
	directive, unique := c.directive(l, passage)
	if !unique {
		// A pull quote has the sentence, but not the rest of its paragraph.
		if wider, unique := c.directive(l, l.Text); unique {
			directive = wider
		}
	}
	return c.base + ":~:text=" + directive
}

func (c *locator) directive(l *line, passage string) (directive string, unique bool) {
	const shortestStart, shortestEnd, longestPart = 10, 5, 1000
	from := strings.Index(l.Text, passage) + max(strings.IndexFunc(passage, isWordPart), 0)
	passage = strings.TrimFunc(passage, func(r rune) bool { return !isWordPart(r) })
	place := c.starts[l.index] + len(fold(l.Text[:max(from, 0)]))
	isFirst := func(start string) bool { return strings.Index(c.page, fold(start)) == place }
	if !isFirst(passage) {
		return escape(passage), false
	}
	starts, ends := wordEdges(passage)
	for _, end := range ends {
		if end > longestPart {
			break
		}
		if end < shortestStart || !isFirst(passage[:end]) {
			continue
		}
		rest := fold(passage[end:])
		for i := len(starts) - 1; i >= 0 && starts[i] > max(end, len(passage)-longestPart); i-- {
			if tail := fold(passage[starts[i]:]); len(tail) >= shortestEnd && strings.Index(rest, tail) == len(rest)-len(tail) {
				return escape(passage[:end]) + "," + escape(passage[starts[i]:]), true
			}
		}
		break
	}
	return escape(passage), true
}

func isWordPart(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r) }

// wordEdges returns where words certainly start and end. A match must begin and end at a word's edge, and in scripts
// without spaces only punctuation shows one.
func wordEdges(text string) (starts, ends []int) {
	isGap := func(r rune) bool { return r == ' ' || strings.ContainsRune("、。，；：！？「」（）", r) }
	previous := ' '
	for i, r := range text {
		if isGap(previous) && isWordPart(r) {
			starts = append(starts, i)
		}
		if isGap(r) && isWordPart(previous) {
			ends = append(ends, i)
		}
		previous = r
	}
	return starts, ends
}

// escape leaves letters of every script as they are, which browsers accept and which costs far fewer tokens.
func escape(text string) string {
	var escaped strings.Builder
	for _, r := range text {
		if isWordPart(r) || r == '.' {
			escaped.WriteRune(r)
			continue
		}
		for _, b := range utf8.AppendRune(nil, r) {
			fmt.Fprintf(&escaped, "%%%02X", b)
		}
	}
	return escaped.String()
}
