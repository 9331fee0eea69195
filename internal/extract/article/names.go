package article

import (
	"slices"
	"strings"
	"unicode"

	"github.com/pilothouse-dev/pilothouse/internal/extract/prose"
)

// nameWords splits ids and classes, such as "postMeta post__share-bar2", into lower-case words.
func nameWords(names string) []string {
	var words []string
	for name := range strings.FieldsSeq(names) {
		if describesContent(name) {
			continue
		}
		for part := range strings.FieldsFuncSeq(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
			words = append(words, camelWords(strings.TrimRight(part, "0123456789"))...)
		}
	}
	return words
}

// camelWords splits at capitals. It leaves a generated name whole, since "kAdXq" is no advert.
func camelWords(name string) []string {
	var words []string
	start := 0
	for i := 1; i <= len(name); i++ {
		if i == len(name) || unicode.IsUpper(rune(name[i])) && unicode.IsLower(rune(name[i-1])) {
			words, start = append(words, strings.ToLower(name[start:i])), i
		}
	}
	if len(words) > 1 && (len(name) < 3*len(words) || slices.ContainsFunc(words, func(word string) bool { return len(word) == 1 }) && len(name) < 8) {
		return []string{name}
	}
	return words
}

var isQualifier = prose.SetOf("tag category author has with no is format topic")

// describesContent recognises classes such as "tag-social-media", "has-sidebar" and "print:hidden", which do not say
// what an element is.
func describesContent(name string) bool {
	prefix, rest, ok := strings.Cut(name, "-")
	if ok && isQualifier(prefix) && (prefix != "author" || strings.Contains(rest, "-")) {
		return true
	}
	return strings.Contains(name, "-with-") || strings.Contains(name, "-has-") || strings.Contains(name, ":")
}
