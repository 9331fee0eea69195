// Package prose measures and splits text in any script.
package prose

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// Set holds words.
type Set func(word string) bool

// SetOf returns the set of the words in a text. It is built on its first use.
func SetOf(words string) Set {
	members := sync.OnceValue(func() map[string]bool {
		members := map[string]bool{}
		for word := range strings.FieldsSeq(words) {
			members[word] = true
		}
		return members
	})
	return func(word string) bool { return members()[word] }
}

// Unspaced reports whether a letter belongs to a script that is written without spaces between words.
func Unspaced(r rune) bool {
	return r >= 0x0E00 && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar))
}

// Length measures a text in Latin letters: one ideograph or syllable says as much as several of those.
func Length(text string) int {
	length := 0
	for _, r := range text {
		switch {
		case r < 0x2E80:
			length++
		case unicode.Is(unicode.Han, r):
			length += 3
		default:
			length += 2
		}
	}
	return length
}

// Squeeze trims a text, drops its tag characters and makes each run of white space one space.
func Squeeze(text string) string { return strings.Join(strings.Fields(WithoutTags(text)), " ") }

// WithoutTags drops Unicode's tag characters, which spell words that nobody sees.
func WithoutTags(text string) string {
	return strings.Map(func(r rune) rune {
		if r >= 0xE0000 && r <= 0xE007F {
			return -1
		}
		return r
	}, text)
}

// Words returns the words of a text in lower case. In scripts without spaces, each pair of letters counts as a word.
func Words(text string) []string {
	var words []string
	for field := range strings.FieldsFuncSeq(strings.ToLower(text), isSeparator) {
		for field != "" {
			first, _ := utf8.DecodeRuneInString(field)
			end := strings.IndexFunc(field, func(r rune) bool { return Unspaced(r) != Unspaced(first) })
			if end < 0 {
				end = len(field)
			}
			if Unspaced(first) {
				words = appendPairs(words, []rune(field[:end]))
			} else {
				words = append(words, field[:end])
			}
			field = field[end:]
		}
	}
	return words
}

func isSeparator(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsNumber(r) && !unicode.IsMark(r)
}

func appendPairs(words []string, letters []rune) []string {
	for i := range max(len(letters)-1, 1) {
		words = append(words, string(letters[i:min(i+2, len(letters))]))
	}
	return words
}

// Key is the same for texts that differ only in case, punctuation and spacing.
func Key(text string) string {
	return strings.Map(func(r rune) rune {
		if isSeparator(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, text)
}

// Overlap is the share of the words of part that whole has too.
func Overlap(part, whole string) float64 {
	words, known := Words(part), map[string]bool{}
	for _, word := range Words(whole) {
		known[word] = true
	}
	shared := 0
	for _, word := range words {
		if known[word] {
			shared++
		}
	}
	return float64(shared) / float64(max(len(words), 1))
}
