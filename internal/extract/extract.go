// Package extract turns a captured document into what a task asked to read: its text, links and metadata, its
// tables, or its article. No model is involved, so the same page gives the same result.
package extract

import (
	"slices"

	"github.com/pilothouse-dev/pilothouse/internal/extract/article"
	"github.com/pilothouse-dev/pilothouse/internal/extract/budget"
	"github.com/pilothouse-dev/pilothouse/internal/extract/table"
	"github.com/pilothouse-dev/pilothouse/state"
)

// Options say what to extract. The zero value asks for nothing.
type Options struct {
	// Text asks for the text, the links and the metadata.
	Text    bool
	Tables  bool
	Article bool
	// Evidence adds to the article where its fields and claims came from.
	Evidence bool
}

// Content is what was extracted. What was not asked for is nil.
type Content struct {
	Article  *article.Article  `json:"article,omitzero"`
	Tables   []table.Table     `json:"tables,omitzero"`
	Text     *string           `json:"text,omitzero"`
	Links    []Link            `json:"links,omitzero"`
	Metadata map[string]string `json:"metadata,omitzero"`
	// Gaps says what the document holds and the content lacks, such as the scanned pages of a PDF.
	Gaps []string `json:"gaps,omitempty"`
}

// From extracts what the options ask for.
func From(doc state.Document, options Options) Content {
	content := Content{Gaps: doc.Gaps}
	if options.Text {
		content.Text, content.Links, content.Metadata = new(Text(&doc.Body)), Links(&doc), metadata(&doc)
	}
	if options.Tables {
		content.Tables = table.All(&doc.Body)
	}
	if options.Article {
		content.Article = new(article.From(&doc, article.Options{Evidence: options.Evidence}))
	}
	return content
}

// Cuts returns the ways to shrink a Content that stands at a path of a reply, least useful first.
func Cuts(path string) []budget.Cut {
	article := ArticleCuts(path + ".article")
	return slices.Concat(
		[]budget.Cut{budget.Shorten(path+".links", 100), budget.Shorten(path+".text", 4000)},
		article[:gentleArticleCuts],
		[]budget.Cut{budget.Shorten(path+".tables.*.rows", 10), budget.Drop(path + ".metadata"), budget.Shorten(path+".links", 0), budget.Shorten(path+".text", 0)},
		article[gentleArticleCuts:],
		[]budget.Cut{budget.Shorten(path+".tables.*.rows", 1), budget.Shorten(path+".tables", 0)},
	)
}

// gentleArticleCuts counts the first of ArticleCuts, which leave some of every part.
const gentleArticleCuts = 3

// ArticleCuts is Cuts for an article.
func ArticleCuts(path string) []budget.Cut {
	return []budget.Cut{
		budget.Shorten(path+".claims", 10),
		budget.Shorten(path+".paragraphEvidence", 10),
		budget.Shorten(path+".body", 4000),
		budget.Shorten(path+".paragraphEvidence", 0),
		budget.Drop(path + ".evidence"),
		budget.Shorten(path+".claims", 3),
		budget.Shorten(path+".body", 0),
		budget.Shorten(path+".claims", 0),
		budget.Drop(path + ".description"),
	}
}
