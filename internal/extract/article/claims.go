package article

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pilothouse-dev/pilothouse/internal/extract/prose"
	"github.com/pilothouse-dev/pilothouse/internal/lazy"
)

// MaxClaims is the most claims that an article lists.
const MaxClaims = 50

// Claim is a sentence that states something checkable, exactly as the page has it.
type Claim struct {
	Text string `json:"text"`
	// Kinds holds those of "figure", "date", "quotation" and "attribution" that the sentence has.
	Kinds []string `json:"kinds"`
	// Paragraph counts the body's paragraphs from 0.
	Paragraph int `json:"paragraph"`
	// URL opens the page at the sentence. It comes with the evidence.
	URL   string `json:"url,omitempty"`
	score float64
}

var (
	// reference matches the numbers that only point somewhere.
	reference = lazy.Regexp(`\[\w{1,3}\]|https?://\S+|\S+\.com/\S+|[@#]\w+|\b(?:Chapter|Section|Figure|Fig\.|Table|Listing|Step|Part|Appendix|[Pp]age)s?[ \x{a0}]\d[\d.-]*`)
	dateWords = lazy.Regexp(`\b(?:January|February|March|April|May|June|July|August|September|October|November|December|(?:Jan|Feb|Aug|Sept?|Oct|Nov|Dec)\.) \d\d?\b` +
		`|\b\d\d?\.? (?:de )?\pL{3,10} (?:de )?(?:1[5-9]|20)\d\d\b|\b(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day\b|(?:^|[^\d$€£.,])(?:1[5-9]|20)\d\d(?:s\b|[^\d%]|$)|\d+\s?[年月日월일]`)
	quantity  = lazy.Regexp(`(?i)\p{Sc}\s?\d|\d\s?(?:[%％万億亿円元]|\p{Sc}|per ?cent|prozent|por ?(?:ciento|cento)|[mb]illion|trillion|milli?[oóõa])`)
	numeral   = lazy.Regexp(`(?:^|[^\pL\d-]|[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}])\p{Nd}|[二三四五六七八九十百千][十百千万億亿]`)
	quotation = lazy.Regexp(`["“„«][^"“”„«»]{20,}|[「『“][^」』”]{6,}[」』”]|(?:^|\s)‘[^‘]{25,}’`)
	// Scripts without spaces have no words to look up.
	attributed = lazy.Regexp(`によると|によれば|と述べ|と話し|と語っ|と発表|明らかにし|表示|指出|宣布|认为|認為|据.{1,12}(?:报道|统计|介绍)|[称稱说說][，：:]|밝혔|말했|따르면|กล่าวว่า`)

	isNumberWord  = prose.SetOf("two three four five six seven eight nine ten eleven twelve twenty thirty forty fifty hundred thousand million billion dozen percent doubled tripled")
	isAttributing = prose.SetOf(`said says told according announced reported stated wrote confirmed warned estimated estimates claimed argued
		testified concluded acknowledged denied sagte sagt laut erklärte zufolge berichtet teilte selon déclaré affirmé indiqué annoncé
		dijo según afirmó explicó aseguró señaló disse afirmou informou detto dichiarato spiegato zei volgens menurut ujar mengatakan
		заявил заявила сообщил сообщила сказал словам данным powiedział według`)
	leansOnContext = prose.SetOf("he she it they this that these those but and so we i you his her their")
)

// claimsOf returns the checkable sentences, best first. Those that speak of the title or the topic gain.
func claimsOf(paragraphs []paragraph, title, topic string) []Claim {
	claims := []Claim{}
	seen := map[string]bool{}
	for i, p := range paragraphs {
		if p.group != nil || p.lines[0].isHeading() {
			continue
		}
		for _, sentence := range prose.Sentences(p.text()) {
			claim := claimOf(sentence)
			if len(claim.Kinds) == 0 || seen[sentence] {
				continue
			}
			seen[sentence] = true
			// Writers put what matters first.
			claim.Paragraph, claim.score = i, claim.score+3*prose.Overlap(title, sentence)+2*prose.Overlap(topic, sentence)+1.5/(1+float64(i)/4)
			claims = append(claims, claim)
		}
	}
	slices.SortStableFunc(claims, func(a, b Claim) int { return cmp.Compare(b.score, a.score) })
	return claims[:min(len(claims), MaxClaims)]
}

func claimOf(sentence string) Claim {
	const shortest, comfortable, longest = 35, 200, 700
	claim, length := Claim{Text: sentence}, prose.Length(sentence)
	if length < shortest || length > longest || strings.HasSuffix(sentence, "?") || strings.HasSuffix(sentence, "？") || strings.HasPrefix(sentence, "—") {
		return claim
	}
	text := reference().ReplaceAllString(sentence, "")
	undated, words := dateWords().ReplaceAllString(text, " "), prose.Words(text)
	add := func(kind string, weight float64, present bool) {
		if present {
			claim.Kinds, claim.score = append(claim.Kinds, kind), claim.score+weight
		}
	}
	add("figure", 1.5, numeral().MatchString(undated) || slices.ContainsFunc(words, isNumberWord))
	add("date", 0.8, undated != text)
	add("quotation", 0.7, quotation().MatchString(text))
	add("attribution", 1.2, slices.ContainsFunc(words, isAttributing) || attributed().MatchString(text))
	if quantity().MatchString(text) {
		claim.score++
	}
	if len(words) > 0 && leansOnContext(words[0]) {
		claim.score--
	}
	if length > comfortable {
		claim.score -= float64(length-comfortable) / 60
	}
	if !prose.EndsSentence(text) {
		claim.score--
	}
	return claim
}
