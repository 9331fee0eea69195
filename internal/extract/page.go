package extract

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/pilothouse-dev/pilothouse/internal/extract/link"
	"github.com/pilothouse-dev/pilothouse/internal/extract/prose"
	"github.com/pilothouse-dev/pilothouse/internal/lazy"
	"github.com/pilothouse-dev/pilothouse/state"
)

// Text returns a node's text, with a line for each run and each table row. A PDF's pages are numbered.
func Text(node *state.Node) string { return strings.Join(appendLines(nil, node), "\n") }

func appendLines(lines []string, node *state.Node) []string {
	switch {
	case node.Text != "":
		return append(lines, node.Text)
	case node.Page > 1:
		lines = append(lines, fmt.Sprintf("\n[page %d]", node.Page))
	case node.Tag == "tr" || node.Role == "row":
		if row, ok := rowText(node); ok {
			return append(lines, row)
		}
	}
	for i := range node.Children {
		lines = appendLines(lines, &node.Children[i])
	}
	return lines
}

// rowText reports false for a row that lays out whole parts of a page.
func rowText(row *state.Node) (string, bool) {
	const longestCell = 3
	cells := make([]string, len(row.Children))
	for i := range row.Children {
		runs := row.Children[i].Runs()
		if len(runs) > longestCell {
			return "", false
		}
		cells[i] = strings.Join(runs, " ")
	}
	text := strings.Join(cells, "\t")
	return text, strings.TrimSpace(text) != ""
}

// Link is a page that a document links to.
type Link struct {
	URL  string `json:"url"`
	Text string `json:"text"`
}

// Links returns the other pages that a document links to, in order. Each comes once, with the longest of its labels.
func Links(doc *state.Document) []Link {
	links := []Link{}
	places := map[string]int{}
	own, _ := link.Normalize(doc.URL)
	for anchor := range link.Anchors(&doc.Body) {
		if at, seen := places[anchor.URL]; seen {
			if len(anchor.Label) > len(links[at].Text) {
				links[at].Text = anchor.Label
			}
		} else if anchor.URL != own {
			places[anchor.URL], links = len(links), append(links, Link{anchor.URL, anchor.Label})
		}
	}
	return links
}

// Other tags hold such things as the session's CSRF token.
var descriptiveTag = lazy.Regexp(`^(description|keywords|news_keywords|author|title|date|generator|robots|(og|article):[a-z_]+|twitter:(title|description|site|creator)|(dc|dcterms)\..+|citation_(title|author|doi|journal_title|publication_date|pdf_url))$`)

func metadata(doc *state.Document) map[string]string {
	found := map[string]string{}
	add := func(name, content string) {
		if content = prose.Squeeze(content); content != "" {
			found[name] = cmp.Or(found[name], content)
		}
	}
	add("title", doc.Title)
	add("language", doc.Language)
	add("canonical", doc.Canonical)
	if doc.Pages > 0 {
		add("pages", strconv.Itoa(doc.Pages))
	}
	for _, tag := range doc.Meta {
		if descriptiveTag().MatchString(tag.Name) {
			add(tag.Name, tag.Content)
		}
	}
	return found
}
