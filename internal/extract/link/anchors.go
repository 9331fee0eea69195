package link

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/pilothouse-dev/pilothouse/internal/extract/prose"
	"github.com/pilothouse-dev/pilothouse/state"
)

// Anchor is one link where it stands.
type Anchor struct {
	// URL is normalised.
	URL string
	// Label is its text, the title of the card that it wraps, or else what its picture stands for.
	Label string
	// Names are its id, class and rel.
	Names string
	// Blocks are those around it, outermost first. They are valid until the next anchor.
	Blocks []*state.Node
}

// Anchors yields the http(s) links in a node, in reading order.
func Anchors(root *state.Node) iter.Seq[Anchor] {
	return func(yield func(Anchor) bool) { walk(root, nil, yield) }
}

func walk(node *state.Node, blocks []*state.Node, yield func(Anchor) bool) bool {
	if node.Tag != "" {
		blocks = append(blocks, node)
	}
	if address, ok := Normalize(node.Href); ok && !yield(Anchor{address, labelOf(node), node.Names, blocks}) {
		return false
	}
	for i, span := range node.Spans {
		// An element's span follows those of what is in it.
		if address, ok := Normalize(span.Href); ok && !yield(Anchor{address, prose.Squeeze(cmp.Or(span.Text, picture(node.Spans[max(i-1, 0):i]))), span.Names, blocks}) {
			return false
		}
	}
	for i := range node.Children {
		if !walk(&node.Children[i], blocks, yield) {
			return false
		}
	}
	return true
}

func labelOf(card *state.Node) string {
	label := ""
	for node := range card.All() {
		if len(node.Tag) == 2 && node.Tag[0] == 'h' && len(node.Children) > 0 {
			return prose.Squeeze(strings.Join(node.Runs(), " "))
		}
		label = slices.MaxFunc([]string{label, node.Text, picture(node.Spans)}, func(a, b string) int { return len(a) - len(b) })
	}
	return prose.Squeeze(label)
}

func picture(spans []state.Span) string {
	if at := slices.IndexFunc(spans, func(span state.Span) bool { return span.Tag == "img" }); at >= 0 {
		return spans[at].Value
	}
	return ""
}
