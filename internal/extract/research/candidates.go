package research

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/pilothouse-dev/pilothouse/internal/extract/link"
	"github.com/pilothouse-dev/pilothouse/internal/extract/prose"
	"github.com/pilothouse-dev/pilothouse/internal/guard/confirm"
	"github.com/pilothouse-dev/pilothouse/state"
)

// candidate is a link of the index that may lead to an article.
type candidate struct {
	url string
	// labels joins those of all the links to it, and card is the text around them.
	labels, card string
	likelihood   float64
	relevance    float64
	onSite       bool
}

// A link is likely to be an article's with a headline for its label or a slug for its address, and plainly so with both.
const likely, plain = 1.5, 3.5

// candidatesOf returns the index's links to articles, best first, and counts all the pages that it links to.
func candidatesOf(index *state.Document, about topic) (candidates []*candidate, links int) {
	byKey := map[string]*candidate{link.Key(index.URL): nil}
	cards := cardsOf(&index.Body)
	for anchor := range link.Anchors(&index.Body) {
		key, target := link.Key(anchor.URL), addressOf(anchor.URL)
		c, seen := byKey[key]
		if !seen && !target.isNoArticle() && !confirm.IsSigned(anchor.URL) {
			c = &candidate{url: anchor.URL, likelihood: ruledOut, onSite: link.SameSite(anchor.URL, index.URL)}
			candidates = append(candidates, c)
		}
		if byKey[key] = c; c != nil && len(c.card) < 4*longestCard {
			card := cards.around(anchor)
			c.labels, c.card = c.labels+" "+anchor.Label, c.card+" "+card
			c.likelihood = max(c.likelihood, target.likelihood()+placeLikelihood(anchor, card))
		}
	}
	candidates = likeliest(candidates)
	about.score(candidates)
	// Editors put their main stories first, so the page's order decides among links that are plainly articles.
	slices.SortStableFunc(candidates, func(a, b *candidate) int {
		return cmp.Or(cmp.Compare(b.relevance, a.relevance), cmp.Compare(min(b.likelihood, plain), min(a.likelihood, plain)))
	})
	return candidates, len(byKey) - 1
}

// likeliest keeps the likely links, or with none of those, all that are not ruled out.
func likeliest(candidates []*candidate) []*candidate {
	balance := 0
	for _, c := range candidates {
		if c.likelihood >= likely {
			balance += map[bool]int{true: 3, false: -1}[c.onSite]
		}
	}
	// Links that leave a site are adverts and partners, unless such links are what the site is for.
	for _, c := range candidates {
		if !c.onSite && balance > 0 {
			c.likelihood = min(c.likelihood-2, likely)
		}
	}
	floor := 0.0
	if slices.ContainsFunc(candidates, func(c *candidate) bool { return c.likelihood >= likely }) {
		floor = likely
	}
	return slices.DeleteFunc(candidates, func(c *candidate) bool { return c.likelihood < floor })
}

const (
	ruledOut = -10
	// headline is the length of a short one.
	headline = 25
)

var (
	isOtherRelation = prose.SetOf("tag category author next prev sponsored")
	isMenu          = prose.SetOf("nav navigation menu menubar contentinfo pagination")
	isHeading       = prose.SetOf("h1 h2 h3 h4 h5 h6")
)

// isSectionFront recognises a page of headlines whose longest teaser has been taken for its text.
func isSectionFront(doc *state.Document, found *Finding) bool {
	const fewestHeadlines = 8
	headlines := 0
	for anchor := range link.Anchors(&doc.Body) {
		if prose.Length(anchor.Label) >= headline && placeLikelihood(anchor, "") >= likely {
			headlines++
		}
	}
	return headlines >= fewestHeadlines && prose.Length(found.Body) < longestCard && found.PublishedAt == nil
}

// placeLikelihood says how much a link's label and place look like a teaser's.
func placeLikelihood(anchor link.Anchor, card string) float64 {
	if slices.ContainsFunc(strings.Fields(anchor.Names), isOtherRelation) {
		return ruledOut
	}
	score, inArticle := 0.0, false
	for _, block := range anchor.Blocks {
		inArticle = inArticle || block.Tag == "article"
		switch {
		case isMenu(block.Tag), isMenu(block.Role), block.Tag == "footer" && !inArticle:
			return ruledOut
		case block.Tag == "aside":
			score--
		case isHeading(block.Tag):
			score += 1.5
		}
	}
	if length := prose.Length(anchor.Label); length >= headline {
		score += 2
	} else if inArticle || prose.Length(card) >= length+2*headline {
		score += 0.5
	}
	return score
}

const longestCard = 700

// cards holds the text of the blocks that are small enough to be about one page.
type cards map[*state.Node]string

func cardsOf(root *state.Node) cards {
	c := cards{}
	c.add(root)
	return c
}

// add returns a block's text and the articles that it links to, and whether it is small enough for a card.
func (c cards) add(node *state.Node) (text string, headlines map[string]bool, small bool) {
	text, headlines, small = node.Text, map[string]bool{}, true
	for _, span := range append(slices.Clip(node.Spans), state.Span{Markup: node.Markup}) {
		if normal, ok := link.Normalize(span.Href); ok && !addressOf(normal).isNoArticle() && (span.Text == "" || len(prose.Words(span.Text)) > 1) {
			headlines[link.Key(normal)] = true
		}
	}
	for i := range node.Children {
		inner, targets, innerSmall := c.add(&node.Children[i])
		if small = small && innerSmall && len(text) <= longestCard; small {
			text += " " + inner
			maps.Copy(headlines, targets)
		}
	}
	if small = small && len(text) <= longestCard && len(headlines) <= 1; small {
		c[node] = text
	}
	return text, headlines, small
}

func (c cards) around(anchor link.Anchor) string {
	for _, block := range anchor.Blocks {
		if text, ok := c[block]; ok {
			return text
		}
	}
	return ""
}
