package article

import (
	"iter"
	"strings"

	"github.com/pilothouse-dev/pilothouse/internal/extract/prose"
	"github.com/pilothouse-dev/pilothouse/state"
)

// The places that a field can come from.
const (
	fromLinkedData = "json-ld"
	fromMicrodata  = "microdata"
	fromMeta       = "meta"
	fromTitle      = "title"
	fromPage       = "page"
)

// Source says where a field came from.
type Source struct {
	// Source is "json-ld", "microdata", "meta", "title" (the document's) or "page" (its rendered text).
	Source string `json:"source"`
	// Name is the property, the meta tag or the element.
	Name string `json:"name,omitempty"`
	// Quote and URL show and open the place, when it is in the rendered text.
	Quote string `json:"quote,omitempty"`
	URL   string `json:"url,omitempty"`
	line  *line
}

// field is a value with its origin. The zero field is one that the page does not state.
type field struct {
	value string
	Source
}

func fieldAt(l *line, value string) field {
	return field{value, Source{Source: fromPage, Name: l.block.Tag, Quote: l.text(), line: l}}
}

// declarations is what a page says of itself outside its text.
type declarations struct {
	*state.Document
	schemas []schema
	sites   []string
}

func declarationsOf(doc *state.Document) declarations {
	d := declarations{Document: doc}
	title := doc.Title + " " + first(d.meta("og:title")).value
	d.schemas = []schema{schemaOf(fromLinkedData, doc.LinkedData, title), schemaOf(fromMicrodata, doc.Microdata, title)}
	d.sites = d.siteNames()
	return d
}

// meta returns the tags of those names, in the order of the names.
func (d declarations) meta(names ...string) []field {
	var fields []field
	for _, name := range names {
		for _, tag := range d.Meta {
			if tag.Name == name && plain(tag.Content) != "" {
				fields = append(fields, field{plain(tag.Content), Source{Source: fromMeta, Name: name}})
			}
		}
	}
	return fields
}

func (d declarations) works() iter.Seq2[schema, item] {
	return func(yield func(schema, item) bool) {
		for _, s := range d.schemas {
			for _, work := range s.works {
				if !yield(s, work) {
					return
				}
			}
		}
	}
}

// property returns a schema.org property of each item that describes the page.
func (d declarations) property(name string) []field {
	var fields []field
	for s, work := range d.works() {
		if text := work.text(name); text != "" {
			fields = append(fields, field{text, Source{Source: s.source, Name: name}})
		}
	}
	return fields
}

// declaredBody returns the text of a page that shows none, as lines of no place, and where it is declared.
func (d declarations) declaredBody() ([]*line, Source) {
	for s, work := range d.works() {
		text, _ := work["articleBody"].(string)
		body := state.Node{}
		for paragraph := range strings.Lines(strings.ReplaceAll(text, "</p>", "\n")) {
			body.Children = append(body.Children, state.Node{Text: plain(paragraph)})
		}
		if lines := treeOf(&state.Document{Body: body}).lines; len(lines) > 0 {
			return lines, Source{Source: s.source, Name: "articleBody"}
		}
	}
	return nil, Source{}
}

// siteNames returns what the site and its publisher are called.
func (d declarations) siteNames() []string {
	var names []string
	for _, tag := range d.meta("og:site_name", "application-name") {
		// Some sites name each page's shortcut after its headline.
		if len(prose.Words(tag.value)) <= 6 {
			names = append(names, tag.value)
		}
	}
	for s, work := range d.works() {
		names = append(names, s.names(work, "publisher")...)
	}
	return names
}

func first(fields ...[]field) field {
	for _, list := range fields {
		for _, f := range list {
			if f.value != "" {
				return f
			}
		}
	}
	return field{}
}
