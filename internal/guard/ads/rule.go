package ads

import (
	"regexp"
	"strings"
	"sync"
)

// Kind is a set of resource types.
type Kind uint16

// The resource types that lists tell apart.
const (
	Other Kind = 1 << iota
	Script
	Image
	Stylesheet
	Font
	Media
	Frame
	XHR
	Ping

	anyKind = Ping<<1 - 1
)

var kindNames = map[string]Kind{
	"other": Other, "script": Script, "image": Image, "stylesheet": Stylesheet, "css": Stylesheet, "font": Font,
	"media": Media, "subdocument": Frame, "frame": Frame, "xmlhttprequest": XHR, "xhr": XHR, "ping": Ping,
	"beacon": Ping, "all": anyKind,
	// These are never asked about, but they still narrow a rule.
	"document": 0, "doc": 0, "popup": 0, "popunder": 0, "websocket": 0, "object": 0,
}

// party is a set of relations between a request and its page.
type party uint8

const (
	firstParty party = 1 << iota
	thirdParty

	anyParty = firstParty | thirdParty
)

type anchor uint8

const (
	anywhere anchor = iota
	atStart
	// atHost is the start of the host name or of one of its labels.
	atHost
)

// rule is one network filter: https://github.com/gorhill/uBlock/wiki/Static-filter-syntax.
type rule struct {
	pattern string
	// regexp stands in for the pattern when it is set. It returns nil for an expression that Go cannot run.
	regexp func() *regexp.Regexp
	// from, to and methods are values between bars, each of which "~" may negate.
	from, to, methods string
	kinds             Kind
	parties           party
	anchor            anchor

	toEnd, matchCase, exception, important bool
	// wholePage marks an exception for all that a page asks for.
	wholePage bool
}

// parseRule returns false for a line that is no network filter, or that asks for what is not done here.
func parseRule(line string) (r rule, ok bool) {
	line, r.exception = strings.CutPrefix(line, "@@")
	r.kinds, r.parties = anyKind, anyParty
	if at := strings.LastIndexByte(line, '$'); at >= 0 && !isRegexp(line) {
		if !r.setOptions(line[at+1:]) {
			return r, false
		}
		line = line[:at]
	}
	r.setPattern(line)
	// A stray line must not block the whole web.
	return r, len(r.pattern) > 2 || r.from != "" || r.to != "" || r.exception && r.pattern != ""
}

func isRegexp(text string) bool {
	return len(text) > 2 && text[0] == '/' && text[len(text)-1] == '/'
}

func (r *rule) setPattern(text string) {
	if isRegexp(text) {
		r.pattern = text[1 : len(text)-1]
		source := r.pattern
		if !r.matchCase {
			source = "(?i)" + source
		}
		r.regexp = sync.OnceValue(func() *regexp.Regexp {
			compiled, _ := regexp.Compile(source)
			return compiled
		})
		return
	}
	if rest, found := strings.CutPrefix(text, "||"); found {
		text, r.anchor = rest, atHost
	} else if rest, found := strings.CutPrefix(text, "|"); found {
		text, r.anchor = rest, atStart
	}
	text, r.toEnd = strings.CutSuffix(text, "|")
	if strings.HasPrefix(text, "*") {
		text, r.anchor = strings.TrimLeft(text, "*"), anywhere
	}
	if strings.HasSuffix(text, "*") {
		text, r.toEnd = strings.TrimRight(text, "*"), false
	}
	if r.pattern = text; !r.matchCase {
		r.pattern = strings.ToLower(text)
	}
}

func (r *rule) setOptions(options string) bool {
	var only, except Kind
	narrowed := false
	for option := range strings.SplitSeq(options, ",") {
		name, value, _ := strings.Cut(strings.TrimSpace(option), "=")
		name, negated := strings.CutPrefix(name, "~")
		kind, isKind := kindNames[name]
		switch {
		case isKind && negated:
			except |= kind
		case isKind:
			only, narrowed = only|kind, true
			r.wholePage = r.wholePage || r.exception && (name == "document" || name == "doc")
		case !r.setOption(name, value, negated):
			return false
		}
	}
	if narrowed {
		r.kinds = only
	}
	r.kinds &^= except
	return r.kinds != 0 || r.wholePage
}

func (r *rule) setOption(name, value string, negated bool) bool {
	switch name {
	case "third-party", "3p", "first-party", "1p":
		if r.parties = firstParty; (name == "third-party" || name == "3p") != negated {
			r.parties = thirdParty
		}
	case "domain", "from":
		r.from = value
	case "to":
		r.to = value
	case "denyallow":
		r.to = "~" + strings.ReplaceAll(value, "|", "|~")
	case "method":
		r.methods = value
	case "important":
		r.important = true
	case "match-case":
		r.matchCase = true
	case "redirect", "rewrite", "empty", "mp4":
		// The request is blocked with no stand-in. As an exception, this only cancels the stand-in.
		return !r.exception
	case "reason":
	default:
		return false
	}
	return true
}
