package article

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pilothouse-dev/pilothouse/internal/extract/prose"
	"github.com/pilothouse-dev/pilothouse/internal/lazy"
)

const publicationTags = `article:published_time og:article:published_time og:published_time article:published article.published
	datepublished citation_publication_date citation_date parsely-pub-date sailthru.date pubdate publishdate publish-date
	publish_date published_time published_at publication_date originalpublicationdate og:pubdate dc.date.issued dcterms.issued
	dcterms.created dc.date.created dc.date dcterms.date date`

var (
	endsInTime = lazy.Regexp(`(?i)\d ?[ap]\.m\.$`)
	// isQuoted matches the line that says who said something and when.
	isQuoted = lazy.Regexp(`^\s*[—"“]`)
	revised  = lazy.Regexp(`(?i)updated?|modified|edited|aktualisiert|actualizado|atualizado|mis à jour|aggiornato|обновлено|更新|수정`)
)

// published returns the date of publication. A date of revision is not one.
func published(d declarations, masthead []*line) field {
	for _, f := range slices.Concat(d.property("datePublished"), d.meta(strings.Fields(publicationTags)...), d.property("dateCreated")) {
		if f.value = parseDate(f.value, d.Language); f.value != "" {
			return f
		}
	}
	for _, l := range masthead {
		if date := dateOnLine(l, d.Language); date != "" {
			return fieldAt(l, date)
		}
	}
	return field{}
}

func dateOnLine(l *line, language string) string {
	text := l.Text
	if at := revised().FindStringIndex(text); at != nil {
		text = text[:at[0]]
	}
	if text == "" || l.length > 60 && prose.EndsSentence(l.Text) && !endsInTime().MatchString(l.Text) || isQuoted().MatchString(l.Text) {
		return ""
	}
	for _, span := range l.Spans {
		if (span.Tag == "time" || span.Tag == "abbr") && strings.Contains(text, span.Text) {
			if date := parseDate(span.Value, language); date != "" {
				return date
			}
		}
	}
	return cmp.Or(parseDate(l.block.Value, language), parseDate(text, language))
}
