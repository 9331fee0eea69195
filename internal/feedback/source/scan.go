package source

import (
	"bytes"
	"slices"
	"strings"
)

// tag is an opening tag in a source file, in JSX, a single-file component, a server's template or a string.
type tag struct {
	name   string
	offset int
	// attributes are those that the toolbar reports. A map for each tag would double the memory of a search.
	attributes []value
	// spreads is set when the tag may get attributes that it does not name.
	spreads bool
	// words are the runs of fixed text directly inside, and code is the expressions and directives between them.
	words    []string
	code     []byte
	parent   *tag
	children []*tag
	// depth counts the braces that are open directly inside, while scanning.
	depth int
}

// value is an attribute's value as written.
type value struct {
	// name is the attribute's in the DOM.
	name     string
	text     string
	computed bool
	// fixed is the part that is there whatever the expressions give.
	fixed string
}

// attribute returns nil for one that is not written.
func (t *tag) attribute(name string) *value {
	if at := slices.IndexFunc(t.attributes, func(v value) bool { return v.name == name }); at >= 0 {
		return &t.attributes[at]
	}
	return nil
}

// isElement tells an HTML element from a component or a framework's own tag.
func (t *tag) isElement() bool {
	return t.name[0] >= 'a' && !strings.ContainsAny(t.name, ".:-") && !slices.Contains([]string{"template", "slot", "component", "transition", "teleport"}, t.name)
}

const (
	voidElements = " area base br col embed hr img input link meta source track wbr "
	maxNesting   = 200
	maxTagBytes  = 16 << 10
)

// scanner is no parser of any one language. It finds the tags of all of them, and tells fixed text from code.
type scanner struct {
	text string
	at   int
	open []*tag
	tags *[]*tag
	run  []byte
	// nesting counts the scanners around this one.
	nesting int
}

// scan returns the tags of a file.
func scan(text string) []*tag {
	var tags []*tag
	(&scanner{text: text, tags: &tags}).all()
	return tags
}

// within scans a stretch of code, such as a script or an attribute's expression, for tags of its own.
func (s *scanner) within(from, to int) {
	if s.nesting < 8 {
		(&scanner{text: s.text[:to], at: from, tags: s.tags, nesting: s.nesting + 1}).all()
	}
}

func (s *scanner) top() *tag {
	if len(s.open) == 0 {
		return nil
	}
	return s.open[len(s.open)-1]
}

func (s *scanner) inCode() bool { return s.top() == nil || s.top().depth > 0 }

func (s *scanner) all() {
	for s.at < len(s.text) {
		c := s.text[s.at]
		if (c == '<' || c == '{' || c == '/') && s.comment() {
			continue
		}
		if c == '<' && (s.directive() || s.closing() || s.opening()) {
			continue
		}
		s.at++
		top := s.top()
		switch {
		case top == nil:
		case c == '{':
			s.run = bytes.TrimSuffix(s.run, []byte("$"))
			s.endRun()
			top.depth++
			top.code = append(top.code, c)
		case top.depth > 0:
			top.code = append(top.code, c)
			if c == '}' {
				top.depth--
			}
		default:
			s.run = append(s.run, c)
		}
	}
	s.endRun()
}

func (s *scanner) endRun() {
	run, top := strings.TrimSpace(string(s.run)), s.top()
	s.run = s.run[:0]
	if run == "" || top == nil {
		return
	}
	// Markup in a program's strings has format verbs and concatenations in it, and Razor and Blade have @.
	if run[0] == '@' || slices.ContainsFunc([]string{"%s", "%d", "%v", `" +`, `"+`, "' +", "'+", "` +", "`+", `" .`, "' ."}, func(mark string) bool { return strings.Contains(run, mark) }) {
		top.code = append(top.code, run...)
	} else {
		top.words = append(top.words, run)
	}
}

// skipPast moves past the next end, or to the end of the text, and returns what it passed.
func (s *scanner) skipPast(end string) string {
	passed, _, _ := strings.Cut(s.text[s.at:], end)
	s.at = min(s.at+len(passed)+len(end), len(s.text))
	return passed
}

func (s *scanner) comment() bool {
	rest := s.text[s.at:]
	for _, marks := range [...][2]string{
		{"<!--", "-->"}, {"{/*", "*/}"}, {"{# ", "#}"}, {"{{/*", "*/}}"}, {"{{--", "--}}"}, {"{{!--", "--}}"}, {"{% comment", "endcomment %}"}, {"<>", ">"}, {"</>", ">"},
	} {
		if strings.HasPrefix(rest, marks[0]) {
			s.skipPast(marks[1])
			return true
		}
	}
	if !s.inCode() || (s.at > 0 && !isSpace(s.text[s.at-1])) {
		return false
	}
	switch {
	case strings.HasPrefix(rest, "//"):
		s.skipPast("\n")
	case strings.HasPrefix(rest, "/*"):
		s.skipPast("*/")
	default:
		return false
	}
	return true
}

// directive passes <% … %> and <? … ?>.
func (s *scanner) directive() bool {
	start, rest := s.at, s.text[s.at:]
	if !strings.HasPrefix(rest, "<%") && !strings.HasPrefix(rest, "<?") {
		return false
	}
	s.endRun()
	code := s.skipPast(rest[1:2] + ">")
	if top := s.top(); top != nil {
		top.code = append(top.code, code...)
	}
	s.within(start+1, start+len(code))
	return true
}

func isSpace(c byte) bool  { return c == ' ' || c == '\n' || c == '\t' || c == '\r' }
func isLetter(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' }
func isWord(c byte) bool   { return isLetter(c) || (c >= '0' && c <= '9') || c == '_' }

func (s *scanner) nameAt(start int) string {
	end := start
	for end < len(s.text) && (isWord(s.text[end]) || strings.IndexByte(".:-", s.text[end]) >= 0) {
		end++
	}
	if end == start || !isLetter(s.text[start]) {
		return ""
	}
	return s.text[start:end]
}

func (s *scanner) closing() bool {
	if !strings.HasPrefix(s.text[s.at:], "</") {
		return false
	}
	name := s.nameAt(s.at + 2)
	if name == "" {
		return false
	}
	s.endRun()
	s.skipPast(">")
	for i, open := range slices.Backward(s.open) {
		if open.name == name {
			s.open = s.open[:i]
			break
		}
	}
	return true
}

func (s *scanner) opening() bool {
	name := s.nameAt(s.at + 1)
	// In code, what follows a word is a type argument or a comparison.
	if name == "" || (s.inCode() && s.at > 0 && isWord(s.text[s.at-1]) && !strings.HasSuffix(s.text[:s.at], `\n`)) {
		return false
	}
	s.endRun()
	s.closeImplied(name)
	t := &tag{name: name, offset: s.at, parent: s.top()}
	*s.tags = append(*s.tags, t)
	if t.parent != nil {
		t.parent.children = append(t.parent.children, t)
	}
	s.at += 1 + len(name)
	switch closed := s.attributes(t); {
	case closed || listed(voidElements, name):
	case name == "script" || name == "style":
		start := s.at
		s.within(start, start+len(s.skipPast("</"+name+">")))
	case len(s.open) < maxNesting:
		s.open = append(s.open, t)
	}
	return true
}

// closeImplied ends the elements whose closing tags HTML lets one leave out.
func (s *scanner) closeImplied(next string) {
	for top := s.top(); top != nil; top = s.top() {
		var ends string
		switch top.name {
		case "li", "option", "tr":
			ends = " " + top.name + " "
		case "td", "th":
			ends = " td th tr "
		case "dt", "dd":
			ends = " dt dd "
		case "p":
			ends = " p div ul ol table form section h1 h2 h3 h4 "
		}
		if !listed(ends, next) {
			return
		}
		s.open = s.open[:len(s.open)-1]
	}
}
