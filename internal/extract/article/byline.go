//nolint:misspell // Bylines come in many languages.
package article

import (
	"slices"
	"strings"
	"unicode"

	"github.com/pilothouse-dev/pilothouse/internal/extract/prose"
	"github.com/pilothouse-dev/pilothouse/internal/lazy"
	"github.com/pilothouse-dev/pilothouse/state"
)

var (
	isAuthorWord = prose.SetOf("author authors byline autor auteur writer reporter creator")
	byPrefix     = lazy.Regexp(`(?i)^(?:(?:written|posted|story|words|reported|published|escrito|publicado)\s+)?(?:by|por|von|par|door|av|oleh|di|author|autor|auteur|penulis|автор|作者|记者|文)(?:\s*[:：/]\s*|\s+)`)
	byWithin     = lazy.Regexp(`(?:\d|[|·•—–-]|[AaPp][Mm]),?\s+(?:[Bb]y|[Pp]or|[Vv]on):?\s+(\pL.*)`)
	afterName    = lazy.Regexp(`(?i)\s*(?:[|·•/@]|\((?:[^A-Z]|\pL{3})|\s[-–—]\s|,?\s(?:on|in|at|for|am|em|le|updated|published|posted|last|follow)\s|,?\s*\b(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day\b|\pL{3,9}\.? \d\d?\b)|,?\s*\d).*`)
	jobTitle     = lazy.Regexp(`(?i),[^,]*\b(?:writer|reporter|editor|correspondent|contributor|columnist|staff)s?\b.*|\s+(?:(?:senior|staff|chief|associate|contributing|special|managing)\s+)+(?:writer|reporter|editor|correspondent|contributor|columnist)s?$`)
	fullStop     = lazy.Regexp(`(\p{Ll}{3})\.$`)
	nameJoint    = lazy.Regexp(`,? (?:and|und|et|y|e|&) |, `)
	isNamePart   = prose.SetOf("and und et y e de da del der van von la le bin al staff wire services reports")
	isNobody     = prose.SetOf("unknown null none undefined author by anonymous")
)

// cleanName returns the name in a byline, or "" when it holds none.
func cleanName(text string) string {
	text = byPrefix().ReplaceAllString(prose.Squeeze(text), "")
	if strings.Contains(text, "://") || strings.HasPrefix(text, "/") || strings.HasPrefix(text, "www.") {
		return ""
	}
	text, _, _ = strings.Cut(text, " | ")
	if name := jobTitle().ReplaceAllString(text, ""); strings.Contains(name, " ") {
		text = name
	}
	text = strings.Trim(strings.ReplaceAll(text, " ,", ","), " ,;:|-–—")
	if len(strings.Fields(text)) > 16 || !strings.ContainsFunc(text, unicode.IsLetter) || isNobody(strings.ToLower(text)) {
		return ""
	}
	return text
}

// nameInText is stricter than cleanName, since rendered text runs on into dates and job titles.
func nameInText(text string) string {
	name := cleanName(afterName().ReplaceAllString(byPrefix().ReplaceAllString(prose.Squeeze(text), ""), ""))
	words := strings.Fields(name)
	lower := 0
	for _, word := range words {
		if unicode.IsLower([]rune(word)[0]) && !isNamePart(word) {
			lower++
		}
	}
	if len(words) > 1 && lower*2 >= len(words) || prose.Length(name) > 100 {
		return ""
	}
	for len(words) > 2 && unicode.IsLower([]rune(words[len(words)-1])[0]) && !isNamePart(words[len(words)-1]) {
		words = words[:len(words)-1]
	}
	return fullStop().ReplaceAllString(strings.Join(words, " "), "$1")
}

func joinNames(names []string) string {
	var distinct []string
	for _, name := range names {
		if name = cleanName(name); name != "" && !slices.Contains(distinct, name) {
			distinct = append(distinct, name)
		}
	}
	return strings.Join(distinct, ", ")
}

// author prefers a person to the site, which templates name as the author of everything.
func author(d declarations, masthead []*line) field {
	var candidates []field
	for s, work := range d.works() {
		candidates = append(candidates, field{joinNames(s.names(work, "author")), Source{Source: s.source, Name: "author"}})
	}
	var declared []field
	for name := range strings.FieldsSeq("citation_author author article:author parsely-author sailthru.author dc.creator dcterms.creator byl og:article:author") {
		var names []string
		for _, tag := range d.meta(name) {
			names = append(names, tag.value)
		}
		declared = append(declared, field{joinNames(names), Source{Source: fromMeta, Name: name}})
	}
	shown := byline(masthead)
	agrees := func(f field) bool { return prose.Overlap(f.value, shown.Quote) > 0.5 }
	candidates = slices.Concat(candidates, slices.DeleteFunc(slices.Clone(declared), func(f field) bool { return !agrees(f) }), []field{shown}, declared)
	if overrules(shown, first(candidates)) {
		candidates = []field{shown}
	}
	found := first(slices.DeleteFunc(slices.Clone(candidates), func(f field) bool { return d.isSite(f.value) }), candidates)
	if name, outlet, ok := strings.Cut(found.value, ", "); ok && slices.ContainsFunc(d.sites, func(site string) bool { return prose.Overlap(site, outlet) == 1 }) {
		found.value = name
	}
	return found
}

// overrules reports whether a plain "By …" line tells more than the declared author, which is often only the first
// of several, or the account that posted the piece.
func overrules(shown, declared field) bool {
	if shown.line == nil || !byPrefix().MatchString(shown.Quote) || shown.line.isHeading() {
		return false
	}
	names := nameJoint().Split(shown.value, -1)
	if slices.ContainsFunc(names, func(name string) bool { return !strings.Contains(name, " ") || strings.Count(name, " ") > 3 }) {
		return false
	}
	// After a single comma there may be an outlet.
	namesSeveral := len(names) > 2 || len(names) == 2 && !strings.Contains(shown.value, ",")
	return prose.Overlap(declared.value, shown.Quote) < 0.5 || namesSeveral && len(nameJoint().Split(declared.value, -1)) < len(names)
}

func byline(masthead []*line) field {
	for i, l := range masthead {
		name := nameOnLine(l)
		if name == "" && i > 0 && masthead[i-1].index == l.index-1 && byPrefix().FindString(masthead[i-1].Text+" ") == masthead[i-1].Text+" " {
			name = nameInText(l.Text)
		}
		if name != "" {
			return fieldAt(l, name)
		}
	}
	return field{}
}

func nameOnLine(l *line) string {
	if byPrefix().MatchString(l.Text) && l.length < 150 {
		if name := nameInText(l.Text); name != "" {
			return name
		}
	}
	var names []string
	for _, span := range l.Spans {
		if namesAuthor(span.Markup) && !slices.ContainsFunc(names, func(name string) bool { return strings.Contains(span.Text, name) }) {
			if name := nameInText(span.Text); name != "" {
				names = append(names, name)
			}
		}
	}
	if len(names) > 0 {
		return joinNames(names)
	}
	if m := byWithin().FindStringSubmatch(l.Text); m != nil && l.length < 150 && !prose.EndsSentence(l.Text) {
		return nameInText(m[1])
	}
	if namesAuthor(l.block.Markup) || l.block.parent != nil && l.block.parent.end-l.block.parent.first <= 3 && namesAuthor(l.block.parent.Markup) {
		return nameInText(l.Text)
	}
	return ""
}

var authorPath = lazy.Regexp(`/(author|authors|autor|by|staff|people|profile|writers?|contributors?)/[^/]`)

func namesAuthor(m state.Markup) bool {
	return slices.ContainsFunc(nameWords(m.Names), isAuthorWord) || authorPath().MatchString(m.Href)
}
