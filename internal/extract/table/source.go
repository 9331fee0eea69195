package table

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pilothouse-dev/pilothouse/internal/extract/prose"
	"github.com/pilothouse-dev/pilothouse/state"
)

// source is a table as the page wrote it.
type source struct {
	caption    string
	rows       []sourceRow
	headerRows int
	rowCount   int
	nested     bool
}

type sourceRow struct {
	// group is the thead, tbody or tfoot, which a cell's span of rows does not leave.
	group *state.Node
	box   state.Box
	cells []*state.Node
}

func sourceOf(table *state.Node) source {
	s := source{rowCount: table.RowCount}
	s.collect(table, table)
	if table.Tag != "table" {
		s.rows = asDrawn(s.rows)
	}
	slices.SortStableFunc(s.rows, func(a, b sourceRow) int { return cmp.Compare(groupOrder[a.group.Tag], groupOrder[b.group.Tag]) })
	if len(s.rows) > 1 && s.caption == "" && s.rows[0].isTitle() && s.rows[1].isHeader() {
		s.caption, s.rows = cellText(s.rows[0].cells[0]), s.rows[1:]
	}
	for s.headerRows < len(s.rows) && s.rows[s.headerRows].isHeader() && (s.headerRows == 0 || !s.rows[s.headerRows].isTitle()) {
		s.headerRows++
	}
	if s.headerRows == 0 && len(s.rows) > 1 && s.rows[0].isBold() && !s.rows[1].isBold() {
		s.headerRows = 1
	}
	return s
}

var groupOrder = map[string]int{"thead": -1, "tfoot": 1}

func (s *source) collect(n, group *state.Node) {
	for i := range n.Children {
		switch child := &n.Children[i]; {
		case child.Tag == "caption" || child.Role == "caption":
			s.caption = cellText(child)
		case child.Tag == "tr" || child.Role == "row":
			s.rows = append(s.rows, sourceRow{group, child.Box, s.cellsOf(child, nil)})
		case child.Tag == "thead" || child.Tag == "tbody" || child.Tag == "tfoot":
			s.collect(child, child)
		default:
			s.collect(child, group)
		}
	}
}

var isCellRole = prose.SetOf("cell gridcell columnheader rowheader")

func (s *source) cellsOf(n *state.Node, cells []*state.Node) []*state.Node {
	for i := range n.Children {
		child := &n.Children[i]
		if child.Tag != "td" && child.Tag != "th" && !isCellRole(child.Role) {
			cells = s.cellsOf(child, cells)
			continue
		}
		cells = append(cells, child)
		for inner := range child.All() {
			s.nested = s.nested || Is(inner)
		}
	}
	return cells
}

// asDrawn orders a grid's rows by their place, and joins the halves of those with pinned columns. Grids that
// recycle their rows keep them in any order.
func asDrawn(rows []sourceRow) []sourceRow {
	if slices.ContainsFunc(rows, func(row sourceRow) bool { return row.box.Height == 0 }) {
		return rows
	}
	// A header stays put while the rows scroll under it.
	rank := func(row sourceRow) int { return map[bool]int{true: 0, false: 1}[row.isHeader()] }
	slices.SortStableFunc(rows, func(a, b sourceRow) int {
		return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(a.box.Y, b.box.Y), cmp.Compare(a.box.X, b.box.X))
	})
	var joined []sourceRow
	for _, row := range rows {
		if last := len(joined) - 1; last >= 0 && joined[last].box.Y == row.box.Y && rank(joined[last]) == rank(row) {
			joined[last].cells = append(joined[last].cells, row.cells...)
		} else {
			joined = append(joined, row)
		}
	}
	return joined
}

func (r sourceRow) isHeader() bool {
	isHeaderCell := func(cell *state.Node) bool {
		return cell.Role == "columnheader" || cell.Tag == "th" && cell.Role != "rowheader"
	}
	if r.group.Tag == "thead" {
		return true
	}
	// The corner above the rows' own headers is often an empty td.
	for i, cell := range r.cells {
		if !isHeaderCell(cell) && (i > 0 || cellText(cell) != "") {
			return false
		}
	}
	return slices.ContainsFunc(r.cells, isHeaderCell)
}

func (r sourceRow) isTitle() bool { return len(r.cells) == 1 && r.cells[0].Cell.Columns > 1 }

func (r sourceRow) isBold() bool {
	bold := false
	for _, cell := range r.cells {
		for node := range cell.All() {
			if node.Text != "" && !node.Font.Bold {
				return false
			}
			bold = bold || node.Text != ""
		}
	}
	return bold
}

func (s source) width() int {
	width := 0
	for _, cell := range s.rows[0].cells {
		width += max(cell.Cell.Columns, 1)
	}
	return width
}

func (s source) holdsData() bool {
	return s.headerRows > 0 || !s.nested && len(s.rows) > 1 && slices.ContainsFunc(s.rows, func(row sourceRow) bool { return len(row.cells) > 1 })
}

var isFieldTag = prose.SetOf("input select textarea")

// cellText returns what a cell shows: its text and its fields' values, or else what its pictures stand for.
func cellText(cell *state.Node) string {
	var texts, pictures []string
	note := func(m state.Markup) {
		if isFieldTag(m.Tag) {
			texts = append(texts, m.Value)
		} else if m.Tag == "img" {
			pictures = append(pictures, m.Value)
		}
	}
	for node := range cell.All() {
		note(node.Markup)
		texts = append(texts, node.Text)
		for _, span := range node.Spans {
			note(span.Markup)
		}
	}
	return cmp.Or(prose.Squeeze(strings.Join(texts, " ")), prose.Squeeze(strings.Join(pictures, " ")))
}
