package snapshot

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/pilothouse-dev/pilothouse/internal/clip"
)

const (
	maxGoneTexts     = 3
	maxGoneTextChars = 60
	maxParentChars   = 80
)

// changes lists the lines of a screen that are new, each under its parent, and then what is gone. It reports
// false when more than half of the screen has changed.
func changes(before, after []line) (lines []string, few bool) {
	var gone []line
	var size, changed int
	for _, l := range after {
		size += len(l.text)
	}
	lastParent := -1
	for _, hunk := range lcs.DiffLines(texts(before), texts(after)) {
		added := after[hunk.ReplStart:hunk.ReplEnd]
		if parent := parentOf(after, hunk.ReplStart); len(added) > 0 && !added[0].parent && parent > lastParent {
			lines, lastParent = append(lines, "~ "+clipLine(after[parent].text)), parent
		}
		for i, l := range added {
			lines, changed = append(lines, l.text), changed+len(l.text)
			if l.parent {
				lastParent = hunk.ReplStart + i
			}
		}
		for i, l := range before[hunk.Start:hunk.End] {
			// A line of text that another has replaced needs no mention.
			if len(l.refs) > 0 || i >= len(added) && !slices.ContainsFunc(after, func(other line) bool { return other.text == l.text }) {
				gone = append(gone, l)
			}
		}
	}
	if text := goneText(gone, after); text != "" {
		lines = append(lines, "Gone: "+text)
	}
	return lines, 2*changed <= size && 2*len(gone) <= len(before)+len(after)/2
}

func parentOf(lines []line, at int) int {
	if at == len(lines) {
		return -1
	}
	for i, depth := at-1, lines[at].depth; i >= 0; i-- {
		if lines[i].parent && lines[i].inner <= depth {
			return i
		}
		depth = min(depth, lines[i].depth)
	}
	return -1
}

// clipLine shortens a line, but never in the middle of a marker.
func clipLine(text string) string {
	if head := clip.Prefix(text, maxParentChars); strings.LastIndex(head, "[") <= strings.LastIndex(head, "]") {
		return strings.TrimSpace(clip.Text(text, maxParentChars))
	}
	return strings.TrimSpace(text)
}

func goneText(gone, after []line) string {
	kept := map[string]bool{}
	for _, l := range after {
		for _, ref := range l.refs {
			kept[ref] = true
		}
	}
	var numbers []int
	var quotes []string
	for _, l := range gone {
		if len(l.refs) == 0 {
			quotes = append(quotes, `"`+clip.Text(strings.TrimSpace(l.text), maxGoneTextChars)+`"`)
		}
		for _, ref := range l.refs {
			if n, err := strconv.Atoi(strings.TrimPrefix(ref, "e")); err == nil && !kept[ref] {
				numbers = append(numbers, n)
			}
		}
	}
	if more := len(quotes) - maxGoneTexts; more > 0 {
		quotes = append(quotes[:maxGoneTexts], fmt.Sprintf("%d more lines", more))
	}
	return strings.Join(append(ranges(numbers), quotes...), ", ")
}

// ranges writes refs, with runs such as "e4-e9".
func ranges(numbers []int) (runs []string) {
	slices.SortFunc(numbers, cmp.Compare)
	for start := 0; start < len(numbers); {
		end := start
		for end+1 < len(numbers) && numbers[end+1] == numbers[end]+1 {
			end++
		}
		if end-start < 2 {
			end = start
			runs = append(runs, fmt.Sprintf("e%d", numbers[start]))
		} else {
			runs = append(runs, fmt.Sprintf("e%d-e%d", numbers[start], numbers[end]))
		}
		start = end + 1
	}
	return runs
}
