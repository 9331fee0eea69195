package article

import (
	"slices"
	"strings"

	"github.com/pilothouse-dev/pilothouse/internal/extract/prose"
)

// paragraph is one part of the body. Code and table rows join several lines, and make no claims.
type paragraph struct {
	lines []*line
	// joint stands between the lines of code or the cells of a row.
	joint string
	group *block
}

var isCodeTag = prose.SetOf("pre")

func paragraphsOf(body []*line) []paragraph {
	var paragraphs []paragraph
	length := lengthOf(body)
	for _, l := range body {
		next := paragraph{lines: []*line{l}}
		if row := l.dataRow(); row != nil {
			next.group, next.joint = row, " | "
		} else if code := l.within(isCodeTag); code != nil && !isPlainText(code, length) {
			next.group, next.joint = code, "\n"
		}
		if last := len(paragraphs) - 1; last >= 0 && next.group != nil && paragraphs[last].group == next.group {
			paragraphs[last].lines = append(paragraphs[last].lines, l)
		} else {
			paragraphs = append(paragraphs, next)
		}
	}
	return paragraphs
}

// isPlainText tells a document that is all preformatted, such as a text file or a mail, from the code in an article.
func isPlainText(pre *block, bodyLength int) bool { return pre.length >= bodyLength }

func (p paragraph) text() string {
	if p.group == nil {
		return p.lines[0].text()
	}
	var parts []string
	if p.group.Tag == "pre" {
		parts = p.group.Runs()
	} else {
		for _, cell := range p.group.children {
			parts = append(parts, strings.Join(cell.Runs(), " "))
		}
	}
	return strings.Join(parts, p.joint)
}

var isRowTag = prose.SetOf("tr")

// dataRow returns the line's row in a table of data, and nil in one that only lays the page out.
func (l *line) dataRow() *block {
	const longestCell = 3
	row := l.within(isRowTag)
	if row == nil || row.parent == nil || len(row.children) < 2 || slices.ContainsFunc(row.children, func(cell *block) bool { return cell.end-cell.first > longestCell }) {
		return nil
	}
	if len(row.parent.children) == 1 && row.parent.Tag != "thead" && row.length > 300 {
		return nil
	}
	return row
}
