package confirm

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/pilothouse-dev/pilothouse/internal/guard/phrase"
)

//go:embed words.txt
var wordList string

var lexicon = sync.OnceValue(func() map[string]phrase.Set { return phrase.Parse(wordList) })

func said(name string) phrase.Set { return lexicon()[name] }

// deed is a kind of step that cannot be taken back. The empty deed is harmless.
type deed string

const (
	deletes deed = "delete"
	pays    deed = "pay"
	sends   deed = "send"
	ends    deed = "end"
	// commits is a deed of which only the warning is known.
	commits deed = "commit"
)

// longestEnding is the most words of a command that names a brand or a plan between its verb and its object.
const longestEnding = 5

// namedDeeds is in the order of judging: "cancel the order" is no order.
var namedDeeds = []deed{ends, deletes, pays, sends}

func (d deed) effect() string {
	switch d {
	case deletes:
		return "delete something"
	case pays:
		return "pay, order or move money"
	case sends:
		return "send or publish something"
	case ends:
		return "end or change something for good"
	default:
		return "do something that cannot be undone"
	}
}

// commandedBy returns what a label such as "Save and send" tells the page to do.
func commandedBy(label string) deed {
	if phrase.IsQuestion(strings.TrimSpace(label)) {
		return "" // The heading of a list of answers.
	}
	for _, clause := range clauses(label) {
		if d := deedOf(clause, false); d != "" {
			return d
		}
		// What follows "No," or "How to buy and" is no command either.
		if said("negation").Starts(clause) && len(clause) > 1 {
			break
		}
	}
	return ""
}

func clauses(text string) []phrase.Words {
	var all []phrase.Words
	for _, part := range strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(",;:&+/|–—·(.!，、", r) }) {
		all = append(all, said("joiner").Cut(said("look-alike").Without(phrase.Split(part)))...)
	}
	return all
}

// deedOf finds a clause's verb. In prose the verb may stand anywhere, unless it can be a noun.
func deedOf(clause phrase.Words, prose bool) deed {
	if named := said("filler").Trim(clause); len(named) <= longestEnding && said("ending").Starts(named) && said("ended").Ends(named) {
		return ends // "Close my Acme account"
	}
	negated := said("negation anywhere").In(clause)
	leading := true
	for i := 0; i < len(clause); {
		rest := clause[i:]
		for _, d := range namedDeeds {
			length := said(string(d) + " anywhere").Prefix(rest)
			if leading || prose && !said("also noun").Starts(rest) {
				length = max(length, said(string(d)).Prefix(rest))
			}
			// A phrase that ends something often holds the word for "cancel".
			if length > 0 && (!negated || prose || d == ends && length > 2) && isMeant(d, clause[:i], rest[:length], rest[length:]) {
				return d
			}
		}
		filler := said("filler").Prefix(rest)
		leading = leading && filler > 0
		i += max(filler, 1)
	}
	return ""
}

// isMeant tells a verb from a noun ("Order 1042"), and a deed from a trifle ("Remove filter").
func isMeant(d deed, before, verb, after phrase.Words) bool {
	if said("also noun").Is(verb) && said("compound").Starts(after) || slices.Equal(verb, phrase.Words{"order"}) && isSerial(after) {
		return false
	}
	if d != deletes && d != sends {
		return true
	}
	object := slices.Concat(before, after)
	trifle := said("trifle")
	return !trifle.Ends(object) && !trifle.Ends(said("filler").Without(object)) && (!said("light").Is(verb) || !trifle.Starts(after))
}

// isSerial tells the number of an order from a count of things to be ordered.
func isSerial(words phrase.Words) bool {
	return len(words) > 0 && strings.ContainsFunc(words[0], unicode.IsDigit) && (len(words) == 1 || len(words[0]) > 2)
}

// announcedBy returns what a text says is about to happen. A verb counts in a question, or in any sentence when
// the whole text is known to be about this one step.
func announcedBy(text string, aboutThisStep bool) deed {
	for sentence := range phrase.Sentences(text) {
		if !aboutThisStep && (!phrase.IsQuestion(sentence) || said("negation").Starts(phrase.Split(sentence))) {
			continue
		}
		for _, clause := range clauses(sentence) {
			if d := deedOf(clause, true); d != "" {
				return d
			}
		}
	}
	words := phrase.Split(text)
	for _, d := range namedDeeds {
		// Every sign-up form says that something will be sent.
		if (d != sends || aboutThisStep) && foretells(words, d) {
			return d
		}
	}
	if said("warning").In(words) {
		return commits
	}
	return ""
}

// foretells finds "you will be charged", but not "you will not be charged".
func foretells(words phrase.Words, d deed) bool {
	for i := range words {
		if said(string(d)+" foretold").Starts(words[i:]) && (i == 0 || !slices.Contains([]string{"not", "t", "never", "nicht", "no", "não"}, words[i-1])) {
			return true
		}
	}
	return false
}
