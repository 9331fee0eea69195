package ads

import (
	"iter"
	"regexp/syntax"
	"slices"
	"strings"
)

// noToken is the key of the rules that every request is tried against.
const noToken = 0

// index files each rule under one token, a run of letters and digits that every URL it matches must have.
type index struct {
	rules []*rule
	// entries is sorted, and each is a token's hash followed by the number of a rule.
	entries []uint64
}

// build picks each rule's rarest token, so that few rules share one.
func (x *index) build() {
	uses := map[uint32]int{}
	for _, common := range []string{"http", "https", "www", "com", "net", "org", "js", "css", "png", "jpg", "html", "cdn", "static", "images"} {
		uses[hashToken(common)] = len(x.rules)
	}
	tokens := make([][]uint32, len(x.rules))
	for i := range x.rules {
		tokens[i] = x.rules[i].tokens()
		for _, token := range tokens[i] {
			uses[token]++
		}
	}
	x.entries = make([]uint64, len(x.rules))
	for i := range x.rules {
		best := uint32(noToken)
		for _, token := range tokens[i] {
			if best == noToken || uses[token] < uses[best] {
				best = token
			}
		}
		x.entries[i] = uint64(best)<<32 | uint64(i)
	}
	slices.Sort(x.entries)
}

func (x *index) matches(s *subject) bool {
	for _, token := range s.tokens {
		at, _ := slices.BinarySearch(x.entries, uint64(token)<<32)
		for ; at < len(x.entries) && uint32(x.entries[at]>>32) == token; at++ {
			if x.rules[uint32(x.entries[at])].matches(s) {
				return true
			}
		}
	}
	return false
}

func (r *rule) tokens() (tokens []uint32) {
	pattern, startsWhole, endsWhole := r.pattern, r.anchor != anywhere, r.toEnd
	if r.regexp != nil {
		pattern = outline(pattern)
	}
	pattern = strings.ToLower(pattern)
	for start, end := range tokenSpans(pattern) {
		boundedBefore := start == 0 && startsWhole || start > 0 && pattern[start-1] != '*'
		boundedAfter := end == len(pattern) && endsWhole || end < len(pattern) && pattern[end] != '*'
		if boundedBefore && boundedAfter {
			tokens = append(tokens, hashToken(pattern[start:end]))
		}
	}
	return tokens
}

// outline returns the literal text that a regular expression needs, with stars for the rest.
func outline(expression string) string {
	parsed, err := syntax.Parse(expression, syntax.Perl)
	if err != nil || parsed.Op != syntax.OpConcat {
		return ""
	}
	var text strings.Builder
	for _, part := range parsed.Sub {
		switch part.Op {
		case syntax.OpLiteral:
			text.WriteString(string(part.Rune))
		case syntax.OpBeginText, syntax.OpEndText:
			text.WriteByte('^')
		default:
			text.WriteByte('*')
		}
	}
	return text.String()
}

func isTokenByte(b byte) bool {
	return 'a' <= b && b <= 'z' || '0' <= b && b <= '9' || 'A' <= b && b <= 'Z'
}

func tokenSpans(text string) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for end := 0; end < len(text); end++ {
			start := end
			for end < len(text) && isTokenByte(text[end]) {
				end++
			}
			if end > start && !yield(start, end) {
				return
			}
		}
	}
}

// hashToken is FNV-1a. A collision only costs a wasted try.
func hashToken(token string) uint32 {
	hash := uint32(2166136261)
	for i := range len(token) {
		hash = (hash ^ uint32(token[i])) * 16777619
	}
	return hash
}
