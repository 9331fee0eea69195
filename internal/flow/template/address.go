package template

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/pilothouse-dev/pilothouse/internal/flow/wording"
)

// anything stands in a pattern for a path segment or a query value that differs from run to run.
const anything = "*"

// Origin returns the scheme, host and port of an http or https address, and "" for anything else.
func Origin(address string) string {
	u, err := url.Parse(address)
	if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return ""
	}
	defaultPort := map[string]string{"http": ":80", "https": ":443"}[u.Scheme]
	return u.Scheme + "://" + strings.TrimSuffix(strings.ToLower(u.Host), defaultPort)
}

// split returns an address's origin, or "" when that is home, and the rest. A user name and password are dropped.
func split(address, home string) (origin, rest string) {
	u, err := url.Parse(address)
	if origin = Origin(address); err != nil || origin == "" {
		return "", address
	}
	rest = u.RequestURI()
	if u.Fragment != "" {
		rest += "#" + u.EscapedFragment()
	}
	if origin == home && !strings.HasPrefix(rest, "//") {
		origin = ""
	}
	return origin, rest
}

// GeneraliseAddress returns an address as a template, relative to the origin home when it is there.
func (v Values) GeneraliseAddress(address, home string) string {
	for name, value := range v {
		if value == address {
			return Place(name, "")
		}
	}
	origin, rest := split(address, home)
	return origin + mapValues(rest, v.generaliseAddressPart, v.generalisePath)
}

// Pattern is GeneraliseAddress with ids, counts and tokens left open, for telling later whether an address is the same.
func (v Values) Pattern(address, home string) string {
	origin, rest := split(address, home)
	if before, fragment, found := strings.Cut(rest, "#"); found && !strings.ContainsAny(fragment, "/=") {
		rest = before // Only a route counts, not a place on the page.
	}
	open := func(part string) string {
		if literal, _ := url.PathUnescape(Literal(part)); wording.HasDigit(literal) || len(literal) > 40 {
			return anything
		}
		return part
	}
	return origin + mapValues(rest,
		func(value string) string { return open(v.generaliseAddressPart(value)) },
		func(path string) string {
			segments := strings.Split(v.generalisePath(path), "/")
			for i, segment := range segments {
				segments[i] = open(segment)
			}
			return strings.Join(segments, "/")
		})
}

// mapValues rewrites the path and the query's values of an address, and likewise those of a route in its fragment.
func mapValues(address string, value, path func(string) string) string {
	address, fragment, hasFragment := strings.Cut(address, "#")
	before, query, hasQuery := strings.Cut(address, "?")
	mapped := path(before)
	if hasQuery {
		pairs := strings.Split(query, "&")
		for i, pair := range pairs {
			if key, text, found := strings.Cut(pair, "="); found {
				pairs[i] = Escape(key) + "=" + value(strings.ReplaceAll(text, "+", "%20"))
			} else {
				pairs[i] = value(pair)
			}
		}
		mapped += "?" + strings.Join(pairs, "&")
	}
	if hasFragment {
		mapped += "#" + mapValues(fragment, value, path)
	}
	return mapped
}

func (v Values) generalisePath(path string) string {
	var template strings.Builder
	withSlashes := v.spellings(func(name, value string) []spelling {
		if !strings.Contains(value, "/") {
			return nil
		}
		return []spelling{{text: escapePath(value), place: Place(name, Path)}}
	})
	for _, piece := range Parse(generalise(path, withSlashes)) {
		if piece.Name != "" {
			template.WriteString(Place(piece.Name, piece.Filter))
			continue
		}
		segments := strings.Split(piece.Text, "/")
		for i, segment := range segments {
			segments[i] = v.generaliseAddressPart(segment)
		}
		template.WriteString(strings.Join(segments, "/"))
	}
	return template.String()
}

// generaliseAddressPart looks for the values in the decoded part. One without any keeps its own spelling.
func (v Values) generaliseAddressPart(part string) string {
	decoded, err := url.PathUnescape(part)
	if err != nil {
		return Escape(part)
	}
	general := generalise(decoded, v.spellings(func(name, value string) []spelling {
		return []spelling{{text: value, place: Place(name, "")}, {text: slug(value), place: Place(name, Slug)}}
	}))
	if len(Names(general)) == 0 {
		return Escape(part)
	}
	var template strings.Builder
	for _, piece := range Parse(general) {
		if piece.Name == "" {
			template.WriteString(escapeValue(piece.Text))
		} else {
			template.WriteString(Place(piece.Name, piece.Filter))
		}
	}
	return template.String()
}

func escapeValue(value string) string { return strings.ReplaceAll(url.QueryEscape(value), "+", "%20") }

func escapePath(value string) string { return strings.ReplaceAll(escapeValue(value), "%2F", "/") }

// FillAddress returns the absolute address for a template. A value cannot reach beyond its own place in it.
func (v Values) FillAddress(template, home string) (string, error) {
	pieces := Parse(template)
	if len(pieces) == 1 && pieces[0].Name != "" && pieces[0].Filter != Path {
		return v[pieces[0].Name], nil
	}
	var address strings.Builder
	if strings.HasPrefix(template, "/") || len(pieces) > 0 && pieces[0].Filter == Path {
		address.WriteString(home)
	}
	for _, piece := range pieces {
		if piece.Name == "" {
			address.WriteString(piece.Text)
			continue
		}
		escaped := escapeValue(v.Of(piece))
		if piece.Filter == Path {
			escaped = escapePath(v.Of(piece))
		}
		// Without its slash, a value that starts the path would lengthen the host's name.
		if before := address.String(); piece.Filter == Path && before == Origin(before) && !strings.HasPrefix(escaped, "/") {
			return "", fmt.Errorf("input %q is %q, but must start with a slash", piece.Name, v[piece.Name])
		}
		climbs := func(segment string) bool { return strings.Trim(segment, ".") == "" }
		if !strings.Contains(address.String(), "?") && slices.ContainsFunc(strings.Split(strings.Trim(escaped, "/"), "/"), climbs) {
			return "", fmt.Errorf("input %q is %q, which cannot be a part of an address", piece.Name, v[piece.Name])
		}
		address.WriteString(escaped)
	}
	return address.String(), nil
}

// Fit says how an address compares with a pattern.
type Fit int

// The fits, from worst to best.
const (
	// OtherRecord is the pattern's page for some other value than the input's.
	OtherRecord Fit = iota
	OtherPage
	SamePage
)

// Compare says how an address fits a pattern. Query parameters that the pattern lacks do not count.
func (v Values) Compare(pattern, address, home string) Fit {
	if v.compareParts(pattern, address, home, false) {
		return SamePage
	}
	if len(Names(pattern)) > 0 && v.compareParts(pattern, address, home, true) {
		return OtherRecord
	}
	return OtherPage
}

func (v Values) compareParts(pattern, address, home string, anyValue bool) bool {
	pattern = v.expandPaths(pattern)
	origin, rest := split(address, home)
	want, got := parts(pattern), parts(origin+rest)
	if len(want.path) != len(got.path) {
		return false
	}
	same := func(want, got string) bool {
		if want == anything || anyValue && len(Names(want)) > 0 {
			return true
		}
		return bare(v.FillWith(want, escapeValue)) == bare(got)
	}
	var others bool
	for key := range got.query {
		_, wanted := want.query[key]
		others = others || !wanted
	}
	for key, value := range want.query {
		// An open parameter may be gone, but not give way to another, as ?staff=1 does to ?active=1.
		if other, found := got.query[key]; !found && (value != anything || others) || !same(value, other) {
			return false
		}
	}
	return slices.EqualFunc(want.path, got.path, same)
}

// expandPaths fills the places whose values span several segments.
func (v Values) expandPaths(pattern string) string {
	for _, piece := range Parse(pattern) {
		if piece.Filter == Path {
			pattern = strings.ReplaceAll(pattern, Place(piece.Name, Path), escapePath(v[piece.Name]))
		}
	}
	return pattern
}

// bare reduces a part of an address to its letters and digits, since each site makes slugs in its own way.
func bare(part string) string {
	if decoded, err := url.QueryUnescape(part); err == nil {
		part = decoded
	}
	return strings.Join(wording.Tokens(part), "")
}

type addressParts struct {
	path  []string
	query map[string]string
}

func parts(address string) addressParts {
	found := addressParts{query: map[string]string{}}
	for i, half := range strings.SplitN(address, "#", 2) {
		if i > 0 && !strings.ContainsAny(half, "/=") {
			break
		}
		path, query, _ := strings.Cut(half, "?")
		found.path = append(found.path, strings.FieldsFunc(path, func(r rune) bool { return r == '/' })...)
		for pair := range strings.FieldsFuncSeq(query, func(r rune) bool { return r == '&' }) {
			key, value, _ := strings.Cut(pair, "=")
			found.query[key] = value
		}
	}
	return found
}

// Exact reports whether a pattern leaves nothing open.
func Exact(pattern string) bool { return !strings.Contains(pattern, anything) }
