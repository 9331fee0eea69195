// Package table reads a page's tables and ARIA grids as rows under their headers.
package table

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/pilothouse-dev/pilothouse/state"
)

// Table is one table of data.
type Table struct {
	Caption string `json:"caption,omitempty"`
	// Headers are distinct. Stacked ones are joined by " / ", and a column without one is "column N".
	Headers []string `json:"headers"`
	Rows    []Row    `json:"rows"`
	// Incomplete says why Rows is not the whole table.
	Incomplete string `json:"incomplete,omitempty"`
}

// Row encodes as an object with a member for each header, in order. A cell that spans several has its text in each.
type Row struct {
	Headers, Cells []string
}

// MarshalJSON keeps the order of the columns, which a map would lose.
func (r Row) MarshalJSON() ([]byte, error) {
	members := make([]string, len(r.Headers))
	for i, header := range r.Headers {
		name, _ := json.Marshal(header) // Strings always encode.
		value, _ := json.Marshal(r.Cells[i])
		members[i] = string(name) + ":" + string(value)
	}
	return []byte("{" + strings.Join(members, ",") + "}"), nil
}

// Is reports whether a node is a table or a grid.
func Is(n *state.Node) bool {
	switch n.Role {
	case "table", "grid", "treegrid":
		return true
	case "presentation", "none":
		return false
	}
	return n.Tag == "table"
}

// All returns the tables of data in a node, and leaves out those that only lay the page out.
func All(root *state.Node) []Table {
	tables := []Table{}
	var lone *source
	for _, node := range outermostGrids(root) {
		s := sourceOf(node)
		// Widgets with a fixed header draw it as a table of its own, above that of the rows.
		if lone != nil && s.headerRows == 0 && len(s.rows) > 0 && s.width() == lone.width() {
			s.rows, s.headerRows, tables = slices.Concat(lone.rows, s.rows), lone.headerRows, tables[:len(tables)-1]
		}
		if lone = nil; s.holdsData() {
			tables = append(tables, s.table())
			if s.headerRows == len(s.rows) {
				lone = &s
			}
		}
	}
	return tables
}

// outermostGrids returns every table but those that an ARIA grid is drawn with.
func outermostGrids(n *state.Node) []*state.Node {
	var found []*state.Node
	if Is(n) {
		if found = append(found, n); n.Tag != "table" {
			return found
		}
	}
	for i := range n.Children {
		found = append(found, outermostGrids(&n.Children[i])...)
	}
	return found
}

// Of reads a node that is a table, whatever it is used for.
func Of(node *state.Node) Table { return sourceOf(node).table() }

func (s source) table() Table {
	grid, complete := gridOf(s.rows)
	t := Table{Caption: s.caption, Headers: []string{}, Rows: []Row{}}
	headerRows := min(s.headerRows, len(grid))
	var columns []int
	for column := range widthOf(grid) {
		if slices.ContainsFunc(grid, func(row []string) bool { return at(row, column) != "" }) {
			columns = append(columns, column)
			t.Headers = append(t.Headers, distinct(cmp.Or(headerOf(grid[:headerRows], column), fmt.Sprintf("column %d", column+1)), t.Headers))
		}
	}
	for _, row := range grid[headerRows:] {
		cells := make([]string, len(columns))
		for i, column := range columns {
			cells[i] = at(row, column)
		}
		if slices.ContainsFunc(cells, func(cell string) bool { return cell != "" }) {
			t.Rows = append(t.Rows, Row{t.Headers, cells})
		}
	}
	if !complete {
		t.Incomplete = fmt.Sprintf("the table has more than %d columns or %d cells", MaxColumns, MaxCells)
	} else if s.rowCount > len(s.rows) || s.rowCount < 0 {
		t.Incomplete = fmt.Sprintf("the page has drawn only %d of the grid's rows; scroll or page it for the others", len(t.Rows))
	}
	return t
}

func headerOf(rows [][]string, column int) string {
	var parts []string
	for _, row := range rows {
		if text := at(row, column); text != "" {
			parts = append(parts, text)
		}
	}
	return strings.Join(slices.Compact(parts), " / ")
}

func distinct(header string, taken []string) string {
	name := header
	for n := 2; slices.Contains(taken, name); n++ {
		if name = fmt.Sprintf("%s (%d)", header, n); n > 9 {
			name = fmt.Sprintf("%s (%d)", header, len(taken)+n)
		}
	}
	return name
}
