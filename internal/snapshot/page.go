package snapshot

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pilothouse-dev/pilothouse/internal/extract/budget"
	"github.com/pilothouse-dev/pilothouse/state"
)

const (
	maxTitleChars = 120
	maxURLChars   = 300
	// Some clients cut a reply at 2,000 lines.
	maxLines = 1900
	// reserve is kept free, in tokens, for the line that says what was cut and for notes that others add.
	reserve = 250
)

// room is what is left of a reply's limits.
type room struct{ tokens, bytes, lines int }

func newRoom() room {
	return room{tokens: budget.DefaultTokens - reserve, bytes: budget.DefaultBytes - 4*reserve, lines: maxLines}
}

// take reports whether a line still fits.
func (r *room) take(text string) bool {
	r.tokens, r.bytes, r.lines = r.tokens-budget.Tokens(text+"\n"), r.bytes-len(text)-1, r.lines-1-strings.Count(text, "\n")
	return min(r.tokens, r.bytes, r.lines) >= 0
}

// fitting returns how many of the lines fit into a reply after the head.
func fitting(head, lines []string) int {
	left := newRoom()
	for _, text := range head {
		left.take(text)
	}
	for i, text := range lines {
		if !left.take(text) {
			return i
		}
	}
	return len(lines)
}

// Fit returns the longest start of a text that a reply can hold.
func Fit(text string) string {
	low, high := 0, min(len(text), budget.DefaultBytes)
	for low < high {
		middle := (low + high + 1) / 2
		if left := newRoom(); left.take(text[:middle]) {
			low = middle
		} else {
			high = middle - 1
		}
	}
	return strings.ToValidUTF8(text[:low], "")
}

// Text is a page's snapshot, within the limits of a reply.
func Text(page state.Page) string { return withPage(nil, page, 0) }

// TextFrom is the part of a whole page's snapshot that starts at a line, counted from 1.
func TextFrom(page state.Page, firstLine int) string { return withPage(nil, page, max(firstLine, 1)) }

func texts(lines []line) []string {
	all := make([]string, len(lines))
	for i, l := range lines {
		all[i] = l.text
	}
	return all
}

// withPage adds a page to the head of a reply. A firstLine of 0 means that it is not the whole page.
func withPage(head []string, page state.Page, firstLine int) string {
	head = append(head, heading(page, head))
	if page.Dialog != nil {
		return strings.Join(append(head, dialogLine(*page.Dialog)), "\n")
	}
	if above := extent("Above", page.Above); above != "" {
		head = append(head, above)
	}
	all := texts(render(page))
	skipped := min(max(firstLine-1, 0), len(all))
	lines := all[skipped:]
	if len(lines) > 0 && fitting(head, lines[:1]) == 0 {
		lines[0] = Fit(lines[0])[:len(Fit(lines[0]))/2] + "…" // One line that is too long must not block the rest.
	}
	shown := fitting(head, lines)
	reply := slices.Concat(head, lines[:shown])
	switch {
	case shown < len(lines) && firstLine > 0:
		reply = append(reply, fmt.Sprintf("CUT after line %d of %d. Read on with browser_snapshot {whole_page: true, from: %d}, or use browser_find.", skipped+shown, len(all), skipped+shown+1))
	case shown < len(lines):
		reply = append(reply, fmt.Sprintf("CUT: %d more lines. Read on with browser_snapshot {whole_page: true}, or use browser_find.", len(lines)-shown))
	case page.Truncated:
		reply = append(reply, "CUT: the page is too large to read whole. Use browser_scroll or browser_query.")
	case len(all) == 0:
		reply = append(reply, "(The page shows nothing.)")
	case len(lines) == 0:
		reply = append(reply, fmt.Sprintf("(The page has only %d lines.)", len(all)))
	}
	if below := extent("Below", page.Below); below != "" {
		reply = append(reply, below)
	}
	return strings.ToValidUTF8(strings.Join(reply, "\n"), "")
}

// heading names the page, and gives its address unless the lines before have.
func heading(page state.Page, before []string) string {
	text := "Page:"
	if page.Title != "" {
		text += " " + Inline(page.Title, maxTitleChars)
	}
	address := Inline(page.URL, maxURLChars)
	if !strings.Contains(strings.Join(before, "\n")+" ", " "+address+" ") {
		text += " " + address
	}
	return text
}

func dialogLine(dialog state.Dialog) string {
	text := "DIALOG (" + dialog.Kind + "): " + Quote(dialog.Message, 1000)
	if dialog.Default != "" {
		text += " = " + Quote(dialog.Default, maxValueChars)
	}
	return text + " Answer it with browser_dialog."
}

func extent(side string, e state.Extent) string {
	var parts []string
	if e.Screens > 0 {
		parts = append(parts, fmt.Sprintf("%g screens", e.Screens))
	}
	if e.Controls > 0 {
		parts = append(parts, fmt.Sprintf("%d controls", e.Controls))
	}
	if len(parts) == 0 {
		return ""
	}
	return side + ": " + strings.Join(parts, ", ")
}

// Shows reports whether a reply holds a screen. A line that the screen's edge cuts may differ.
func Shows(reply string, screen state.Page) bool {
	missing := 0
	for _, l := range render(screen) {
		if !strings.Contains(reply, strings.TrimLeft(l.text, " -")) {
			missing++
		}
	}
	return missing <= 2
}
