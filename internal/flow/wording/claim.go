package wording

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pilothouse-dev/pilothouse/internal/lazy"
)

var (
	quoted      = lazy.Regexp(`["“„«「][^"“”«»「」]*["“”»」]`)
	sentenceEnd = lazy.Regexp(`[.!?:;]\s|[。！？：\n]`)
)

// Affirms reports whether a text that resembles the expected one also tells the same outcome. Names and quotations
// may differ. Other words may do so only in English, where the lists show that the gist has stayed.
func Affirms(expected, text string) bool {
	if expected == text {
		return true
	}
	was, is := Of(expected).Present(), Of(text).Present()
	var known Words
	for _, sentence := range sentenceEnd().Split(expected, -1) {
		known = append(known, Hedges(sentence)...)
	}
	for _, sentence := range sentenceEnd().Split(text, -1) {
		if len(Of(sentence).Present().Shared(was)) > 0 && len(Hedges(sentence).Without(known)) > 0 {
			return false
		}
	}
	lost, gained := unmatched(fixedWords(expected), is), unmatched(fixedWords(text), was)
	if IsEnglish(expected) || IsEnglish(text) {
		return len(lost) == 0 || len(Of(text).Successes()) > 0 || len(was.Deeds().Shared(is)) > 0 || slices.ContainsFunc(was.Shared(is), isParticiple)
	}
	return len(lost)+len(gained) == 0
}

// Hedges returns the words by which a text says that a thing was not done, or not yet, or to none.
func Hedges(text string) (hedges Words) {
	tokens := Tokens(text)
	for i, token := range tokens {
		abbreviatesNumber := token == "no" && i+1 < len(tokens) && HasDigit(tokens[i+1])
		if lexicon().hedges[token] && !abbreviatesNumber {
			hedges = append(hedges, token)
		}
	}
	if FirstNumber(text) == "0" {
		hedges = append(hedges, "0")
	}
	return hedges
}

// FirstNumber returns the first word with a digit in it, or "".
func FirstNumber(text string) string {
	for word := range strings.FieldsSeq(text) {
		if HasDigit(word) {
			return word
		}
	}
	return ""
}

// IsEnglish reports a text with a word that no other language is likely to have.
func IsEnglish(text string) bool {
	return len(Of(text).Successes()) > 0 || slices.ContainsFunc(Tokens(text), func(token string) bool {
		return lexicon().english[token] || lexicon().present(token) != token || isParticiple(token)
	})
}

func isParticiple(word string) bool { return len(word) > 5 && strings.HasSuffix(word, "ed") }

// StartsWithVerb reports a label, such as "Save draft", whose first word the lists know.
func (w Words) StartsWithVerb() bool {
	// Sign-ins are known in several languages, and "OK" is the same in all.
	return len(w) > 0 && !slices.Contains([]string{"signin", "signout", "ok"}, w[0]) && (lexicon().synonyms[w[0]] != "" || lexicon().deeds[w[0]])
}

// fixedWords leaves out what is likely to be one record's data: quotations, and capitalised words within a sentence.
func fixedWords(text string) Words {
	var kept []string
	for _, sentence := range sentenceEnd().Split(quoted().ReplaceAllString(text, " "), -1) {
		words := slices.DeleteFunc(strings.Fields(sentence), func(word string) bool { return len(Of(word)) == 0 })
		isTitle := !slices.ContainsFunc(words, func(word string) bool { return !isCapitalised(word) })
		for i, word := range words {
			if (i == 0 || isTitle || !isCapitalised(word)) && !strings.ContainsAny(word, "@/_") {
				kept = append(kept, word)
			}
		}
	}
	return Of(kept...).Without(Of(kept...).Moments()).Present()
}

func isCapitalised(word string) bool {
	first, _ := utf8.DecodeRuneInString(strings.TrimLeft(word, "(['‘"))
	return unicode.IsUpper(first)
}

// unmatched returns the words that the others lack, even with another ending.
func unmatched(words, others Words) Words {
	inflects := func(stem, word string) bool {
		ending, found := strings.CutPrefix(word, stem)
		first, _ := utf8.DecodeRuneInString(stem)
		return found && (ending == "" || unicode.IsLower(first) && utf8.RuneCountInString(stem) > 3 && utf8.RuneCountInString(ending) < 3)
	}
	return words.where(func(word string) bool {
		return !slices.ContainsFunc(others, func(other string) bool { return inflects(word, other) || inflects(other, word) })
	})
}
