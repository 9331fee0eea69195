package cookies

import (
	_ "embed"
	"strings"
	"sync"
	"unicode"

	"github.com/pilothouse-dev/pilothouse/internal/lazy"
)

// sense is a set of the things that words on a banner's buttons mean.
type sense uint8

const (
	filler sense = 1 << iota
	refuse
	accept
	not
	only
	necessary
	// everything also covers the cookies that are not necessary.
	everything
)

//go:embed words.txt
var wordList string

var vocabulary = sync.OnceValue(func() map[string]sense {
	senses := map[string]sense{"filler": filler, "refuse": refuse, "accept": accept, "not": not, "only": only, "necessary": necessary, "everything": everything}
	words := map[string]sense{}
	for section := range strings.SplitSeq(wordList, "\n\n") {
		name, list, _ := strings.Cut(section, ":")
		for word := range strings.FieldsSeq(list) {
			words[word] |= senses[name]
		}
	}
	return words
})

// answer is what a button says to cookies.
type answer int

const (
	neither answer = iota
	rejects
	accepts
)

const maxLabelBytes = 120

// answerOf knows a label only when it knows every word, so "Reject and subscribe" is no answer.
func answerOf(label string) answer {
	if len(label) > maxLabelBytes {
		return neither
	}
	var said sense
	for _, word := range strings.FieldsFunc(strings.ToLower(label), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) }) {
		meaning := senseOf(word)
		if meaning == 0 {
			return neither
		}
		said |= meaning
	}
	has := func(s sense) bool { return said&s != 0 }
	switch {
	case has(refuse) && has(accept):
		return neither
	case has(refuse),
		has(necessary) && has(only|accept) && !has(not|everything),
		// In "No, accept all" the first word answers the question, and the rest says what is done.
		has(not) && !has(necessary|only|everything) && (!has(accept) || !strings.Contains(label, ",")):
		return rejects
	case has(accept):
		return accepts
	}
	return neither
}

// senseOf reads a word, or a run of words in a script that puts no spaces between them. It is 0 for an unknown one.
func senseOf(word string) sense {
	if meaning, known := vocabulary()[word]; known || !strings.ContainsFunc(word, isUnspaced) {
		return meaning
	}
	for end := len(word) - 1; end > 0; end-- {
		if first, known := vocabulary()[word[:end]]; known {
			if rest := senseOf(word[end:]); rest != 0 {
				return first | rest
			}
			break
		}
	}
	return 0
}

func isUnspaced(r rune) bool {
	return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul)
}

const (
	cookieWords = `cookie|tracking technolog|trackers|traceurs|témoins|ciastecz|çerez|eväste|kakor|süti|informasjonskapsl|куки|クッキー|쿠키`
	usingWords  = `\bus(e|es|ed|ing|a|an|o|am\w*)\b|\bstor(e|es|ing)\b|consent|verwend|nutz|setz|einwillig|utili[sz]|dépos|gebruik|plaats|använd|` +
		`bru[gk]er|käyt|używa|korzyst|použív|využív|folos|használ|kullan|использ|використ|χρησιμοποι|使用|利用|사용`
	purposeWords = `(this|our) (web ?)?site|privacy|personali[sz]|analytic|advert|\bads\b|experience|browsing|preferences|essential|necessary|` +
		`(accept|allow|reject|decline)( all| optional)? cookies|cookies help|datenschutz|werbung|notwendig|diese (web)?se?ite|vie privée|publicit|` +
		`expérience|ce site|privacidad|publicidad|experi[eê]ncia|este s[ií]t|esperienza|questo sito|deze (web)?site`
	// Banners that follow IAB Europe's framework have fixed sentences that need not name cookies.
	deviceWords = `we (value|respect|care about) your privacy|access information on (a|your) device|informationen auf einem endgerät|informations sur un (appar|terminal)`
)

var (
	mentionsCookies = lazy.Regexp(`(?i)` + cookieWords + `|` + deviceWords)
	usesCookies     = lazy.Regexp(`(?i)(` + usingWords + `)[^.!?。]{0,80}(` + cookieWords + `)|(` + cookieWords + `)[^.!?。]{0,50}(` + usingWords + `)|` +
		purposeWords + `|` + deviceWords)
)

// announcesCookies tells a site that says it uses cookies, or what for, from an order for biscuits.
func announcesCookies(text string) bool {
	return mentionsCookies().MatchString(text) && usesCookies().MatchString(text)
}
