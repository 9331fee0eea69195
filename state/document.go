package state

import "iter"

// Document is a tab's content as it is rendered, captured for reading rather than for acting on.
type Document struct {
	URL   string `json:"url"`
	Title string `json:"title,omitempty"`
	// Pages counts the pages of a PDF. It is 0 for a web page.
	Pages    int    `json:"pages,omitempty"`
	Language string `json:"language,omitempty"`
	// Canonical is the absolute address in <link rel=canonical>.
	Canonical string `json:"canonical,omitempty"`
	Meta      []Meta `json:"meta,omitempty"`
	// LinkedData holds each JSON-LD block as the page wrote it, valid or not.
	LinkedData []string `json:"linkedData,omitempty"`
	// Microdata holds each top-level microdata item, as JSON in the shape of JSON-LD.
	Microdata []string `json:"microdata,omitempty"`
	Body      Node     `json:"body"`
	// Gaps says, in the product's own words, what the document holds and Body lacks.
	Gaps []string `json:"gaps,omitempty"`
}

// Meta is one <meta> tag, or one entry of a PDF's information dictionary. Its name is in lower case.
type Meta struct {
	Name    string `json:"name"`
	Content string `json:"content"`
}

// Markup is what an element says about itself.
type Markup struct {
	Tag  string `json:"tag,omitempty"`
	Role string `json:"role,omitempty"`
	// Names joins its id, class, itemprop, rel and test id.
	Names string `json:"names,omitempty"`
	// Href is a link's absolute target.
	Href string `json:"href,omitempty"`
	// Value is a machine-readable date, a picture's alternative text or a field's value.
	Value string `json:"value,omitempty"`
}

// Node is a block element with its children or, when it has no Tag, a run of text between two breaks.
// What a person cannot see is left out.
type Node struct {
	Markup
	Box Box `json:"box,omitzero"`
	// Pinned is set on a block that stays in place when the page scrolls.
	Pinned bool `json:"pinned,omitempty"`
	// Page is set, from 1, on the block that holds one page of a PDF.
	Page int `json:"page,omitempty"`
	// Cell is set on the cells of tables and ARIA grids that do not simply fill the next column.
	Cell Cell `json:"cell,omitzero"`
	// RowCount is the number of rows that a grid says it has, drawn or not.
	RowCount int    `json:"rowCount,omitempty"`
	Children []Node `json:"children,omitempty"`

	Text string `json:"text,omitempty"`
	// Font is that of most of Text.
	Font Font `json:"font,omitzero"`
	// Spans are the links, pictures, fields and named inline elements of the run.
	Spans []Span `json:"spans,omitempty"`
}

// Span is an inline element with its part of a run's text.
type Span struct {
	Markup
	Text string `json:"text,omitempty"`
}

// Box is a place on the page, in CSS pixels from its top left corner.
type Box struct {
	X      int `json:"x,omitempty"`
	Y      int `json:"y,omitempty"`
	Width  int `json:"w,omitempty"`
	Height int `json:"h,omitempty"`
}

// Font is how text is set. Size is in CSS pixels.
type Font struct {
	Size   float64 `json:"size,omitempty"`
	Bold   bool    `json:"bold,omitempty"`
	Italic bool    `json:"italic,omitempty"`
}

// Cell places a cell in its table. A zero span means 1, and a zero Column (which counts from 1) the next free one.
type Cell struct {
	Column  int `json:"column,omitempty"`
	Columns int `json:"columns,omitempty"`
	Rows    int `json:"rows,omitempty"`
}

// All yields the node and everything in it, in reading order.
func (n *Node) All() iter.Seq[*Node] {
	return func(yield func(*Node) bool) { n.walk(yield) }
}

func (n *Node) walk(yield func(*Node) bool) bool {
	if !yield(n) {
		return false
	}
	for i := range n.Children {
		if !n.Children[i].walk(yield) {
			return false
		}
	}
	return true
}

// Runs returns the text of each run in the node, in reading order.
func (n *Node) Runs() []string {
	var runs []string
	for node := range n.All() {
		if node.Text != "" {
			runs = append(runs, node.Text)
		}
	}
	return runs
}
