package pilothousetest

import (
	"context"
	"strconv"
	"strings"

	"github.com/PuerkitoBio/goquery"
	"golang.org/x/net/html"

	"github.com/pilothouse-dev/pilothouse/state"
)

// Read captures the page, without boxes, fonts or microdata. It does not read PDFs.
func (b *Browser) Read(ctx context.Context) (state.Document, error) {
	d := b.document
	doc := state.Document{URL: d.address.String(), Title: d.title(), Language: d.Find("html").AttrOr("lang", ""), Body: d.block(d.Find("body, frameset").Get(0))}
	if canonical, ok := d.Find("link[rel=canonical]").Attr("href"); ok {
		doc.Canonical = d.resolve(canonical).String()
	}
	for _, meta := range d.Find("meta[content]").EachIter() {
		doc.Meta = append(doc.Meta, state.Meta{Name: strings.ToLower(meta.AttrOr("property", meta.AttrOr("name", ""))), Content: meta.AttrOr("content", "")})
	}
	doc.LinkedData = d.Find(`script[type="application/ld+json"]`).Map(func(_ int, script *goquery.Selection) string { return script.Text() })
	return doc, ctx.Err()
}

func (d *document) markup(element *html.Node) state.Markup {
	get := func(name string) string {
		value, _ := attribute(element, name)
		return value
	}
	m := state.Markup{Tag: element.Data, Role: get("role"), Value: get("datetime") + get("alt")}
	m.Names = squeeze(strings.Join([]string{get("id"), get("class"), get("itemprop"), get("rel")}, " "))
	if href, ok := attribute(element, "href"); ok {
		m.Href = d.resolve(href).String()
	}
	return m
}

func (d *document) block(element *html.Node) state.Node {
	span := func(name string) int {
		value, _ := attribute(element, name)
		n, _ := strconv.Atoi(value) // Absent or malformed, it is 0.
		return n
	}
	c := capture{document: d, block: state.Node{Markup: d.markup(element), Cell: state.Cell{Columns: span("colspan"), Rows: span("rowspan")}}}
	c.addChildren(element)
	c.endRun()
	return c.block
}

// capture collects the children of one block.
type capture struct {
	document *document
	block    state.Node
	run      state.Node
}

func (c *capture) addChildren(element *html.Node) {
	for child := range element.ChildNodes() {
		switch {
		case hidden(child):
		case child.Type == html.TextNode:
			c.run.Text += child.Data
		case staysInLine(child):
			from := len(c.run.Text)
			c.addChildren(child)
			c.run.Spans = append(c.run.Spans, state.Span{Markup: c.document.markup(child), Text: squeeze(c.run.Text[from:])})
		default:
			c.endRun()
			c.block.Children = append(c.block.Children, c.document.block(child))
		}
	}
}

func staysInLine(element *html.Node) bool {
	isBlock := func(n *html.Node) bool { return n.Type == html.ElementNode && !inline(n.Data) && n.Data != "img" }
	for inner := range element.Descendants() {
		if isBlock(inner) {
			return false
		}
	}
	return !isBlock(element)
}

func (c *capture) endRun() {
	if c.run.Text = squeeze(c.run.Text); c.run.Text != "" || len(c.run.Spans) > 0 {
		c.block.Children = append(c.block.Children, c.run)
	}
	c.run = state.Node{}
}
