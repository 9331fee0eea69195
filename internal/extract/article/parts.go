package article

import (
	"slices"
	"strings"

	"github.com/pilothouse-dev/pilothouse/internal/extract/link"
	"github.com/pilothouse-dev/pilothouse/internal/extract/prose"
	"github.com/pilothouse-dev/pilothouse/state"
)

// part is what a block is for, as far as its own markup and shape tell.
type part int

const (
	unknown part = iota
	// furniture stands in or around articles and is none of their text: menus, captions, bylines, offers.
	furniture
	// elsewhere is prose that is not the article's, such as comments.
	elsewhere
	// teasers is a list of other pages, each with a few lines about it.
	teasers
)

var (
	isFurnitureTag  = prose.SetOf("nav aside footer header figcaption button label dialog menu select textarea address")
	isFurnitureRole = prose.SetOf("navigation complementary contentinfo banner dialog alertdialog menu menubar search toolbar button tablist")
	isFurnitureWord = prose.SetOf(`ad ads advert adverts advertisement advertising adsense dfp sponsor sponsored promo promotion banner cta
		share sharing shares sharedaddy social follow newsletter subscribe subscription signup login register donate donation
		nav navbar navigation menu breadcrumb breadcrumbs pagination pager sidebar rail footer masthead toolbar tools
		caption captions credit credits cutline gallery slideshow carousel slider lightbox
		byline author authors bio meta metadata timestamp date dateline tags topics categories
		copyright disclaimer disclosure legal cookie cookies consent gdpr modal popup overlay tooltip print rating toc editsection noprint navbox`)
	isElsewhereWord = prose.SetOf(`comment comments commentlist disqus replies respond kommentare comentarios commentaires
		related relatedposts recommended recommendations recirc recirculation popular trending outbrain taboola teaser teasers`)
	isFigureTag = prose.SetOf("figure")
)

// classify gives each block its part. What holds the headline frames the article, whatever it is called.
func (t *tree) classify(headline *line) {
	own := t.ownArticle(headline)
	for _, b := range t.blocks {
		if b.parent != nil && (!b.holds(headline) || b.Tag == "header" && b.length < 1000) {
			b.part = t.partOf(b)
		}
		if b.Tag == "article" && own != nil && b.first >= own.end && !b.isBody() {
			b.part = elsewhere // The next story of an endless page.
		}
	}
}

// ownArticle returns the <article> around the headline, if that has some text too.
func (t *tree) ownArticle(headline *line) *block {
	if headline == nil {
		return nil
	}
	own, worth := headline.within(isArticleTag), 0.0
	for i := headline.index; own != nil && i < own.end; i++ {
		if worth += t.lines[i].worth(); worth > 250 {
			return own
		}
	}
	return nil
}

func (t *tree) partOf(b *block) part {
	switch {
	case b.isBody():
		return unknown
	case slices.ContainsFunc(b.words, isElsewhereWord), b.Role == "comment":
		return elsewhere
	case t.listsTeasers(b):
		return teasers
	case t.embedsPost(b):
		return unknown
	case isFurnitureTag(b.Tag), isFurnitureRole(b.Role), slices.ContainsFunc(b.words, isFurnitureWord), b.Pinned:
		return furniture
	case isFigureTag(b.Tag) && b.pictures > 0:
		return furniture
	}
	return unknown
}

// isBody reports whether the page itself calls the block an article's body.
func (b *block) isBody() bool { return slices.Contains(strings.Fields(b.Names), "articleBody") }

var isQuotationTag = prose.SetOf("blockquote")

// embedsPost recognises a quoted post, whose wrapper is often called "social".
func (t *tree) embedsPost(b *block) bool {
	if b.first == b.end || b.Tag == "aside" {
		return false
	}
	quotation := t.lines[b.first].within(isQuotationTag)
	return quotation != nil && quotation.length == b.length && b.linked > 0
}

// listsTeasers recognises a row of like cards, each a linked title with a few lines about another page.
func (t *tree) listsTeasers(b *block) bool {
	const fewest = 3
	if len(b.children) < fewest {
		return false
	}
	cards, length := 0, 0
	for _, child := range b.children {
		if t.isTeaser(child) {
			cards, length = cards+1, length+child.length
		}
	}
	return cards >= fewest && length*10 >= b.length*8
}

func (t *tree) isTeaser(b *block) bool {
	const longest, shortestTitle = 700, 20
	lines := t.lines[b.first:b.end]
	return len(lines) > 1 && b.length < longest && b.Tag != "tr" && slices.ContainsFunc(lines[:min(len(lines), 3)], func(l *line) bool {
		return l.length >= shortestTitle && l.linkShare() > 0.9 && !t.leavesSite(l)
	})
}

// leavesSite tells the items of a "ten best" article, which link to what they describe, from teasers.
func (t *tree) leavesSite(l *line) bool {
	return t.canonical != "" && slices.ContainsFunc(l.Spans, func(span state.Span) bool {
		return span.Href != "" && !link.SameSite(span.Href, t.address) && !link.SameSite(span.Href, t.canonical)
	})
}

// partBelow returns the strongest part among the line's blocks inside an ancestor.
func (l *line) partBelow(ancestor *block) part {
	strongest := unknown
	for b := l.block; b != nil && b != ancestor; b = b.parent {
		strongest = max(strongest, b.part)
	}
	return strongest
}
