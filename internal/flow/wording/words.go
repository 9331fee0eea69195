// Package wording judges, without a model, whether two short texts of a page mean the same.
// Its word lists are English, but for sign-ins, failures and negations.
// In any other language a changed word is an unknown one, which is a doubt.
package wording

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Words is a set of words, each in the one form that stands for its plural and its synonyms.
type Words []string

// Squeeze gives text one Unicode form and single spaces.
func Squeeze(text string) string { return strings.Join(strings.Fields(norm.NFC.String(text)), " ") }

// Tokens splits text into lower-case words and numbers, without accents. Currency and percent signs are words.
func Tokens(text string) []string {
	var folded strings.Builder
	for _, r := range norm.NFKD.String(text) {
		switch {
		case r >= 0x300 && r <= 0x36f, r == '\'', r == '’':
		case unicode.IsLetter(r), unicode.IsDigit(r), unicode.IsMark(r):
			folded.WriteRune(unicode.ToLower(r))
		case r == '%', unicode.Is(unicode.Sc, r):
			folded.WriteString(" " + string(r) + " ")
		default:
			folded.WriteByte(' ')
		}
	}
	return strings.Fields(folded.String())
}

// Of returns the words that carry the texts' meaning. Numbers are left out.
func Of(texts ...string) Words {
	var words Words
	for _, text := range texts {
		tokens := Tokens(text)
		for i := 0; i < len(tokens); i++ {
			word := tokens[i]
			if i+1 < len(tokens) {
				if phrase, ok := lexicon().phrases[[2]string{word, tokens[i+1]}]; ok {
					word, i = phrase, i+1
				}
			}
			word = lexicon().canonical(word)
			if !HasDigit(word) && !lexicon().filler[word] && !slices.Contains(words, word) {
				words = append(words, word)
			}
		}
	}
	return words
}

// OfCode returns the words of identifiers and paths, such as "billingStreet" or "/orders/delete_all".
func OfCode(codes ...string) Words {
	var spaced strings.Builder
	for _, code := range codes {
		previous := ' '
		for _, r := range code {
			if unicode.IsUpper(r) && unicode.IsLower(previous) {
				spaced.WriteByte(' ')
			}
			spaced.WriteRune(r)
			previous = r
		}
		spaced.WriteByte(' ')
	}
	return Of(spaced.String())
}

// HasDigit reports whether text holds a digit.
func HasDigit(text string) bool { return strings.ContainsFunc(text, unicode.IsDigit) }

// Numbers returns the tokens that hold a digit.
func Numbers(text string) []string {
	return slices.DeleteFunc(Tokens(text), func(token string) bool { return !HasDigit(token) })
}

// Without returns the words that are in none of the others.
func (w Words) Without(others ...Words) Words {
	return w.where(func(word string) bool {
		return !slices.ContainsFunc(others, func(other Words) bool { return slices.Contains(other, word) })
	})
}

// Shared returns the words that are also in other.
func (w Words) Shared(other Words) Words {
	return w.where(func(word string) bool { return slices.Contains(other, word) })
}

// Equal reports whether both hold the same words, in any order.
func (w Words) Equal(other Words) bool { return len(w) == len(other) && len(w.Shared(other)) == len(w) }

// Resembles reports whether two headings or messages share at least half of the longer one's words, in any tense.
func (w Words) Resembles(other Words) bool {
	shared := w.Present().Shared(other.Present())
	return len(shared) > 0 && 2*len(shared) >= max(len(w), len(other))
}

// Present returns the words with past tenses undone, so that "saved" equals "save".
func (w Words) Present() Words {
	present := make(Words, len(w))
	for i, word := range w {
		present[i] = lexicon().present(word)
	}
	return present
}

// Deeds returns the words for acts with consequences, such as "delete" and "charged".
func (w Words) Deeds() Words { return w.Present().in(lexicon().deeds) }

// Weighty returns the words that change what a control does when they come or go: deeds, negations and qualifiers.
func (w Words) Weighty() Words { return append(w.Deeds(), w.in(lexicon().qualifiers)...) }

// Failures returns the words with which a page says that something went wrong.
func (w Words) Failures() Words { return w.in(lexicon().failures) }

// Successes returns the words with which a page says that something was done.
func (w Words) Successes() Words { return w.in(lexicon().successes) }

// Moments returns the words for days, months and times.
func (w Words) Moments() Words { return w.in(lexicon().moments) }

// Generic returns the words that can be added to a label and say nothing new, such as "changes" or "selected".
func (w Words) Generic() Words { return w.in(lexicon().generic) }

func (w Words) in(list map[string]bool) Words {
	return w.where(func(word string) bool { return list[word] })
}

func (w Words) where(keep func(string) bool) Words {
	var kept Words
	for _, word := range w {
		if keep(word) {
			kept = append(kept, word)
		}
	}
	return kept
}
