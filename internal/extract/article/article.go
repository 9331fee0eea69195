// Package article finds the article on a rendered page: its fields, its text, and the claims that it makes.
package article

import (
	"strings"

	"github.com/pilothouse-dev/pilothouse/state"
)

// Article is what a page's article says. A field that the page does not state is nil.
type Article struct {
	Fields
	// Body has an empty line between paragraphs. It is empty when the page holds no article.
	Body string `json:"body"`
	// Claims are best first.
	Claims []Claim `json:"claims"`
	// ParagraphEvidence holds the paragraph of each claim, in the order of the claims.
	ParagraphEvidence []Passage `json:"paragraphEvidence,omitempty"`
	// Evidence says where each field that is not nil came from.
	Evidence map[string]Source `json:"evidence,omitempty"`
}

// Fields say which article it is.
type Fields struct {
	Title  *string `json:"title"`
	Author *string `json:"author"`
	// PublishedAt is ISO 8601: a date, with the time and the zone when the page declares them.
	PublishedAt *string `json:"publishedAt"`
	Description *string `json:"description"`
}

// Passage is a paragraph exactly as the page has it, with a link that opens there.
type Passage struct {
	// Paragraph counts the body's paragraphs from 0.
	Paragraph int    `json:"paragraph"`
	Quote     string `json:"quote"`
	URL       string `json:"url"`
}

// Options vary what From returns.
type Options struct {
	// Evidence adds ParagraphEvidence, Evidence and each claim's URL.
	Evidence bool
	// Topic favours the claims that speak of it.
	Topic string
}

// reading is what was found on a page, with its places.
type reading struct {
	title, author, published, description field
	body                                  []*line
	bodySource                            Source
}

func read(t *tree, d declarations) reading {
	r := reading{description: first(d.meta("og:description", "description", "twitter:description"), d.property("description"))}
	var masthead []*line
	if t.root.isPDF() {
		headline := t.pagedHeadline()
		r.body, r.title, masthead = t.pagedBody(headline), pagedTitle(d, headline), t.pagedMasthead(headline)
	} else {
		d.sites = append(d.sites, t.siteInTitle(d.Title)...)
		headline := t.headline(d)
		r.body = t.body(headline, r.description.value)
		r.title, masthead = title(d, headline, r.body), t.masthead(headline, r.body)
	}
	r.author, r.published = author(d, masthead), published(d, masthead)
	if len(r.body) > 0 {
		r.bodySource = Source{Source: fromPage, Name: r.body[0].container().Tag, line: r.body[0]}
	} else {
		r.body, r.bodySource = d.declaredBody()
	}
	return r
}

// From reads a document's article. The same document always gives the same result.
func From(doc *state.Document, options Options) Article {
	t := treeOf(doc)
	r := read(t, declarationsOf(doc))
	paragraphs := paragraphsOf(r.body)
	texts := make([]string, len(paragraphs))
	for i, p := range paragraphs {
		texts[i] = p.text()
	}
	a := Article{
		Fields: Fields{r.title.orNil(), r.author.orNil(), r.published.orNil(), r.description.orNil()},
		Body:   strings.Join(texts, "\n\n"),
		Claims: claimsOf(paragraphs, r.title.value, options.Topic),
	}
	if options.Evidence {
		a.addEvidence(r, paragraphs, locatorOf(t, doc.URL))
	}
	return a
}

func (f field) orNil() *string {
	if f.value == "" {
		return nil
	}
	return &f.value
}

func (a *Article) addEvidence(r reading, paragraphs []paragraph, places *locator) {
	quoted := map[int]bool{}
	for i, claim := range a.Claims {
		l := paragraphs[claim.Paragraph].lines[0]
		a.Claims[i].URL = places.link(l, claim.Text)
		if !quoted[claim.Paragraph] {
			quoted[claim.Paragraph] = true
			a.ParagraphEvidence = append(a.ParagraphEvidence, Passage{claim.Paragraph, l.text(), places.link(l, l.Text)})
		}
	}
	fields := map[string]field{"title": r.title, "author": r.author, "publishedAt": r.published, "description": r.description, "body": {a.Body, r.bodySource}}
	a.Evidence = map[string]Source{}
	for name, f := range fields {
		if f.line != nil {
			f.URL, f.line = places.link(f.line, f.line.Text), nil
		}
		if f.value != "" {
			a.Evidence[name] = f.Source
		}
	}
}
