// Package phrase finds phrases in the words of a page, in any script.
package phrase

import (
	"iter"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Words is a text in lower case, without its punctuation. In scripts that join words, each character is a word.
type Words []string

// Split returns the words of a text. An id such as "deleteRow" is two, and a brand such as "PayPal" is one.
func Split(text string) Words {
	var words Words
	var word []rune
	flush := func() {
		if len(word) > 0 {
			words, word = append(words, string(word)), word[:0]
		}
	}
	previous, isID := ' ', false
	for _, r := range norm.NFKC.String(text) {
		switch {
		case r > unicode.MaxASCII && unicode.Is(unicode.Cf, r):
			continue
		case standsAlone(r):
			flush()
			words = append(words, string(r))
		case unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r):
			if len(word) == 0 {
				isID = unicode.IsLower(r)
			} else if isID && unicode.IsUpper(r) && unicode.IsLower(previous) {
				flush()
			}
			word = append(word, unicode.ToLower(unicode.ToUpper(r))) // The round trip joins Turkish ı and i.
		default:
			flush()
		}
		previous = r
	}
	flush()
	return words
}

func standsAlone(r rune) bool {
	const firstThai, wastebasket = 0x0E00, '🗑'
	return r >= firstThai && (r == 'ー' || r == wastebasket || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai))
}

// Sentences yields each sentence or line of a text, with the mark that ends it.
func Sentences(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		start, afterStop := 0, false
		for i, r := range text {
			if r == '\n' || afterStop && (r == ' ' || r > unicode.MaxLatin1) {
				if !yield(strings.TrimSpace(text[start:i])) {
					return
				}
				start = i
			}
			afterStop = strings.ContainsRune(".!?…。！？؟।", r)
		}
		yield(strings.TrimSpace(text[start:]))
	}
}

// IsQuestion reports whether a sentence ends in a question mark.
func IsQuestion(sentence string) bool {
	return strings.TrimRight(sentence, "?？؟") != sentence
}

// Set holds phrases by their first word, longest first.
type Set map[string][]Words

// Parse reads lines of the form "name: a phrase, another". A name may come again, and "#" starts a comment.
func Parse(list string) map[string]Set {
	sets := map[string]Set{}
	for line := range strings.Lines(list) {
		name, phrases, isList := strings.Cut(line, ":")
		if !isList || strings.HasPrefix(name, "#") {
			continue
		}
		if sets[name] == nil {
			sets[name] = Set{}
		}
		for text := range strings.SplitSeq(phrases, ",") {
			for _, spelling := range spellings(text) {
				sets[name].add(Split(spelling))
			}
		}
	}
	return sets
}

// spellings expands each "(a|b)" of a phrase.
func spellings(text string) []string {
	before, rest, found := strings.Cut(text, "(")
	if !found {
		return []string{text}
	}
	choices, after, _ := strings.Cut(rest, ")")
	var all []string
	for choice := range strings.SplitSeq(choices, "|") {
		all = append(all, spellings(before+choice+after)...)
	}
	return all
}

func (s Set) add(words Words) {
	if len(words) > 0 {
		phrases := s[words[0]]
		at, _ := slices.BinarySearchFunc(phrases, words, func(a, b Words) int { return len(b) - len(a) })
		s[words[0]] = slices.Insert(phrases, at, words)
	}
}

// Include adds the phrases of another set.
func (s Set) Include(other Set) {
	for _, phrases := range other {
		for _, words := range phrases {
			s.add(words)
		}
	}
}

// Prefix returns the length of the longest phrase that the words start with, or 0.
func (s Set) Prefix(words Words) int {
	if len(words) == 0 {
		return 0
	}
	for _, p := range s[words[0]] {
		if len(p) <= len(words) && slices.Equal(p, words[:len(p)]) {
			return len(p)
		}
	}
	return 0
}

// Starts reports whether the words start with a phrase.
func (s Set) Starts(words Words) bool { return s.Prefix(words) > 0 }

// Is reports whether the words are one phrase and no more.
func (s Set) Is(words Words) bool { return len(words) > 0 && s.Prefix(words) == len(words) }

// Ends reports whether the words end with a phrase.
func (s Set) Ends(words Words) bool {
	for i := range words {
		if s.Is(words[i:]) {
			return true
		}
	}
	return false
}

// In reports whether a phrase stands anywhere in the words.
func (s Set) In(words Words) bool {
	for i := range words {
		if s.Starts(words[i:]) {
			return true
		}
	}
	return false
}

// Trim returns the words without the phrases that they start with.
func (s Set) Trim(words Words) Words {
	for s.Starts(words) {
		words = words[s.Prefix(words):]
	}
	return words
}

// Cut returns the runs of words between phrases.
func (s Set) Cut(words Words) []Words {
	var runs []Words
	start := 0
	for i := 0; i < len(words); {
		length := s.Prefix(words[i:])
		if length > 0 {
			runs, start = append(runs, words[start:i]), i+length
		}
		i += max(length, 1)
	}
	return append(runs, words[start:])
}

// Without returns the words that are part of no phrase.
func (s Set) Without(words Words) Words { return slices.Concat(s.Cut(words)...) }
