package source

import "strings"

// attributes reads the rest of an opening tag, and reports whether it closes itself.
func (s *scanner) attributes(t *tag) (closed bool) {
	limit := min(len(s.text), s.at+maxTagBytes)
	for s.at < limit {
		rest := s.text[s.at:limit]
		switch {
		case rest[0] == '>':
			s.at++
			return false
		case strings.HasPrefix(rest, "/>"):
			s.at += 2
			return true
		case s.comment():
		case strings.HasPrefix(rest, "// "):
			s.skipPast("\n")
		case rest[0] == '{' || strings.HasPrefix(rest, "<%") || strings.HasPrefix(rest, "<?"):
			t.spreads = true
			s.expression(limit)
		case rest[0] == '<':
			return true // This was no tag after all.
		case isSpace(rest[0]) || rest[0] == '/' || rest[0] == '=':
			s.at++
		default:
			s.attribute(t, limit)
		}
	}
	return true
}

func (s *scanner) attribute(t *tag, limit int) {
	start := s.at
	for s.at < limit && !isSpace(s.text[s.at]) && strings.IndexByte("=<>/{", s.text[s.at]) < 0 {
		s.at++
	}
	name, bound := domName(s.text[start:s.at])
	var v value
	if s.at+1 < limit && s.text[s.at] == '=' {
		s.at++
		v = s.value(limit)
	}
	switch name {
	case "v-if", "v-else", "v-else-if", "v-for", "x-if", "x-for", "*ngif", "*ngfor", "if", "each":
		if t.parent != nil {
			t.parent.code = append(t.parent.code, " if "...)
		}
	case "v-bind":
		t.spreads = true
	case "v-html", "v-text", "x-text", "text", "innerhtml", "dangerouslysetinnerhtml":
		t.code = append(t.code, v.text...)
	}
	if name != "class" && weightOf(name) == 0 {
		return
	}
	// A fixed class may stand beside a bound one. An attribute after a template's {% if %} may be left out.
	if bound || t.spreads {
		v.fixed, v.computed = "", true
	}
	if earlier := t.attribute(name); earlier != nil {
		*earlier = value{name: name, text: earlier.text + " " + v.text, fixed: earlier.fixed + " " + v.fixed, computed: true}
		return
	}
	v.name = name
	t.attributes = append(t.attributes, v)
}

// domName gives the attribute that a framework's spelling sets, and whether it is bound to an expression.
func domName(written string) (name string, bound bool) {
	name = strings.ToLower(written)
	for _, prefix := range []string{"v-bind:", "x-bind:", "bind:", "th:", ":", "[attr.", "["} {
		if rest, ok := strings.CutPrefix(name, prefix); ok {
			name, bound = strings.TrimSuffix(rest, "]"), true
			break
		}
	}
	switch {
	case name == "classname":
		return "class", bound
	case name == "htmlfor":
		return "for", bound
	case name == "to":
		return "href", bound
	case strings.HasPrefix(name, "class:") || strings.HasPrefix(name, "class.") || name == "ngclass" || name == "classlist":
		return "class", true
	}
	return name, bound
}

func (s *scanner) value(limit int) value {
	// In a program's string, the quotes around a value are escaped.
	escaped := strings.HasPrefix(s.text[s.at:limit], `\"`)
	if escaped {
		s.at++
	}
	quote := s.text[s.at]
	quoted := quote == '"' || quote == '\''
	if quoted {
		s.at++
	}
	start, computed := s.at, false
	for s.at < limit {
		rest := s.text[s.at:limit]
		if (quoted && rest[0] == quote) || (!quoted && (isSpace(rest[0]) || rest[0] == '>' || strings.HasPrefix(rest, "/>"))) {
			break
		}
		if rest[0] == '{' || strings.HasPrefix(rest, "<%") || strings.HasPrefix(rest, "<?") {
			computed = true
			s.expression(limit)
		} else {
			s.at++
		}
	}
	text := s.text[start:s.at]
	if quoted && s.at < limit {
		s.at++
	}
	if escaped {
		text = strings.TrimSuffix(text, `\`)
	}
	if !computed && !strings.HasPrefix(text, "@") && !strings.Contains(text, "%s") && !strings.Contains(text, "%d") {
		return value{text: text, fixed: text}
	}
	// The word that touches the first expression may be only the start of one.
	before := text[:strings.IndexAny(text, "{<@%")]
	return value{text: text, computed: true, fixed: before[:strings.LastIndexAny(before, " \t\n")+1]}
}

// expression passes a directive, or braces and all that is in them. JSX may hold tags there.
func (s *scanner) expression(limit int) {
	start := s.at
	if s.text[start] == '<' {
		s.skipPast(s.text[start+1:start+2] + ">")
		return
	}
	for depth := 0; s.at < limit; {
		switch s.text[s.at] {
		case '{':
			depth++
		case '}':
			depth--
		}
		if s.at++; depth == 0 {
			break
		}
	}
	s.within(start+1, s.at)
}
