package table

// The limits of one table. Spans let a few bytes of markup stand for millions of cells.
const (
	MaxColumns = 1000
	MaxCells   = 2_000_000
)

// carry is a cell that reaches into later rows.
type carry struct {
	text string
	// until is the first row that it does not reach.
	until int
}

// gridOf gives each cell's text to every place that it covers. It reports false when a limit cut the table short.
func gridOf(rows []sourceRow) (grid [][]string, complete bool) {
	var carried []carry
	complete = true
	for y, row := range rows {
		if y > 0 && row.group != rows[y-1].group {
			clear(carried)
		}
		if (y+1)*len(carried) > MaxCells {
			return grid, false
		}
		x := 0
		for _, cell := range row.cells {
			for x < len(carried) && carried[x].until > y {
				x++
			}
			if cell.Cell.Column > 0 {
				x = cell.Cell.Column - 1
			}
			end := x + max(cell.Cell.Columns, 1)
			complete = complete && end <= MaxColumns
			end = min(end, MaxColumns)
			carried = append(carried, make([]carry, max(end-len(carried), 0))...)
			for text := cellText(cell); x < end; x++ {
				carried[x] = carry{text, y + max(cell.Cell.Rows, 1)}
			}
		}
		grid = append(grid, textsAt(carried, y))
	}
	return grid, complete
}

func textsAt(carried []carry, y int) []string {
	texts := make([]string, len(carried))
	for x, c := range carried {
		if c.until > y {
			texts[x] = c.text
		}
	}
	return texts
}

func widthOf(grid [][]string) int {
	if len(grid) == 0 {
		return 0
	}
	return len(grid[len(grid)-1])
}

func at(row []string, column int) string {
	if column < len(row) {
		return row[column]
	}
	return ""
}
