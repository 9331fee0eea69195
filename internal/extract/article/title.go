package article

import (
	"slices"
	"strings"

	"github.com/pilothouse-dev/pilothouse/internal/extract/prose"
	"github.com/pilothouse-dev/pilothouse/internal/lazy"
)

var titleSeparator = lazy.Regexp(`\s+[-–—|·•»:/~]+\s+|\s*[|｜]\s*|_`)

// titles returns the declared titles, each without the site's name.
func (d declarations) titles() []field {
	titles := slices.Concat(d.property("headline"), d.meta("og:title", "twitter:title", "citation_title", "dc.title"),
		[]field{{plain(d.Title), Source{Source: fromTitle}}})
	for i := range titles {
		titles[i].value = d.withoutSite(titles[i].value)
	}
	return slices.DeleteFunc(titles, func(title field) bool { return title.value == "" || d.isSite(title.value) })
}

func (d declarations) withoutSite(title string) string {
	separators := titleSeparator().FindAllStringIndex(title, -1)
	for _, at := range separators {
		if d.isSite(title[at[1]:]) {
			return title[:at[0]]
		}
		if d.isSite(title[:at[0]]) {
			return title[at[1]:]
		}
	}
	if head, tail, ok := strings.Cut(title, " | "); ok && len(head) > len(tail) {
		return head
	}
	return title
}

func (d declarations) isSite(name string) bool {
	key := prose.Key(name)
	return key != "" && slices.ContainsFunc(d.sites, func(site string) bool { return prose.Key(site) == key })
}

var (
	isTopHeading = prose.SetOf("h1")
	isMenuTag    = prose.SetOf("nav")
)

// siteInTitle finds the name of a site that declares none: its title joins two headings, and the site's stands first.
func (t *tree) siteInTitle(title string) []string {
	places := map[string]int{}
	for _, l := range slices.Backward(t.lines) {
		if l.isHeading() {
			places[prose.Key(l.Text)] = l.index + 1
		}
	}
	for _, at := range titleSeparator().FindAllStringIndex(title, -1) {
		head, tail := title[:at[0]], title[at[1]:]
		switch first, second := places[prose.Key(head)], places[prose.Key(tail)]; {
		case first == 0 || second == 0:
		case first > second:
			return []string{tail}
		case len(head) < len(tail) && t.lines[first-1].linked > 0:
			return []string{head}
		}
	}
	return nil
}

// headline returns the line that shows the article's title, or nil.
func (t *tree) headline(d declarations) *line {
	const longest = 300
	titles := d.titles()
	var best *line
	bestScore := 0.55
	for _, l := range t.lines {
		if l.length > longest || l.length < 10 && !l.isHeading() {
			continue
		}
		text := l.headingText()
		score := prominence(l)
		// A page may repeat its title in a bar far above the text.
		if slices.ContainsFunc(t.lines[l.index+1:min(l.index+20, len(t.lines))], func(next *line) bool { return next.length-next.linked > 120 }) {
			score += 0.05
		}
		if score+1 <= bestScore || d.isSite(text) {
			continue
		}
		if score += likeness(text, titles); score > bestScore {
			best, bestScore = l, score
		}
	}
	return best
}

// prominence says how much a line looks like a headline, whatever its words.
func prominence(l *line) float64 {
	score := min(max(l.Font.Size-16, 0)/100, 0.2)
	switch {
	case l.within(isTopHeading) != nil:
		score += 0.45
	case l.isHeading():
		score += 0.15
	case slices.Contains(l.block.words, "title"), slices.Contains(l.block.words, "headline"):
		score += 0.05
	default:
		score -= 0.2
	}
	if l.linkShare() > 0.9 {
		score -= 0.2
	}
	if l.within(isMenuTag) != nil {
		score -= 0.6
	}
	return score
}

// likeness is 1 for a text that is one of the titles, and 0 for one that shares little with any.
func likeness(text string, titles []field) float64 {
	best := 0.0
	for _, title := range titles {
		inTitle := prose.Overlap(text, title.value)
		if inTitle >= 0.3 {
			best = max(best, inTitle*min(1, 1.4*prose.Overlap(title.value, text)))
		}
	}
	return best
}

// headingText returns the whole of a heading that is broken over several lines.
func (l *line) headingText() string {
	text := l.Text
	if isHeadingTag(l.block.Tag) && len(l.block.children) == 0 && len(l.block.Children) <= 4 {
		text = strings.Join(l.block.Runs(), " ")
	}
	return prose.Squeeze(strings.TrimSuffix(text, "¶"))
}

// title prefers the headline that a reader sees, when the page's declarations or its place vouch for it.
func title(d declarations, headline *line, body []*line) field {
	titles := d.titles()
	if headline == nil {
		return first(titles)
	}
	text := headline.headingText()
	if at := slices.IndexFunc(titles, func(title field) bool { return title.value == text }); at >= 0 && titles[at].Source.Source != fromTitle {
		return titles[at]
	}
	leadsBody := len(body) > 0 && body[0].index > headline.index && body[0].index-headline.index < 25 && headline.linked == 0
	if likeness(text, titles) > 0.3 || leadsBody && (len(prose.Words(text)) > 3 || len(d.property("headline")) == 0) || len(titles) == 0 {
		return fieldAt(headline, text)
	}
	return first(titles)
}
