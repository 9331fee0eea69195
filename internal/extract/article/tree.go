package article

import (
	"iter"
	"strings"
	"unicode"

	"github.com/pilothouse-dev/pilothouse/internal/extract/prose"
	"github.com/pilothouse-dev/pilothouse/state"
)

// tree is a document's body with the measures that the judgement needs.
type tree struct {
	root *block
	// blocks and lines are in reading order.
	blocks []*block
	lines  []*line
	// address is the page's own, and canonical the one that it declares.
	address, canonical string
}

type block struct {
	*state.Node
	parent   *block
	children []*block
	// Its lines are tree.lines[first:end].
	first, end int
	// length and linked measure all its text, and the part of that in links.
	length, linked int
	pictures       int
	words          []string
	part           part
}

// line is one run of text, which is most often a paragraph.
type line struct {
	*state.Node
	block          *block
	index          int
	length, linked int
	// afterPicture is set when a picture stands in it or just before it.
	afterPicture bool
}

func treeOf(doc *state.Document) *tree {
	address, _, _ := strings.Cut(doc.URL, "#")
	b := builder{tree: tree{address: address, canonical: doc.Canonical}}
	b.root = b.add(&doc.Body, nil, false)
	return &b.tree
}

type builder struct {
	tree
	afterPicture bool
}

func (t *builder) add(node *state.Node, parent *block, inLink bool) *block {
	b := &block{Node: node, parent: parent, first: len(t.lines), words: nameWords(node.Names)}
	t.blocks = append(t.blocks, b)
	inLink = inLink || node.Href != ""
	for i := range node.Children {
		if child := &node.Children[i]; child.Tag == "" {
			t.addLine(child, b, inLink)
		} else {
			inner := t.add(child, b, inLink)
			b.children = append(b.children, inner)
			b.length, b.linked, b.pictures = b.length+inner.length, b.linked+inner.linked, b.pictures+inner.pictures
		}
	}
	b.end = len(t.lines)
	return b
}

func (t *builder) addLine(node *state.Node, b *block, inLink bool) {
	l := &line{Node: node, block: b, index: len(t.lines), length: prose.Length(strings.TrimSpace(node.Text))}
	for _, span := range node.Spans {
		if span.Tag == "img" || span.Tag == "video" {
			b.pictures++
			t.afterPicture = true
		}
		if span.Href != "" && !isAddress(span.Text) && !t.isOwnAnchor(span, b) {
			l.linked += prose.Length(span.Text)
		}
	}
	if strings.IndexFunc(node.Text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }) < 0 {
		return
	}
	if inLink || l.linked > l.length {
		l.linked = l.length
	}
	l.afterPicture, t.afterPicture = t.afterPicture, false
	t.lines = append(t.lines, l)
	b.length, b.linked = b.length+l.length, b.linked+l.linked
}

// isOwnAnchor recognises a heading that links to itself.
func (t *tree) isOwnAnchor(span state.Span, b *block) bool {
	return isHeadingTag(b.Tag) && strings.HasPrefix(span.Href, t.address+"#")
}

// isAddress recognises a link that spells out its target, which writers do and menus do not.
func isAddress(text string) bool {
	return !strings.Contains(text, " ") && (strings.HasPrefix(text, "http") || strings.HasPrefix(text, "www.") || strings.Contains(text, ".com/"))
}

func (b *block) holds(l *line) bool { return l != nil && b.first <= l.index && l.index < b.end }

// upward yields the block and its ancestors.
func (b *block) upward() iter.Seq[*block] {
	return func(yield func(*block) bool) {
		for at := b; at != nil; at = at.parent {
			if !yield(at) {
				return
			}
		}
	}
}

// within returns the nearest of the line's blocks that has one of the tags.
func (l *line) within(tags prose.Set) *block {
	for b := range l.block.upward() {
		if tags(b.Tag) {
			return b
		}
	}
	return nil
}

var isHeadingTag = prose.SetOf("h1 h2 h3 h4 h5 h6")

func (l *line) text() string { return strings.TrimSpace(l.Text) }

func (l *line) isHeading() bool { return l.within(isHeadingTag) != nil || l.block.Role == "heading" }

func (l *line) linkShare() float64 { return float64(l.linked) / float64(max(l.length, 1)) }

func (b *block) linkShare() float64 { return float64(b.linked) / float64(max(b.length, 1)) }

// worth is how much running prose the line holds. Labels, menus and headings have none.
func (l *line) worth() float64 {
	const label = 25
	plain := float64(l.length - l.linked - label)
	if plain <= 0 || l.isHeading() {
		return 0
	}
	if !prose.EndsSentence(l.Text) && (l.length < 200 || isCutShort(l.Text)) {
		plain /= 2
	}
	return plain * (1 - l.linkShare()/2)
}

func isCutShort(text string) bool {
	text = strings.TrimRight(text, "]) ")
	return strings.HasSuffix(text, "…") || strings.HasSuffix(text, "...")
}
