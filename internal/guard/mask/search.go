package mask

import (
	"encoding/hex"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The shorter a secret is, the more of the page it would match by chance. These lengths are in characters.
const (
	// A secret below shortestInText is hidden only as a field's whole value.
	shortestInText = 3
	// From shortestInWords, a secret is found inside other words too.
	shortestInWords = 6
	// From shortestLoose letters and digits it is found whatever stands between them, and from shortestLooseInWords
	// also inside other words.
	shortestLoose        = 4
	shortestLooseInWords = 8
	// A secret's start or end is hidden when two thirds of it show, within these bounds.
	shortestEnd, longestEnd = 12, 20
	// Any run of twice this length from a long secret is hidden.
	chunkLength = 16
	// deepestLayer is how many encodings may lie on top of each other.
	deepestLayer = 4
)

type span struct{ start, end int }

type hit struct {
	span
	mark string
}

// needle is whole[at.start:at.end]. A match grows along the rest of whole.
type needle struct {
	mark      string
	whole     string
	at        span
	ownWord   bool
	minLength int
}

// search is the fixed form of a set of secrets.
type search struct {
	// exact needles are looked for in foldCase's text, and loose ones in that of lettersAndDigits.
	exact, loose []needle
	marks        []string
	tiny         map[string]string
	// shortest is the least number of bytes that can hold a secret.
	shortest int
}

func newSearch(secrets []secret) *search {
	s := &search{tiny: map[string]string{}, shortest: shortestEnd}
	for _, each := range secrets {
		s.marks = append(s.marks, each.mark)
		value := strings.TrimSpace(each.value)
		if utf8.RuneCountInString(value) < shortestInText {
			if each.value != "" {
				s.tiny[each.value] = each.mark
			}
			continue
		}
		s.shortest = min(s.shortest, max(utf8.RuneCountInString(value), shortestLoose))
		for _, form := range forms(value) {
			s.add(each.mark, form)
		}
		s.addParts(each.mark, value)
	}
	return s
}

// forms returns the spellings that no decoder undoes.
func forms(value string) []string {
	all := []string{value, decoded(unescape, value)}
	if utf8.RuneCountInString(value) < shortestInWords {
		return all
	}
	// An ending such as "%4" reads as an escape together with the text that follows it.
	if at := strings.LastIndexAny(value, `%\`); at >= len(value)-2 {
		all = append(all, decoded(unescape, value[:at]))
	}
	backwards := []rune(value)
	slices.Reverse(backwards)
	all = append(all, string(backwards), hex.EncodeToString([]byte(value)), strings.ReplaceAll(value, "&", "and"))
	asciiOnly := strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII {
			return '_'
		}
		return r
	}, value)
	if len(decoded(lettersAndDigits, asciiOnly)) >= shortestInWords {
		all = append(all, asciiOnly)
	}
	return all
}

func (s *search) add(mark, form string) {
	with := func(needles []needle, whole string, shortest, inWords int) []needle {
		length := utf8.RuneCountInString(whole)
		n := needle{mark: mark, whole: whole, at: span{0, len(whole)}, ownWord: length < inWords}
		if length < shortest || slices.Contains(needles, n) {
			return needles
		}
		return append(needles, n)
	}
	s.exact = with(s.exact, decoded(foldCase, form), shortestInText, shortestInWords)
	s.loose = with(s.loose, decoded(lettersAndDigits, form), shortestLoose, shortestLooseInWords)
}

// addParts finds a secret that a field or the page has shortened.
func (s *search) addParts(mark, value string) {
	// The parts of an address, such as its domain, are all over an ordinary page.
	if _, domain, _ := strings.Cut(value, "@"); strings.Contains(domain, ".") || strings.Contains(value, "://") {
		return
	}
	whole := decoded(lettersAndDigits, value)
	characters := utf8.RuneCountInString(whole)
	shown := min(max(characters*2/3, shortestEnd), longestEnd)
	if shown >= characters {
		return
	}
	shown = shown * len(whole) / characters
	s.loose = append(s.loose,
		needle{mark: mark, whole: whole, at: span{0, shown}},
		needle{mark: mark, whole: whole, at: span{len(whole) - shown, len(whole)}})
	for start := chunkLength; start+chunkLength < len(whole); start += chunkLength {
		s.loose = append(s.loose, needle{mark: mark, whole: whole, at: span{start, start + chunkLength}, minLength: longestEnd})
	}
}

// inLayers searches the text, and what each decoder makes of it.
func (s *search) inLayers(text string, layer int) []hit {
	hits := slices.Concat(matches(text, foldCase, s.exact), matches(text, lettersAndDigits, s.loose), s.atCuts(text))
	if layer == deepestLayer {
		return hits
	}
	decoders := []decoder{unescape, base64Runs(s.shortest)}
	if layer < 2 {
		decoders = append(decoders, withoutTags)
	}
	for _, decode := range decoders {
		if inner := decoded(decode, text); inner != text && inner != "" {
			hits = append(hits, traced(decode, text, s.inLayers(inner, layer+1))...)
		}
	}
	return hits
}

func matches(text string, fold decoder, needles []needle) []hit {
	if len(needles) == 0 {
		return nil
	}
	folded := decoded(fold, text)
	var anywhere, ownWords []hit
	for _, n := range needles {
		if n.ownWord {
			ownWords = n.appendHits(ownWords, folded)
		} else {
			anywhere = n.appendHits(anywhere, folded)
		}
	}
	hits := traced(fold, text, append(anywhere, ownWords...))
	kept := slices.DeleteFunc(hits[len(anywhere):], func(h hit) bool { return insideWord(text, h.start) || insideWord(text, h.end) })
	return hits[:len(anywhere)+len(kept)]
}

func (n needle) appendHits(hits []hit, text string) []hit {
	for from := 0; ; {
		i := strings.Index(text[from:], n.whole[n.at.start:n.at.end])
		if i < 0 {
			return hits
		}
		found, at := span{from + i, from + i + n.at.end - n.at.start}, n.at
		for found.start > 0 && at.start > 0 && text[found.start-1] == n.whole[at.start-1] {
			found.start, at.start = found.start-1, at.start-1
		}
		for found.end < len(text) && at.end < len(n.whole) && text[found.end] == n.whole[at.end] {
			found.end, at.end = found.end+1, at.end+1
		}
		if found.end-found.start >= n.minLength {
			hits = append(hits, hit{found, n.mark})
		}
		// A match that turns out to lie inside a word must not hide one that overlaps it.
		if from += i + 1; !n.ownWord {
			from = found.end
		}
	}
}

// insideWord reports whether a word runs on through that offset. Scripts with no spaces have no words here.
func insideWord(text string, offset int) bool {
	inWord := func(r rune, _ int) bool { return unicode.IsDigit(r) || unicode.IsLower(r) || unicode.IsUpper(r) }
	return inWord(utf8.DecodeLastRuneInString(text[:offset])) && inWord(utf8.DecodeRuneInString(text[offset:]))
}

func (s *search) marksIn(text string) []span {
	var spans []span
	for from := 0; ; from++ {
		i := strings.Index(text[from:], markStart)
		if i < 0 {
			return spans
		}
		from += i
		if known := slices.IndexFunc(s.marks, func(mark string) bool { return strings.HasPrefix(text[from:], mark) }); known >= 0 {
			spans = append(spans, span{from, from + len(s.marks[known])})
		}
	}
}
