package pdf

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// keepTrueHyphens puts the hyphen back where a line ends in one that belongs to the word, as in "well-known".
// The document's own words tell which those are.
func keepTrueHyphens(pages [][]line) {
	known := map[string]bool{}
	for _, lines := range pages {
		for i, l := range lines {
			for at, word := range wordsOf(l.text) {
				if isHalf := at == 0 && i > 0 && lines[i-1].broken || l.broken && strings.HasSuffix(l.text, word); !isHalf {
					known[strings.ToLower(word)] = true
				}
			}
		}
	}
	for _, lines := range pages {
		for i := 0; i+1 < len(lines); i++ {
			if lines[i].broken && isCompound(wordsOf(lines[i].text), wordsOf(lines[i+1].text), known) {
				lines[i].text += "-"
			}
		}
	}
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' })
}

func isCompound(before, after []string, known map[string]bool) bool {
	const shortestWord = 4
	if len(before) == 0 || len(after) == 0 {
		return false
	}
	head, tail := strings.ToLower(before[len(before)-1]), strings.ToLower(after[0])
	if next, _ := utf8.DecodeRuneInString(tail); unicode.IsDigit(next) {
		return true
	}
	bothWords := known[head] && known[tail] && min(len(head), len(tail)) >= shortestWord
	return !known[head+tail] && (known[head+"-"+tail] || bothWords)
}
