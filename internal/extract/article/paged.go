package article

import (
	"slices"

	"github.com/pilothouse-dev/pilothouse/internal/extract/prose"
	"github.com/pilothouse-dev/pilothouse/internal/lazy"
)

// A PDF has no menus or comments to tell from its text, only running heads and a title page.

func (b *block) isPDF() bool { return len(b.children) > 0 && b.children[0].Page > 0 }

// pagedHeadline returns the largest text of the first page, if that stands out.
func (t *tree) pagedHeadline() *line {
	var headline *line
	for _, l := range t.lines[:t.root.children[0].end] {
		if l.isHeading() && l.length > 3 && (headline == nil || l.Font.Size > headline.Font.Size) {
			headline = l
		}
	}
	return headline
}

func (t *tree) pagedBody(headline *line) []*line {
	return slices.DeleteFunc(slices.Clone(t.lines), func(l *line) bool { return l == headline || isFurnitureTag(l.block.Tag) })
}

// fileTitle matches what programs put in a PDF's title when the writer gave none.
var fileTitle = lazy.Regexp(`(?i)^(untitled|microsoft \w+ - |about:blank|\S+[/_]\S+$)|\.(docx?|odt|pdf|dvi|tex|html?|rtf|txt|indd|pptx?|xlsx?)$`)

func pagedTitle(d declarations, headline *line) field {
	if declared := first(d.meta("title")); declared.value != "" && !fileTitle().MatchString(declared.value) {
		return declared
	}
	if headline == nil {
		return field{}
	}
	return fieldAt(headline, prose.Squeeze(headline.Text))
}

// pagedMasthead returns the short lines under the title.
func (t *tree) pagedMasthead(headline *line) []*line {
	if headline == nil {
		return nil
	}
	under := t.lines[headline.index+1 : min(headline.index+7, t.root.children[0].end)]
	return slices.DeleteFunc(slices.Clone(under), func(l *line) bool { return l.length > 100 || isFurnitureTag(l.block.Tag) })
}
