package article

import (
	"slices"
	"strings"

	"github.com/pilothouse-dev/pilothouse/internal/extract/prose"
	"github.com/pilothouse-dev/pilothouse/internal/lazy"
	"github.com/pilothouse-dev/pilothouse/state"
)

var (
	isListedTag  = prose.SetOf("li dt dd td th blockquote pre")
	isVerbatim   = prose.SetOf("th pre blockquote")
	isArticleTag = prose.SetOf("article")
)

// body returns the lines of the article's text, or none when the page only points to other pages.
func (t *tree) body(headline *line, description string) []*line {
	t.classify(headline)
	core := t.core(headline, description)
	if core == nil {
		return t.briefBody(headline)
	}
	if t.lines[core.first].partBelow(nil) == teasers && t.lines[core.end-1].partBelow(nil) == teasers {
		return nil
	}
	t.pardon(core)
	model := t.model(core)
	found := t.widen(core, model, headline)
	for b := range core.upward() {
		if b.length <= found.root.length {
			b.part = unknown
		}
	}
	if headline != nil && found.first <= headline.index && headline.index < model.index {
		found.first = headline.index + 1
	}
	kept := slices.DeleteFunc(slices.Clone(t.lines[found.first:found.end]), func(l *line) bool {
		return l.partBelow(found.root) != unknown || isLinkList(l, found.root) || isCaption(l, model, found.root) || isAside(l) || t.isBesideColumn(l, model)
	})
	return trimEnds(t.dropOrphans(kept), model)
}

// briefBody returns the sentences of an <article> that is too short to hold any prose.
func (t *tree) briefBody(headline *line) []*line {
	at := slices.IndexFunc(t.blocks, func(b *block) bool { return b.Tag == "article" && (headline == nil || b.holds(headline)) })
	if at < 0 {
		return nil
	}
	own := t.blocks[at]
	return slices.DeleteFunc(slices.Clone(t.lines[own.first:own.end]), func(l *line) bool {
		return l.isHeading() || l.linked > 0 || l.partBelow(own) != unknown || !prose.EndsSentence(l.Text)
	})
}

// pardon clears the part of furniture without which there would be no article: its name meant something else.
func (t *tree) pardon(core *block) {
	const enough = 400
	for b := core; ; b.part = unknown {
		worth := 0.0
		for _, l := range t.lines[core.first:core.end] {
			if l.partBelow(core) == unknown {
				worth += l.worth()
			}
		}
		at := slices.IndexFunc(b.children, func(child *block) bool { return child.length*2 > core.length && child.part <= furniture })
		if worth >= enough || at < 0 {
			return
		}
		b = b.children[at]
	}
}

func isLinkList(l *line, root *block) bool {
	if quoted := l.within(isVerbatim); quoted != nil && quoted.length < root.length/2 || l.dataRow() != nil && l.dataRow().linkShare() < 0.8 {
		return false
	}
	if l.linkShare() > 0.8 && (!prose.EndsSentence(l.Text) || l.linked == l.length) {
		return true
	}
	for b := l.block; b != root && b != nil; b = b.parent {
		if b.end-b.first > 1 && b.linkShare() > 0.6 && b.length < root.length/2 {
			return true
		}
	}
	return false
}

var photoCredit = lazy.Regexp(`(?i)^\(?(photos?|fotos?|images?|pictures?|illustration|credit|image (credit|source)|photo credit|bild|source)\s*(:|by |courtesy|via )|getty images|\bap photo|shutterstock|©`)

// isCaption recognises the few words that go with a picture.
func isCaption(l, model *line, root *block) bool {
	const longest = 350
	if l.length > longest || l.isHeading() || l.within(isQuotationTag) != nil {
		return false
	}
	if slices.ContainsFunc(l.Spans, func(span state.Span) bool { return len(span.Text)*10 > len(l.Text)*7 && namesFurniture(span.Names) }) {
		return true
	}
	if photoCredit().MatchString(l.Text) && (l.afterPicture || l.length < 100) || l.afterPicture && isSmallPrint(l, model) {
		return true
	}
	for b := l.block; b != root && b != nil && b.length <= longest; b = b.parent {
		if b.pictures > 0 && !isParagraphTag(b.Tag) && b.Tag != "td" {
			return l.kind() != model.kind()
		}
	}
	return false
}

func namesFurniture(names string) bool {
	return slices.ContainsFunc(nameWords(names), func(word string) bool { return isFurnitureWord(word) || isElsewhereWord(word) })
}

var (
	advertLabel = lazy.Regexp(`(?i)^[^\pL\d]*(advertisement|advertising|ad|sponsored( content)?|anzeige|werbung|publicidad|publicidade|publicité|pubblicità|реклама|广告|広告|(story|article) continues( below.*)?|continue reading.*|loading|share( this.{0,20})?)[^\pL\d]*$`)
	pointer     = lazy.Regexp(`(?i)^[^\pL\d]*(read (more|also|next)|also read|see (also|more)|related( \w+)?|more|watch|also|recommended|don.t miss|up next|leia (também|mais)|lea también|lee también|lire aussi|à lire aussi|leggi anche|lesen sie auch|mehr zum thema|baca juga|читайте также)\s*[:|>»–—-]`)
	appeal      = lazy.Regexp(`(?i)\b(sign up (for|to|here|now)|subscribe (to|now|here)|follow (us|me|him|her|@?\w+ ?\w*) (on|at)|click here|like us on|all rights reserved|download (the|our) .{0,20}app|our newsletter|can be reached at|(email|contact) (him|her|us|me) at)\b`)
)

// isAside recognises the lines in an article's own column that speak for the site.
func isAside(l *line) bool {
	const longest = 250
	return l.length < longest && l.within(isVerbatim) == nil && (advertLabel().MatchString(l.Text) || l.linked > 0 && pointer().MatchString(l.Text))
}

// dropOrphans removes the headings of link lists that were removed.
func (t *tree) dropOrphans(kept []*line) []*line {
	var lines []*line
	for i, l := range kept {
		introduces := l.length < 60 && (l.isHeading() || strings.HasSuffix(l.Text, ":") || l.Font.Bold)
		lostNext := i+1 < len(kept) && kept[i+1].index > l.index+1 && t.lines[l.index+1].linkShare() > 0.8
		if !introduces || !lostNext {
			lines = append(lines, l)
		}
	}
	return lines
}

// trimEnds removes the labels before the first prose, and the labels, appeals and small print after the last.
func trimEnds(lines []*line, model *line) []*line {
	isLabel := func(l *line) bool {
		return l.length < 80 && (!prose.EndsSentence(l.Text) && l.within(isListedTag) == nil || byPrefix().MatchString(l.Text) && nameInText(l.Text) != "")
	}
	first, end := 0, len(lines)
	for first < end && isLabel(lines[first]) && !isList(lines[first:min(first+shortestList, end)], model) {
		first++
	}
	for ; first < end; end-- {
		last := lines[end-1]
		closes := isLabel(last) || last.isHeading() || isSmallPrint(last, model) || last.length < 300 && appeal().MatchString(last.Text)
		if !closes || isList(lines[max(end-shortestList, first):end], model) {
			break
		}
	}
	if lengthOf(lines[first:end])*2 < lengthOf(lines) {
		return lines
	}
	return lines[first:end]
}

const shortestList = 5

// isList recognises verse, or a list that the writer typed as paragraphs: short lines in a row, set as the text is.
func isList(lines []*line, model *line) bool {
	return len(lines) == shortestList && lines[shortestList-1].index-lines[0].index < shortestList && !slices.ContainsFunc(lines, func(l *line) bool {
		return l.kind() != model.kind() || l.length < 12 || l.length > 100 || l.linkShare() > 0.6
	})
}

func lengthOf(lines []*line) int {
	length := 0
	for _, l := range lines {
		length += l.length
	}
	return length
}
