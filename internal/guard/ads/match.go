package ads

import (
	"strings"

	"golang.org/x/net/publicsuffix"
)

// maxURL bounds the work on one request. Rules look at the start of an address.
const maxURL = 2048

// Request is something that a page asks for.
type Request struct {
	URL string
	// Page is the URL of the document that asks, or "" when that is not known.
	Page   string
	Kind   Kind
	Method string
}

// subject is a Request made ready for matching.
type subject struct {
	Request
	lower            string
	host, pageHost   string
	hostStart        int
	party            party
	tokens           []uint32
	askedAsWholePage bool
}

func newSubject(r Request, tokens []uint32) subject {
	r.URL = r.URL[:min(len(r.URL), maxURL)]
	s := subject{Request: r, lower: strings.ToLower(r.URL), party: thirdParty, tokens: tokens}
	s.host, s.hostStart = hostOf(s.lower)
	s.pageHost, _ = hostOf(r.Page)
	if s.host == s.pageHost || site(s.host) == site(s.pageHost) {
		s.party = firstParty
	}
	for start, end := range tokenSpans(s.lower) {
		s.tokens = append(s.tokens, hashToken(s.lower[start:end]))
	}
	s.tokens = append(s.tokens, noToken)
	return s
}

// hostOf reads a URL as the browser spells it, and returns the host name with its offset.
func hostOf(url string) (host string, start int) {
	scheme, rest, found := strings.Cut(url, "://")
	if !found {
		return "", 0
	}
	host, _, _ = strings.Cut(rest, "/")
	login := strings.LastIndexByte(host, '@') + 1
	if host = host[login:]; strings.LastIndexByte(host, ':') > strings.LastIndexByte(host, ']') {
		host = host[:strings.LastIndexByte(host, ':')]
	}
	return host, len(scheme) + len("://") + login
}

func site(host string) string {
	if domain, err := publicsuffix.EffectiveTLDPlusOne(host); err == nil {
		return domain
	}
	return host
}

func (r *rule) matches(s *subject) bool {
	if s.askedAsWholePage && !r.wholePage || !s.askedAsWholePage && r.kinds&s.Kind == 0 || r.parties&s.party == 0 {
		return false
	}
	inScope := func() bool {
		return listAllows(r.from, s.pageHost, isUnder) && listAllows(r.to, s.host, isUnder) && listAllows(r.methods, s.Method, strings.EqualFold)
	}
	if r.regexp != nil {
		return inScope() && r.regexp() != nil && r.regexp().MatchString(s.URL)
	}
	return r.matchesURL(s) && inScope()
}

// listAllows applies a list such as "a|b|~c": no negated entry matches, and a plain one does if there is any.
func listAllows(list, value string, match func(value, entry string) bool) bool {
	if list == "" {
		return true
	}
	wanted, found := false, false
	for entry := range strings.SplitSeq(list, "|") {
		if entry, negated := strings.CutPrefix(entry, "~"); !negated {
			wanted, found = true, found || match(value, entry)
		} else if match(value, entry) {
			return false
		}
	}
	return found || !wanted
}

// isUnder reports whether host is the domain or below it. "example.*" stands for every public suffix.
func isUnder(host, domain string) bool {
	if name, found := strings.CutSuffix(domain, ".*"); found && strings.Contains(host, name) {
		suffix, _ := publicsuffix.PublicSuffix(host)
		host, domain = strings.TrimSuffix(host, "."+suffix), name
	}
	rest, found := strings.CutSuffix(host, domain)
	return found && (rest == "" || rest[len(rest)-1] == '.')
}

func (r *rule) matchesURL(s *subject) bool {
	url := s.lower
	if r.matchCase && len(s.URL) == len(url) {
		url = s.URL
	}
	if r.anchor != atHost {
		return matchPattern(r.pattern, url, r.anchor == anywhere, r.toEnd)
	}
	for i := range len(s.host) {
		if (i == 0 || s.host[i-1] == '.') && matchPattern(r.pattern, url[s.hostStart+i:], false, r.toEnd) {
			return true
		}
	}
	return false
}

// matchPattern takes each piece between stars at its first place, which never has to be undone.
func matchPattern(pattern, text string, floats, toEnd bool) bool {
	for {
		piece, rest, more := strings.Cut(pattern, "*")
		after, found := findPiece(piece, text, floats, toEnd && !more)
		if !found || !more {
			return found
		}
		pattern, text, floats = rest, after, true
	}
}

func findPiece(piece, text string, floats, toEnd bool) (after string, found bool) {
	literal, _, _ := strings.Cut(piece, "^")
	for {
		if floats {
			at := strings.Index(text, literal)
			if at < 0 {
				return "", false
			}
			text = text[at:]
		}
		if startsWith(text, piece) && (!toEnd || len(text) <= len(piece)) {
			return text[min(len(piece), len(text)):], true
		}
		if !floats || text == "" {
			return "", false
		}
		text = text[1:]
	}
}

// startsWith reads "^" in piece as one separator, or as the end of the text.
func startsWith(text, piece string) bool {
	for i := range len(piece) {
		if piece[i] == '^' {
			if i < len(text) && (isTokenByte(text[i]) || strings.IndexByte("_-.%", text[i]) >= 0) {
				return false
			}
		} else if i >= len(text) || text[i] != piece[i] {
			return false
		}
	}
	return true
}
