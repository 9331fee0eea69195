package article

import (
	"encoding/json"
	"html"
	"maps"
	"slices"
	"strings"

	"github.com/pilothouse-dev/pilothouse/internal/extract/prose"
	"github.com/pilothouse-dev/pilothouse/internal/lazy"
)

// item is one schema.org object, from JSON-LD or microdata.
type item map[string]any

// schema holds the items of one source.
type schema struct {
	source string
	// works are the items that describe the page: articles first, then the page as such.
	works []item
	byID  map[string]item
}

var (
	articleType = lazy.Regexp(`(?i)(Article|Posting|Report|Review|Recipe|HowTo|BlogPost)$`)
	pageType    = lazy.Regexp(`(?i)(WebPage|ItemPage|CreativeWork)$`)
)

// schemaOf reads the blocks of one source. Of several articles, the one whose headline is in the title comes first.
func schemaOf(source string, blocks []string, title string) schema {
	s := schema{source: source, byID: map[string]item{}}
	var articles, pages []item
	for _, block := range blocks {
		s.visit(decodeLeniently(block), true, func(found item) {
			if found.is(articleType().MatchString) {
				articles = append(articles, found)
			} else if found.is(pageType().MatchString) {
				pages = append(pages, found)
			}
		})
	}
	isThisPage := func(work item) bool { return prose.Overlap(work.text("headline", "name"), title) >= 0.6 }
	if slices.ContainsFunc(articles, isThisPage) || len(articles) > 2 {
		articles = slices.DeleteFunc(articles, func(work item) bool {
			return !isThisPage(work) && (work.text("headline", "name") != "" || len(articles) > 2)
		})
	}
	s.works = slices.Concat(articles, pages)
	return s
}

// visit indexes every item, and reports those that stand for the page rather than for something that it mentions.
func (s schema) visit(value any, top bool, report func(item)) {
	switch value := value.(type) {
	case []any:
		for _, member := range value {
			s.visit(member, top, report)
		}
	case map[string]any:
		if id, _ := value["@id"].(string); id != "" && value["name"] != nil {
			s.byID[id] = value
		}
		if top {
			report(value)
		}
		for _, key := range slices.Sorted(maps.Keys(value)) {
			s.visit(value[key], top && (key == "@graph" || key == "mainEntity" || key == "blogPost" || key == "mainEntityOfPage"), report)
		}
	}
}

func (i item) is(matches func(string) bool) bool {
	return slices.ContainsFunc(listOf(i["@type"]), func(name any) bool { return matches(textOf(name)) })
}

// text returns the first of the properties that has any.
func (i item) text(properties ...string) string {
	for _, property := range properties {
		for _, value := range listOf(i[property]) {
			if text := textOf(value); text != "" {
				return text
			}
		}
	}
	return ""
}

// names returns the names of the people or organisations in a property.
func (s schema) names(work item, property string) []string {
	var names []string
	for _, value := range listOf(work[property]) {
		name := textOf(value)
		if entity, ok := value.(map[string]any); ok {
			name = item(entity).text("name")
			if name == "" {
				name = strings.TrimSpace(item(entity).text("givenName") + " " + item(entity).text("familyName"))
			}
			if name == "" {
				name = s.byID[item(entity).text("@id")].text("name")
			}
		}
		names = append(names, name)
	}
	return names
}

func listOf(value any) []any {
	if list, ok := value.([]any); ok {
		return list
	}
	return []any{value}
}

func textOf(value any) string {
	if object, ok := value.(map[string]any); ok {
		value = object["@value"]
	}
	text, _ := value.(string)
	return plain(text)
}

var inlineTag = lazy.Regexp(`(?i)</?(p|a|b|i|em|strong|span|br|div)(\s[^<>]*)?/?>`)

// plain undoes the HTML that templates leave in metadata.
func plain(text string) string {
	return prose.Squeeze(inlineTag().ReplaceAllString(html.UnescapeString(text), ""))
}

// decodeLeniently returns the values of a JSON-LD block, mended if need be. What stays broken gives nothing.
func decodeLeniently(block string) []any {
	if value := any(nil); json.Unmarshal([]byte(block), &value) == nil {
		return []any{value}
	}
	var values []any
	for decoder := json.NewDecoder(strings.NewReader(mend(block))); ; {
		var value any
		if decoder.Decode(&value) != nil {
			return values
		}
		values = append(values, value)
	}
}

var (
	// jsonNoise matches a string, so that its content is passed over, or else what templates leave between values.
	jsonNoise     = lazy.Regexp(`(?s)"(?:[^"\\]|\\.)*"|/\*.*?\*/|//[^\n]*|<!\[CDATA\[|\]\]>|<!--|-->|;|,\s*[}\]]`)
	brokenInside  = lazy.Regexp(`(?s)\\["\\/bfnrtu]|\\|[\x00-\x1f]`)
	unescapedLine = lazy.Regexp(`(?m)^(\s*"[\w@]+"\s*:\s*")(.*".*)("\s*,?\s*)$`)
)

// mend removes comments, wrappers, trailing commas, bad escapes and raw line breaks, and escapes stray quotes.
func mend(block string) string {
	block = unescapedLine().ReplaceAllStringFunc(block, func(line string) string {
		m := unescapedLine().FindStringSubmatch(line)
		if strings.Contains(m[2], `":`) || strings.Contains(m[2], `\"`) {
			return line
		}
		return m[1] + strings.ReplaceAll(m[2], `"`, `\"`) + m[3]
	})
	return jsonNoise().ReplaceAllStringFunc(block, func(token string) string {
		switch token[0] {
		case '"':
			return brokenInside().ReplaceAllStringFunc(token, func(part string) string {
				if len(part) == 2 {
					return part
				}
				return strings.Repeat(" ", strings.Count(part, "\n"))
			})
		case ',':
			return token[len(token)-1:]
		}
		return ""
	})
}
