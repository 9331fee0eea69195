package hosts

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"path"
	"slices"
	"strings"
	"unicode"
)

// List is a set of host patterns: "example.com", "*.example.com", "127.0.0.1:3000", "10.1.0.0/16".
// A pattern with no port matches every port. The empty list matches nothing.
type List []pattern

type pattern struct {
	glob    string
	network netip.Prefix
	// port is 0 for any.
	port uint16
	text string
}

// ParseList reads entries, each of which may hold several patterns between commas or spaces.
func ParseList(entries ...string) (List, error) {
	var list List
	separates := func(r rune) bool { return r == ',' || unicode.IsSpace(r) }
	for _, text := range strings.FieldsFunc(strings.Join(entries, ","), separates) {
		p, err := parsePattern(text)
		if err != nil {
			return nil, fmt.Errorf("%.80q: %w", text, err)
		}
		p.text = text
		list = append(list, p)
	}
	return list, nil
}

func parsePattern(text string) (pattern, error) {
	if network, err := netip.ParsePrefix(text); err == nil {
		return pattern{network: network.Masked()}, nil
	}
	if scheme, rest, found := strings.Cut(strings.ToLower(text), "://"); found {
		if scheme != "http" && scheme != "https" && scheme != "*" {
			return pattern{}, errors.New("only http and https hosts can be listed")
		}
		text = rest
	}
	// Dropping a path would allow more than was written.
	name, rest, _ := strings.Cut(text, "/")
	if strings.Trim(rest, "*") != "" {
		return pattern{}, fmt.Errorf("a path cannot be listed; write %q for the whole host", name)
	}
	var p pattern
	if host, port, err := net.SplitHostPort(name); err == nil {
		if name = host; port != "*" {
			if p.port, err = parsePort(port); err != nil {
				return pattern{}, err
			}
		}
	}
	if strings.HasPrefix(name, ".") {
		return pattern{}, fmt.Errorf("write %q for the subdomains", "*"+name)
	}
	var err error
	p.glob, err = canonicalGlob(strings.TrimSuffix(strings.TrimPrefix(name, "["), "]"))
	return p, err
}

func canonicalGlob(name string) (string, error) {
	if !strings.Contains(name, "*") {
		return canonical(name)
	}
	glob, ok := asciiName(name)
	if !ok {
		return "", errors.New("not a host pattern")
	}
	return glob, nil
}

// isNumeric reports a pattern of addresses rather than of names.
func (p pattern) isNumeric() bool {
	return p.network.IsValid() || strings.Contains(p.glob, ":") ||
		strings.Trim(p.glob, "0123456789.*") == "" && strings.Trim(p.glob, ".*") != ""
}

func (p pattern) matches(h Host) bool {
	if p.port != 0 && p.port != h.Port {
		return false
	}
	ip, isIP := h.IP()
	if p.network.IsValid() {
		return p.network.Contains(ip)
	}
	// 192.168.*.* must not match the name 192.168.example.com.
	if p.isNumeric() && !isIP {
		return false
	}
	matched, _ := path.Match(p.glob, h.Name) // a glob holds no character that could make it malformed
	return matched
}

// Match reports whether a pattern matches the host.
func (l List) Match(h Host) bool {
	return slices.ContainsFunc(l, func(p pattern) bool { return p.matches(h) })
}

// MatchURL reports whether a pattern matches the host of an http, https or blob URL.
func (l List) MatchURL(address string) bool {
	h, err := FromURL(address)
	return err == nil && l.Match(h)
}

// String returns the patterns as they were written, between commas.
func (l List) String() string {
	texts := make([]string, len(l))
	for i, p := range l {
		texts[i] = p.text
	}
	return strings.Join(texts, ",")
}
