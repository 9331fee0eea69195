package mask

import (
	"slices"
	"strings"
	"unicode"
)

const (
	// cutWindow is how many bytes on each side of an ellipsis are searched. A longer part is found without one.
	cutWindow = 4 * longestEnd
	// longestLabel tells "Your password…" from a text that was cut, even when the secret is "password123".
	longestLabel = 40
)

// atCuts finds the start of a secret before an ellipsis, and its end after one.
func (s *search) atCuts(text string) []hit {
	var hits []hit
	for _, ellipsis := range []string{"…", "..."} {
		pieces, start := strings.Split(text, ellipsis), 0
		for i, piece := range pieces {
			if i > 0 {
				line, _, _ := strings.Cut(piece[:min(len(piece), cutWindow)], "\n")
				for _, h := range s.partsIn(line, false) {
					hits = append(hits, hit{span{start, start + h.end}, h.mark})
				}
			}
			end := start + len(piece)
			if i < len(pieces)-1 {
				line := piece[max(len(piece)-cutWindow, strings.LastIndexByte(piece, '\n')+1):]
				for _, h := range s.partsIn(line, true) {
					hits = append(hits, hit{span{end - len(line) + h.start, end}, h.mark})
				}
			}
			start = end + len(ellipsis)
		}
	}
	return hits
}

// partsIn finds the secrets whose start ends the line, or else those whose end starts it.
func (s *search) partsIn(line string, atEnd bool) []hit {
	folded := decoded(lettersAndDigits, line)
	var hits []hit
	for _, n := range s.loose {
		for length := min(len(n.whole), len(folded)); length >= shortestInText && n.at == (span{0, len(n.whole)}); length-- {
			part, place := n.whole[len(n.whole)-length:], span{0, length}
			if atEnd {
				part, place = n.whole[:length], span{len(folded) - length, len(folded)}
			}
			if folded[place.start:place.end] == part {
				hits = append(hits, hit{place, n.mark})
				break
			}
		}
	}
	return slices.DeleteFunc(traced(lettersAndDigits, line, hits), func(h hit) bool {
		isWord := !strings.ContainsFunc(line[h.start:h.end], func(r rune) bool { return !unicode.IsLetter(r) })
		return isWord && (len(line) < longestLabel || h.end-h.start < shortestLoose)
	})
}
