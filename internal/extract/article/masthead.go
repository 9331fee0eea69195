package article

import (
	"slices"

	"github.com/pilothouse-dev/pilothouse/internal/extract/prose"
)

var (
	isQuotationOrCaption = prose.SetOf("blockquote figcaption nav")
	isHeaderTag          = prose.SetOf("header")
	isSideTag            = prose.SetOf("aside")
	isCreditWord         = prose.SetOf("caption photo image photographer")
)

// masthead returns the lines where an article names its author and date, the likeliest first: those between the
// headline and the text, then a few before the headline, then a few after the text.
func (t *tree) masthead(headline *line, body []*line) []*line {
	if len(body) == 0 {
		return nil
	}
	start, end := body[0].index, body[len(body)-1].index
	top := max(start-8, 0)
	if headline != nil && headline.index <= start {
		top = headline.index + 1
	}
	between := func(from, to int) []*line {
		return t.lines[min(max(from, 0), len(t.lines)):min(max(to, from, 0), len(t.lines))]
	}
	above := slices.Clone(between(top-5, top))
	slices.Reverse(above)
	// A site's own header often shows today's date.
	above = slices.DeleteFunc(above, func(l *line) bool {
		header := l.within(isHeaderTag)
		return header != nil && !header.holds(headline) && l.within(isArticleTag) == nil
	})
	lines := slices.Concat(between(top, min(start+2, top+40)), above, between(max(start-6, top+40), start), between(end, end+7))
	return slices.DeleteFunc(lines, func(l *line) bool {
		return l == headline || l.length > 250 || l.partBelow(nil) > max(furniture, body[0].partBelow(nil)) ||
			l.index > end && l.within(isSideTag) != nil || l.within(isQuotationOrCaption) != nil || slices.ContainsFunc(l.block.words, isCreditWord)
	})
}
