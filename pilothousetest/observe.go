package pilothousetest

import (
	"slices"
	"strings"

	"github.com/PuerkitoBio/goquery"
	"golang.org/x/net/html"

	"github.com/pilothouse-dev/pilothouse/state"
)

func squeeze(text string) string { return strings.Join(strings.Fields(text), " ") }

func attribute(node *html.Node, name string) (string, bool) {
	at := slices.IndexFunc(node.Attr, func(a html.Attribute) bool { return a.Key == name })
	if at < 0 {
		return "", false
	}
	return node.Attr[at].Val, true
}

func hidden(node *html.Node) bool {
	if node.Type != html.ElementNode {
		return node.Type == html.CommentNode || node.Type == html.DoctypeNode
	}
	_, isHidden := attribute(node, "hidden")
	_, isOpen := attribute(node, "open")
	style, _ := attribute(node, "style")
	return isHidden || node.Data == "dialog" && !isOpen ||
		strings.Contains(strings.ReplaceAll(style, " ", ""), "display:none") ||
		slices.Contains([]string{"head", "script", "style", "template", "noscript"}, node.Data)
}

func shown(element *goquery.Selection) bool {
	node := element.Get(0)
	return !hidden(node) && !slices.ContainsFunc(slices.Collect(node.Ancestors()), hidden)
}

func inline(tag string) bool {
	return slices.Contains([]string{"a", "abbr", "b", "code", "em", "i", "label", "small", "span", "strong", "time"}, tag)
}

// reader turns elements into lines.
type reader struct {
	document *document
	traits   bool
	lines    []state.Line
	line     state.Line
	cell     bool // The next part starts a cell.
	run      strings.Builder
}

func (d *document) read(element *goquery.Selection, traits bool) []state.Line {
	r := reader{document: d, traits: traits}
	for _, node := range element.Nodes {
		r.walk(node)
	}
	r.endLine()
	return r.lines
}

func (d *document) text(element *goquery.Selection) string {
	var lines []string
	for _, line := range d.read(element, false) {
		if text := line.Text(); text != "" {
			lines = append(lines, text)
		}
	}
	return strings.Join(lines, "\n")
}

func (d *document) observe(view state.View) state.Page {
	page := state.Page{
		Tab: onlyTab, Document: d.id, URL: d.address.String(), Title: d.title(), Status: d.status,
		Lines: d.read(d.Selection, view.Traits),
	}
	for _, line := range page.Lines {
		if line.Kind == state.Heading {
			page.Headings = append(page.Headings, line.Text())
		}
	}
	for _, notice := range d.Find("[role=alert], [role=status]").EachIter() {
		if text := squeeze(d.text(notice)); text != "" && shown(notice) {
			page.Messages = append(page.Messages, state.Message{Text: text, Problem: notice.Is("[role=alert]")})
		}
	}
	return page
}

func (r *reader) walk(node *html.Node) {
	switch {
	case hidden(node):
	case node.Type == html.TextNode:
		r.run.WriteString(node.Data)
	case r.document.refOf[node] != "":
		r.endRun()
		r.add(state.Part{Control: r.document.control(r.document.byRef[r.document.refOf[node]], r.traits)})
	case node.Data == "label":
		// Its words are its control's name.
		for child := range node.Descendants() {
			if r.document.refOf[child] != "" {
				r.walk(child)
			}
		}
	case inline(node.Data):
		r.walkChildren(node)
	case r.line.Kind == state.Row && node.Data != "tr":
		r.endRun()
		r.cell = r.cell || node.Data == "td" || node.Data == "th"
		r.walkChildren(node)
		r.endRun()
	default:
		r.walkBlock(node)
	}
}

func (r *reader) walkBlock(node *html.Node) {
	r.endLine()
	role, _ := attribute(node, "role")
	switch tag := node.Data; {
	case role == "alert" || role == "status":
		r.line.Kind = state.Alert
	case len(tag) == 2 && tag[0] == 'h' && tag[1] >= '1' && tag[1] <= '6':
		r.line.Kind, r.line.Level = state.Heading, int(tag[1]-'0')
	case tag == "tr":
		r.line.Kind = state.Row
	case tag == "li":
		r.line.Kind = state.Item
	case tag == "dialog":
		r.lines = append(r.lines, state.Line{Kind: state.Region, Note: "dialog"})
	}
	r.walkChildren(node)
	r.endLine()
}

func (r *reader) walkChildren(node *html.Node) {
	for child := range node.ChildNodes() {
		r.walk(child)
	}
}

func (r *reader) add(part state.Part) {
	part.Cell, r.cell = r.cell, false
	r.line.Parts = append(r.line.Parts, part)
}

func (r *reader) endRun() {
	if text := squeeze(r.run.String()); text != "" {
		r.add(state.Part{Text: text})
	}
	r.run.Reset()
}

func (r *reader) endLine() {
	r.endRun()
	if len(r.line.Parts) > 0 {
		r.lines = append(r.lines, r.line)
	}
	r.line = state.Line{}
}
