package snapshot

import (
	"net/url"
	"strings"
	"unicode"

	"github.com/pilothouse-dev/pilothouse/internal/clip"
)

const maxPathChars = 48

// links shortens the targets of a page's links.
type links struct{ page *url.URL }

func newLinks(pageURL string) links {
	page, err := url.Parse(pageURL)
	if err != nil {
		page = &url.URL{}
	}
	return links{page}
}

// short gives a target as a path, with its host when that is another. A slug that only repeats the link's words,
// and the end of a long address, become "…".
func (l links) short(href, name string) string {
	target, err := url.Parse(href)
	switch {
	case href == "" || err != nil:
		return ""
	case target.Host == "":
		return clip.Text(href, maxPathChars)
	}
	path := target.Path
	if target.Host == l.page.Host && path == l.page.Path {
		if target.RawQuery == l.page.RawQuery && target.Fragment != "" {
			return clip.Text("#"+target.Fragment, maxPathChars)
		} else if target.RawQuery != "" {
			path = ""
		}
	}
	segments := strings.Split(path, "/")
	for i, segment := range segments {
		if repeats(segment, name) {
			path = strings.Join(append(segments[:i], "…"), "/")
			target.RawQuery = ""
			break
		}
	}
	if target.Host != l.page.Host {
		path = strings.TrimPrefix(target.Host, "www.") + strings.TrimSuffix(path, "/")
	}
	if target.RawQuery != "" && len(path)+len(target.RawQuery) < maxPathChars {
		path += "?" + target.RawQuery
	} else if target.RawQuery != "" {
		path += "?…"
	}
	return clip.Text(path, maxPathChars)
}

func words(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) })
}

// repeats reports a slug of several words, most of which the name has.
func repeats(segment, name string) bool {
	slug := words(segment)
	if len(slug) < 3 {
		return false
	}
	name = strings.ToLower(name)
	shared := 0
	for _, word := range slug {
		if strings.Contains(name, word) {
			shared++
		}
	}
	return 2*shared >= len(slug)
}

// Address shortens an address for a reply: to its path, when it is on the page's own host.
func Address(address, pageURL string) string {
	const maxAddressChars = 200
	if path, found := strings.CutPrefix(address, origin(pageURL)+"/"); found {
		address = "/" + path
	}
	return Inline(address, maxAddressChars)
}

func origin(pageURL string) string {
	page := newLinks(pageURL).page
	return page.Scheme + "://" + page.Host
}
