package prose

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/sentences"
)

// Unicode's rules end a sentence after these when a capital or a number follows.
var isAbbreviation = SetOf(`mr mrs ms dr prof sen rep gov gen lt col sgt capt cmdr adm rev st mt ft jr sr sra vs no nr fig eq vol
	jan feb apr aug sep sept oct nov dec approx ca bzw mme mlle hr fr dott sig pres supt det`)

// Sentences splits a paragraph. Each sentence is an exact part of it, and a short quotation stays whole.
func Sentences(paragraph string) []string {
	const longestQuotation, longestSentence = 320, 4000
	var found []string
	start := 0
	for parts := sentences.FromString(strings.ReplaceAll(paragraph, "\n", " ")); parts.Next(); {
		sentence := strings.TrimSpace(paragraph[start:parts.End()])
		goesOn := endsInAbbreviation(sentence) || opensQuotation(sentence) && Length(sentence) < longestQuotation || carriesOn(paragraph[parts.End():])
		if goesOn && len(sentence) < longestSentence && parts.End() < len(paragraph) {
			continue
		}
		if sentence != "" {
			found = append(found, sentence)
		}
		start = parts.End()
	}
	return found
}

func endsInAbbreviation(sentence string) bool {
	rest, ok := strings.CutSuffix(sentence, ".")
	word := rest[len(strings.TrimRightFunc(rest, unicode.IsLetter)):]
	first, size := utf8.DecodeRuneInString(word)
	isInitial := size == len(word) && (unicode.IsUpper(first) || strings.HasSuffix(rest, "."+word))
	return ok && word != "" && (isInitial || isAbbreviation(strings.ToLower(word)))
}

func opensQuotation(text string) bool {
	count := func(mark string) int { return strings.Count(text, mark) }
	if count("„") > 0 {
		return count("„") > count("“")+count("”")
	}
	return count(`"`)%2 == 1 || count("“") > count("”") || count("«") != count("»") || count("「") > count("」")
}

// carriesOn recognises what follows a quoted question or exclamation in the same sentence.
func carriesOn(rest string) bool {
	first, _ := utf8.DecodeRuneInString(rest)
	return unicode.IsLower(first) || strings.HasPrefix(rest, "と")
}

// EndsSentence reports whether a text ends in a full stop or the like, before any closing marks.
func EndsSentence(text string) bool {
	last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(text, "\"'”’»“)]」』） \u00a0"))
	return unicode.Is(unicode.Sentence_Terminal, last)
}
