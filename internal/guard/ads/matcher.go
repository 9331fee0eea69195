// Package ads tells ads and trackers from a page's other requests, by filter lists in the syntax of EasyList.
package ads

import (
	"hash/maphash"
	"iter"
	"slices"
	"strings"
)

// Matcher is a set of parsed lists. It is safe for concurrent use.
type Matcher struct {
	// hosts holds the rules that only name a host, which are most of every list, as sorted hashes of the name.
	// The lowest bits of each are the rule's parties.
	hosts []uint64
	seed  maphash.Seed

	blocks, important, exceptions, exemptPages index
}

// Parse reads filter lists and hosts files. It passes over the lines that it has no use for.
func Parse(lists ...string) *Matcher {
	m := &Matcher{seed: maphash.MakeSeed()}
	cancelled, lines := map[string]bool{}, 0
	for _, list := range lists {
		lines += strings.Count(list, "\n")
		for line := range strings.Lines(list) {
			if line = strings.TrimSpace(line); strings.HasSuffix(line, "badfilter") {
				cancelled[strings.TrimRight(strings.TrimSuffix(line, "badfilter"), ",$")] = true
			}
		}
	}
	m.hosts = make([]uint64, 0, lines)
	for _, list := range lists {
		for line := range filters(list) {
			if !cancelled[line] {
				m.add(line)
			}
		}
	}
	slices.Sort(m.hosts)
	for _, x := range []*index{&m.blocks, &m.important, &m.exceptions, &m.exemptPages} {
		x.build()
	}
	return m
}

func (m *Matcher) add(line string) {
	r, ok := parseRule(line)
	if !ok {
		return
	}
	host, ends := strings.CutSuffix(r.pattern, "^")
	if plain := r.kinds == anyKind && r.from+r.to+r.methods == "" && !r.exception && !r.important && !r.toEnd; plain && r.anchor == atHost && ends && isHostName(host) {
		m.hosts = append(m.hosts, m.hash(host)|uint64(r.parties))
		return
	}
	// Parsed again from a copy, so that the rule does not keep the whole list in memory.
	kept, _ := parseRule(strings.Clone(line))
	x := &m.blocks
	switch {
	case r.exception:
		x = &m.exceptions
	case r.important:
		x = &m.important
	}
	x.rules = append(x.rules, &kept)
	if r.wholePage {
		m.exemptPages.rules = append(m.exemptPages.rules, &kept)
	}
}

// Empty reports whether nothing can be blocked.
func (m *Matcher) Empty() bool { return len(m.hosts)+len(m.blocks.rules)+len(m.important.rules) == 0 }

// Blocks reports whether the lists block the request.
func (m *Matcher) Blocks(r Request) bool {
	s := newSubject(r, make([]uint32, 0, 64))
	if m.important.matches(&s) {
		return true
	}
	if !m.blocksHost(&s) && !m.blocks.matches(&s) || m.exceptions.matches(&s) {
		return false
	}
	page := newSubject(Request{URL: r.Page, Page: r.Page}, s.tokens[:0])
	page.askedAsWholePage = true
	return !m.exemptPages.matches(&page)
}

func (m *Matcher) blocksHost(s *subject) bool {
	for host := s.host; host != ""; _, host, _ = strings.Cut(host, ".") {
		hash := m.hash(host)
		for _, parties := range []party{s.party, anyParty} {
			if _, found := slices.BinarySearch(m.hosts, hash|uint64(parties)); found {
				return true
			}
		}
	}
	return false
}

func (m *Matcher) hash(host string) uint64 { return maphash.String(m.seed, host) &^ uint64(anyParty) }

func isHostName(text string) bool {
	for i := range len(text) {
		if b := text[i]; !isTokenByte(b) && b != '.' && b != '-' && b != '_' {
			return false
		}
	}
	return text != ""
}

// filters yields the lines that may be network filters, with a hosts file's lines turned into such.
func filters(list string) iter.Seq[string] {
	return func(yield func(string) bool) {
		var conditions []bool
		for line := range strings.Lines(list) {
			line = strings.TrimSpace(line)
			if strings.HasPrefix(line, "!#") {
				conditions = follow(line, conditions)
			}
			if line == "" || strings.IndexByte("![#<", line[0]) >= 0 || slices.Contains(conditions, false) {
				continue
			}
			if line = asFilter(line); line != "" && !yield(line) {
				return
			}
		}
	}
}

func asFilter(line string) string {
	if strings.HasPrefix(line, "0.0.0.0") || strings.HasPrefix(line, "127.0.0.1") {
		if words := strings.Fields(line); len(words) > 1 {
			if line = words[1]; !strings.Contains(line, ".") || line == words[0] {
				return ""
			}
			return "||" + line + "^"
		}
	}
	if _, after, found := strings.Cut(line, "#"); found && strings.HasPrefix(strings.TrimLeft(after, "@?$%"), "#") {
		return "" // hides elements
	}
	return line
}

// follow applies one of uBlock Origin's directives to the conditions that are open.
func follow(directive string, conditions []bool) []bool {
	name, expression, _ := strings.Cut(directive, " ")
	switch last := len(conditions) - 1; {
	case name == "!#if":
		return append(conditions, holds(expression))
	case name == "!#else" && last >= 0:
		conditions[last] = !conditions[last]
	case name == "!#endif" && last >= 0:
		return conditions[:last]
	}
	return conditions
}

func holds(expression string) bool {
	fails := func(term string) bool {
		name, negated := strings.CutPrefix(strings.Trim(term, " ()"), "!")
		return (name == "env_chromium" || name == "ext_ublock") == negated
	}
	return slices.ContainsFunc(strings.Split(expression, "||"), func(all string) bool {
		return !slices.ContainsFunc(strings.Split(all, "&&"), fails)
	})
}
