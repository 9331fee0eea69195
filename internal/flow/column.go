package flow

import (
	"slices"
	"strings"

	"github.com/pilothouse-dev/pilothouse/internal/clip"
	"github.com/pilothouse-dev/pilothouse/internal/flow/wording"
	"github.com/pilothouse-dev/pilothouse/state"
)

// cell is one of a table's row, with the header above it.
type cell struct{ header, text string }

// cellsAround returns the row of a control under its table's headers, or nil when it has none that can be trusted.
func cellsAround(page state.Page, c *state.Control) []cell {
	has := func(line state.Line, is func(*state.Control) bool) bool {
		return slices.ContainsFunc(line.Parts, func(p state.Part) bool { return p.Control != nil && is(p.Control) })
	}
	at := slices.IndexFunc(page.Lines, func(line state.Line) bool {
		return line.Kind == state.Row && has(line, func(other *state.Control) bool { return other.Ref == c.Ref })
	})
	first := at
	for first > 0 && page.Lines[first-1].Kind == state.Row {
		first--
	}
	if first == at {
		return nil
	}
	top := page.Lines[first]
	headers, texts := cellTexts(top), cellTexts(page.Lines[at])
	isRecord := wording.HasDigit(top.Text()) || strings.Contains(top.Text(), "@") || has(top, func(other *state.Control) bool { return other.Name == c.Name })
	if isRecord || len(headers) != len(texts) {
		return nil
	}
	cells := make([]cell, len(texts))
	for i := range cells {
		cells[i] = cell{header: headers[i], text: texts[i]}
	}
	return cells
}

// cellTexts leaves out checkboxes and fields, which borrow their names from other cells.
func cellTexts(row state.Line) (texts []string) {
	for _, part := range row.Parts {
		if part.Cell || len(texts) == 0 {
			texts = append(texts, "")
		}
		if part.Control == nil || familyOf(part.Control.Role) == pressed {
			last := &texts[len(texts)-1]
			*last = wording.Squeeze(*last + " " + state.Line{Parts: []state.Part{part}}.Text())
		}
	}
	return texts
}

// columns returns, for each input that picks a table's row, the header of the column that holds it.
func (f frame) columns(c *state.Control, picks []string, views []state.Page) map[string]string {
	var columns map[string]string
	for _, page := range views {
		cells := cellsAround(page, c)
		for _, name := range picks {
			at := slices.IndexFunc(cells, func(each cell) bool { return mentions(each.text, f.values[name]) })
			if at >= 0 && cells[at].header != "" {
				if columns == nil {
					columns = map[string]string{}
				}
				columns[name] = clip.Text(cells[at].header, maxQuotedChars)
			}
		}
	}
	return columns
}

// columnFit says whether an input stands under the header that it had in the lesson. Where the lesson had none,
// a header with the input's own name will do.
func (s *search) columnFit(c *state.Control, name, pattern string) evidence {
	cells, taught := cellsAround(s.page, c), wording.Of(s.target.Columns[name])
	for _, each := range cells {
		header := wording.Of(each.header)
		held := holds(pattern, name, each.text, s.values)
		switch {
		case len(header) == 0:
		case header.Equal(taught) && !mentions(each.text, s.values[name]):
			return differs
		case held && (header.Equal(taught) || len(taught) == 0 && header.Equal(wording.OfCode(name))):
			return agrees
		}
	}
	return unknown
}
