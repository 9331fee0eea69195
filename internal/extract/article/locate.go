package article

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/pilothouse-dev/pilothouse/internal/extract/prose"
)

var (
	isParagraphTag = prose.SetOf("p pre li ul ol dl dd dt blockquote table thead tbody tr h1 h2 h3 h4 h5 h6")
	isContentWord  = prose.SetOf("article articlebody story storytext entry post body content text prose")
)

// container returns the block that has the line's paragraph as one of several.
func (l *line) container() *block {
	b := l.block
	for b.parent != nil && b.part == unknown && (isParagraphTag(b.Tag) || b.end-b.first == 1) {
		b = b.parent
	}
	return b
}

// core returns the block with the most prose close under it, weighed by what the page says of it and where it stands.
// It is nil on a page without prose.
func (t *tree) core(headline *line, description string) *block {
	scores := map[*block]float64{}
	for _, l := range t.lines {
		worth, b := l.worth(), l.container()
		for share := 1.0; b != nil && worth > 0 && share > 0.1; b = b.parent {
			scores[b] += worth * share
			if b.part != unknown {
				break
			}
			if b.parent != nil && b.parent.length > b.length {
				share /= 2
			}
		}
	}
	before := t.proseBefore()
	opening := t.opening(description)
	var best *block
	bestScore := 0.0
	for _, b := range t.blocks {
		if scores[b] == 0 {
			continue
		}
		score := math.Sqrt(scores[b]) * b.standing() * (1 - b.linkShare()/2) * nearness(b, headline, before)
		if b.holds(opening) {
			score *= 1.3
		}
		if score > bestScore {
			best, bestScore = b, score
		}
	}
	return best
}

// standing weighs what the markup of a block and its ancestors says.
func (b *block) standing() float64 {
	worst, body, semantic := unknown, false, false
	for at := range b.upward() {
		worst = max(worst, at.part)
		body = body || at.isBody()
		semantic = semantic || at.Tag == "article" || at.Tag == "main" || at.Role == "main"
	}
	standing := [...]float64{unknown: 1, furniture: 0.55, elsewhere: 0.25, teasers: 0.25}[worst]
	if body {
		standing *= 1.4
	}
	if semantic || slices.ContainsFunc(b.words, isContentWord) {
		standing *= 1.15
	}
	return standing
}

// proseBefore sums, for each line, the prose ahead of it that is not furniture.
func (t *tree) proseBefore() []float64 {
	sums := make([]float64, len(t.lines)+1)
	for i, l := range t.lines {
		if sums[i+1] = sums[i]; l.partBelow(nil) == unknown {
			sums[i+1] += l.worth()
		}
	}
	return sums
}

// nearness favours the first prose after the headline: what follows an article may well be longer than it.
func nearness(b *block, headline *line, before []float64) float64 {
	switch {
	case headline == nil || b.holds(headline):
		return 1
	case b.end <= headline.index:
		return 0.5
	}
	between := before[b.first] - before[headline.index]
	return 0.5 + 0.5/(1+between/1000)
}

// opening returns the paragraph that the page's description was taken from, if there is just one.
func (t *tree) opening(description string) *line {
	key := prose.Key(description)
	if len(key) < 40 {
		return nil
	}
	at := slices.IndexFunc(t.lines, func(l *line) bool { return l.length >= 40 && strings.Contains(prose.Key(l.Text), key[:40]) })
	if at < 0 {
		return nil
	}
	return t.lines[at]
}

// extent is the part of the page that holds the body: tree.lines[first:end], all of them inside root.
type extent struct {
	root       *block
	first, end int
}

// widen takes in the other pieces of an article that pictures or adverts have cut up: prose that is set as the model is.
func (t *tree) widen(core *block, model, headline *line) extent {
	found := extent{core, core.first, core.end}
	for b := range core.upward() {
		wider := extent{b, found.first, found.end}
		for _, l := range t.lines[b.first:b.end] {
			isCandidate := !found.root.holds(l) && l.Font.Size == model.Font.Size && l.block.Tag == model.block.Tag && (headline == nil || l.index > headline.index)
			if isCandidate && l.worth() > 0 && (nestedAlike(l, model, b) || t.continuesColumn(l, model, b)) {
				wider.first, wider.end = min(wider.first, l.index), max(wider.end, l.index+1)
			}
		}
		if wider.first < found.first || wider.end > found.end {
			found = wider
		}
		if b.Tag == "article" && (headline == nil || b.holds(headline)) || b.isBody() && b.holds(headline) {
			break
		}
	}
	return found
}

// model returns a paragraph of the kind that holds most of the core's prose.
func (t *tree) model(core *block) *line {
	worth := map[string]float64{}
	best := t.lines[core.first]
	for _, l := range t.lines[core.first:core.end] {
		if l.partBelow(core) != unknown {
			continue
		}
		if worth[l.kind()] += l.worth(); worth[l.kind()] > worth[best.kind()] || l.kind() == best.kind() && l.length > best.length {
			best = l
		}
	}
	return best
}

// kind is the same for the lines that a page sets alike.
func (l *line) kind() string {
	return fmt.Sprint(l.block.label(), " in ", l.block.parent.label(), l.Font.Size)
}

func (b *block) label() string {
	switch {
	case b == nil:
		return ""
	case b.Tag == "p":
		return b.Tag
	}
	return b.Tag + " " + strings.Join(b.words, " ")
}

// nestedAlike reports whether two lines are reached from an ancestor through the same sorts of block.
func nestedAlike(l, model *line, ancestor *block) bool {
	a, b := l.block, model.block
	named := false
	for a != ancestor && b != ancestor {
		if a.Tag != b.Tag || a.part != b.part || a.Tag == "article" || a != l.block && !sameNames(a, b) {
			return false
		}
		named = named || a.Tag == "section" || len(a.words) > 0 && sameNames(a, b)
		a, b = a.parent, b.parent
	}
	return a == b && named || l.block.parent == ancestor && l.block.Tag == "p"
}

func sameNames(a, b *block) bool {
	shared := 0
	for _, word := range a.words {
		if slices.Contains(b.words, word) {
			shared++
		}
	}
	return shared*2 >= max(len(a.words), len(b.words))
}
