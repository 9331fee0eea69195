package extract_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/pilothouse-dev/pilothouse/internal/extract"
	"github.com/pilothouse-dev/pilothouse/state"
)

var everything = extract.Options{Text: true, Tables: true, Article: true, Evidence: true}

func anyNode(t *rapid.T, depth int) state.Node {
	pick := func(choices ...string) string { return rapid.SampledFrom(choices).Draw(t, "") }
	if depth == 0 || rapid.IntRange(0, 2).Draw(t, "") == 0 {
		text := pick(first, third, "By Ann One", "5 March 2024", "İ 港湾局によると、1204隻だった。", " ", "") + rapid.StringN(0, 8, -1).Draw(t, "")
		span := state.Span{Markup: state.Markup{Tag: pick("a", "img", "time"), Href: pick("", "https://a.example/x"), Names: pick("", "author")}, Text: pick("", text)}
		return state.Node{Text: text, Spans: []state.Span{span}[:rapid.IntRange(0, 1).Draw(t, "")]}
	}
	node := state.Node{
		Markup: state.Markup{Tag: pick("div", "p", "h1", "article", "table", "thead", "tr", "td", "th", "pre", "aside"), Names: pick("", "", "comments", "share"), Role: pick("", "", "", "grid", "row", "cell")},
		Cell:   state.Cell{Column: rapid.IntRange(-1, 3).Draw(t, ""), Columns: rapid.IntRange(-1, 3).Draw(t, ""), Rows: rapid.IntRange(-1, 3).Draw(t, "")},
	}
	for range rapid.IntRange(0, 4).Draw(t, "") {
		node.Children = append(node.Children, anyNode(t, depth-1))
	}
	return node
}

func TestAnyDocumentIsQuotedExactlyAndAlike(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		doc := state.Document{URL: "https://a.example/", Title: rapid.String().Draw(t, "title"), LinkedData: []string{rapid.StringMatching(`[{}\[\]",:\\a1 ]*`).Draw(t, "data")}}
		doc.Body = state.Node{Markup: state.Markup{Tag: rapid.SampledFrom([]string{"body", "tr"}).Draw(t, "")}, Children: []state.Node{anyNode(t, 5), anyNode(t, 5)}}
		content := extract.From(doc, everything)
		if asJSON(content) != asJSON(extract.From(doc, everything)) {
			t.Fatal("two readings differ")
		}
		paragraphs := map[int]string{}
		for _, passage := range content.Article.ParagraphEvidence {
			paragraphs[passage.Paragraph] = passage.Quote
			if !slices.ContainsFunc(doc.Body.Runs(), func(run string) bool { return strings.Contains(run, passage.Quote) }) {
				t.Fatalf("%q is not in the page", passage.Quote)
			}
		}
		for _, claim := range content.Article.Claims {
			if !strings.Contains(paragraphs[claim.Paragraph], claim.Text) {
				t.Fatalf("%q is not in its paragraph", claim.Text)
			}
		}
	})
}

func BenchmarkTenTimesThePage(b *testing.B) {
	block := func(tag string, children ...state.Node) state.Node {
		return state.Node{Markup: state.Markup{Tag: tag}, Children: children}
	}
	cell := block("td", state.Node{Text: second})
	for _, count := range []int{1000, 10_000} {
		for name, body := range map[string]state.Node{
			"paragraphs":    block("div", slices.Repeat([]state.Node{block("p", state.Node{Text: first})}, count)...),
			"rows":          block("table", slices.Repeat([]state.Node{block("tr", cell, cell)}, count)...),
			"one paragraph": block("p", state.Node{Text: strings.Repeat(first+" Go on! and on ", count)}),
		} {
			b.Run(fmt.Sprint(name, "/", count), func(b *testing.B) {
				for b.Loop() {
					extract.From(state.Document{Body: block("body", body)}, everything)
				}
			})
		}
	}
}
