package pdf

import (
	"maps"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pilothouse-dev/pilothouse/internal/extract/prose"
	"github.com/pilothouse-dev/pilothouse/internal/lazy"
	"github.com/pilothouse-dev/pilothouse/state"
)

// headingScale is how much larger than the text a heading is, at the least.
const headingScale = 1.18

// bodyOf joins each page's lines into paragraphs, and marks headings and running heads.
func bodyOf(pages [][]line) state.Node {
	body := state.Node{Markup: state.Markup{Tag: "body"}}
	usual, running := usualSize(pages), runningHeads(pages)
	keepTrueHyphens(pages)
	for i, lines := range pages {
		page := state.Node{Markup: state.Markup{Tag: "section"}, Page: i + 1}
		isRunning := func(at int) bool {
			return isAtEdge(lines, at) && lines[at].em <= usual*headingScale && running[withoutDigits(lines[at].text)]
		}
		pitch := usualPitch(lines)
		for start, end := 0, 1; start < len(lines); start, end = end, end+1 {
			for end < len(lines) && !isRunning(start) && !isRunning(end) && continues(lines, end, pitch) {
				end++
			}
			tag := "p"
			if isRunning(start) {
				tag = "header"
			} else if lines[start].em > usual*headingScale && end-start <= 4 {
				tag = "h2"
			}
			run := state.Node{Text: joined(lines[start:end]), Font: state.Font{Size: math.Round(lines[start].em)}}
			page.Children = append(page.Children, state.Node{Markup: state.Markup{Tag: tag}, Children: []state.Node{run}})
		}
		body.Children = append(body.Children, page)
	}
	return body
}

var itemMark = lazy.Regexp(`^(?:[•◦▪■●‣*\x{F0A7}\x{F0B7}]|[-–] |\(?(?:\d{1,2}|[a-z])[.)] |\[\d+\] \p{Lu})`)

// continues reports whether a line is the next of the same paragraph: the line before it was full, and no gap parts them.
func continues(lines []line, at int, pitch float64) bool {
	above, l := lines[at-1], lines[at]
	if above.broken {
		return true
	}
	if above.em == 0 || math.Abs(above.em-l.em) > above.em*0.25 || above.isSparse() || l.isSparse() || itemMark().MatchString(l.text) {
		return false
	}
	first, _ := utf8.DecodeRuneInString(l.text)
	finished := prose.EndsSentence(above.text)
	drop := above.y - l.y
	if drop < -above.em {
		return !finished && unicode.IsLower(first) // The next column.
	}
	if drop > above.em*pitch*1.25 || finished && l.left > above.left+l.em*0.7 {
		return false
	}
	margin := max(above.right, l.right)
	if at > 1 && math.Abs(lines[at-2].left-above.left) < 3*above.em && lines[at-2].y-above.y < 2*drop {
		margin = max(margin, lines[at-2].right)
	}
	word, _, _ := strings.Cut(l.text, " ")
	letters := utf8.RuneCountInString(word)
	if prose.Unspaced(first) {
		letters = 1
	}
	wordWidth := (l.right - l.left) * float64(letters+2) / float64(utf8.RuneCountInString(l.text))
	return prose.Length(above.text) >= 24 && above.right+wordWidth*1.3 > margin
}

// isSparse recognises a table's row or an entry in a list of contents, which has wide gaps or leaders.
func (l line) isSparse() bool {
	return l.right-l.left > l.em*0.8*float64(prose.Length(l.text)+2) || strings.Contains(l.text, ". . . .") || strings.Contains(l.text, "......")
}

func joined(lines []line) string {
	var text strings.Builder
	for i, l := range lines {
		text.WriteString(l.text)
		last, _ := utf8.DecodeLastRuneInString(l.text)
		if i+1 < len(lines) && !l.broken && !prose.Unspaced(last) && !strings.ContainsRune("、。，", last) {
			text.WriteByte(' ')
		}
	}
	return text.String()
}

// usualSize returns the size of most of the text.
func usualSize(pages [][]line) float64 {
	letters := map[float64]int{0: 0}
	for _, lines := range pages {
		for _, l := range lines {
			letters[math.Round(l.em)] += len(l.text)
		}
	}
	return slices.MaxFunc(slices.Sorted(maps.Keys(letters)), func(a, b float64) int { return letters[a] - letters[b] })
}

// usualPitch returns the distance between the lines of a paragraph, as a multiple of their size.
func usualPitch(lines []line) float64 {
	const single, double = 1.0, 2.2
	var pitches []float64
	for i := 1; i < len(lines); i++ {
		if pitch := (lines[i-1].y - lines[i].y) / lines[i-1].em; pitch > 0.7 && pitch < double && len(lines[i-1].text) > 30 {
			pitches = append(pitches, pitch)
		}
	}
	if len(pitches) == 0 {
		return single
	}
	slices.Sort(pitches)
	return max(pitches[len(pitches)/3], single)
}

// runningHeads returns the lines, without their digits, that stand at the top or the foot of many pages.
func runningHeads(pages [][]line) map[string]bool {
	counts, running := map[string]int{}, map[string]bool{}
	for _, lines := range pages {
		for at, l := range lines {
			if key := withoutDigits(l.text); isAtEdge(lines, at) && prose.Length(key) < 100 && !prose.EndsSentence(key) {
				counts[key]++
				running[key] = counts[key] >= 3 || key == ""
			}
		}
	}
	return running
}

func isAtEdge(lines []line, at int) bool { return len(lines) > 4 && (at == 0 || at == len(lines)-1) }

func withoutDigits(text string) string {
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		if unicode.IsDigit(r) {
			return -1
		}
		return r
	}, text))
}
