package research

import (
	"math"
	"slices"
	"strings"

	"github.com/pilothouse-dev/pilothouse/internal/extract/prose"
)

// topic holds the stems of the words that say what the research is about.
type topic []string

var isFiller = prose.SetOf(`a an the of in on at to for and or with about from by is are was what how why which who latest recent new news
	article articles story stories der die das und von le la les de des du et el los las y en`)

func topicOf(text string) topic {
	stems := stemsOf(text)
	slices.Sort(stems)
	return slices.Compact(stems)
}

func stemsOf(text string) []string {
	stems := slices.DeleteFunc(prose.Words(text), isFiller)
	for i, word := range stems {
		stems[i] = stem(word)
	}
	return stems
}

// stem is crude, so that it serves any language: it drops an ending, and keeps seven letters of a long word.
func stem(word string) string {
	for _, ending := range []string{"ies", "ing", "ed", "es", "s", "e", "y"} {
		if rest, ok := strings.CutSuffix(word, ending); ok && (len(rest) >= 4 || ending == "s" && len(rest) >= 2 && !strings.HasSuffix(rest, "s")) {
			word = rest
			break
		}
	}
	letters := []rune(word)
	return string(letters[:min(len(letters), 7)])
}

// found says for each of the topic's words whether a text has it.
func (t topic) found(text string) []bool {
	found := make([]bool, len(t))
	for _, word := range stemsOf(text) {
		if at, ok := slices.BinarySearch(t, word); ok {
			found[at] = true
		}
	}
	return found
}

// score gives each candidate its relevance. A word counts for more in a label, and the fewer candidates have it.
func (t topic) score(candidates []*candidate) {
	strengths := make([][]float64, len(candidates))
	holders := make([]float64, len(t))
	for i, c := range candidates {
		inLabel, inAddress, inCard := t.found(c.labels), t.found(addressOf(c.url).path), t.found(c.card)
		strengths[i] = make([]float64, len(t))
		for word := range t {
			switch {
			case inLabel[word]:
				strengths[i][word] = 1
			case inAddress[word]:
				strengths[i][word] = 0.8
			case inCard[word]:
				strengths[i][word] = 0.6
			default:
				continue
			}
			holders[word]++
		}
	}
	for i, c := range candidates {
		for word, strength := range strengths[i] {
			c.relevance += strength * math.Log(1+float64(len(candidates))/max(holders[word], 1))
		}
	}
}

// share returns how much of the topic a text has, from 0 to 1, and nil when there is no topic.
func (t topic) share(text string) *float64 {
	if len(t) == 0 {
		return nil
	}
	held := slices.DeleteFunc(t.found(text), func(found bool) bool { return !found })
	return new(math.Round(100*float64(len(held))/float64(len(t))) / 100)
}
