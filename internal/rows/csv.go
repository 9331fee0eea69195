package rows

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
)

// The header is among the first lines, after any title and details of the export.
const headerLines = 50

// records reads CSV, and drops the spaces around a cell unless they are within quotes. encoding/csv will not do: it
// hides which cells were quoted, and the mode that allows 5" disk also lets an open quote swallow the later rows.
type records struct {
	delimiter rune
	// lines are those of the whole file, and next is the index of the first that is unread.
	lines []string
	next  int
}

// read returns the next record, and the number of its first line.
func (r *records) read() (cells []string, line int, err error) {
	if r.next == len(r.lines) {
		return nil, 0, io.EOF
	}
	rest := r.take()
	line = r.next
	for more := true; more; {
		if len(cells) == maxColumns {
			return nil, line, fmt.Errorf("line %d: %w", line, errWide)
		}
		var cell string
		opened := strings.TrimLeftFunc(rest, r.isPadding)
		if !strings.HasPrefix(opened, `"`) {
			cell, rest, more = strings.Cut(opened, string(r.delimiter))
			cells = append(cells, strings.TrimSpace(cell))
			continue
		}
		if cell, rest, err = r.quoted(opened[1:]); err != nil {
			return nil, line, fmt.Errorf("line %d: %w", line, err)
		}
		if rest, more = strings.CutPrefix(strings.TrimLeftFunc(rest, r.isPadding), string(r.delimiter)); !more && rest != "" {
			return nil, line, fmt.Errorf(`line %d: text follows a closing quote; within quotes, write a quote as ""`, line)
		}
		cells = append(cells, cell)
	}
	return cells, line, nil
}

func (r *records) isPadding(c rune) bool { return c != r.delimiter && unicode.IsSpace(c) }

func (r *records) take() string {
	r.next++
	return strings.TrimRight(r.lines[r.next-1], "\r")
}

// quoted reads up to the closing quote, which may be on a later line.
func (r *records) quoted(rest string) (cell, after string, err error) {
	var text strings.Builder
	for {
		part, after, found := strings.Cut(rest, `"`)
		text.WriteString(part)
		switch {
		case strings.HasPrefix(after, `"`):
			text.WriteByte('"')
			rest = after[1:]
		case found:
			return text.String(), after, nil
		case r.next == len(r.lines):
			return "", "", errors.New("a quote is never closed")
		default:
			text.WriteByte('\n')
			rest = r.take()
		}
	}
}

// findHeader returns the first line that has all the columns, or else the one that has most, and what follows it.
func findHeader(lines, columns []string, delimiters []rune) (best header, line int, body *records) {
	fewest := len(columns) + 1
	for i := range min(len(lines), headerLines) {
		for _, delimiter := range delimiters {
			r := &records{delimiter: delimiter, lines: lines[:min(len(lines), i+headerLines)], next: i}
			cells, _, err := r.read()
			lacking := len(header(cells).lacks(columns))
			if err == nil && !isBlank(cells) && (lacking < fewest || lacking == fewest && i+1 == line && len(cells) > len(best)) {
				best, line, body, fewest, r.lines = cells, i+1, r, lacking, lines
			}
		}
		if fewest == 0 {
			break
		}
	}
	return best, line, body
}

func (t *Table) readCSV(text string, options Options) error {
	delimiters := []rune(",;\t|")
	if options.Delimiter != 0 {
		delimiters = []rune{options.Delimiter}
	}
	names, top, body := findHeader(strings.Split(text, "\n"), t.Columns, delimiters)
	if body == nil {
		return errors.New("there is no line that names the columns")
	}
	places, err := names.place(t.Columns)
	if err != nil {
		return fmt.Errorf("line %d: %w", top, err)
	}
	t.Ignored = names.besides(places)
	var first, last Row
	for {
		cells, line, err := body.read()
		switch {
		case errors.Is(err, io.EOF) && options.AllRows:
			return nil
		case errors.Is(err, io.EOF):
			return t.checkEnds(first, last)
		case err != nil:
			return err
		case isBlank(cells), names.isRepeatedBy(cells):
			continue
		case len(t.Columns) > 0 && !options.AllRows && len(header(cells).lacks(t.Columns)) == 0:
			return fmt.Errorf("lines %d and %d both name the columns, in different ways; keep one, or give --all-rows if the second is data", top, line)
		}
		if err := names.checkWidth(cells, places, body.delimiter); err != nil {
			return fmt.Errorf("line %d %w", line, err)
		}
		if last = (Row{line, cells}); first.Line == 0 {
			first = last
		}
		if err := t.add(Row{line, pick(cells, places)}); err != nil {
			return fmt.Errorf("line %d: %w", line, err)
		}
	}
}

func isBlank(cells []string) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool { return cell != "" })
}

// isRepeatedBy reports the header of a further page or of an appended file.
func (h header) isRepeatedBy(cells []string) bool {
	return slices.EqualFunc(h, cells, func(name, cell string) bool { return name == strings.TrimPrefix(cell, "\ufeff") })
}

// checkWidth refuses a row whose cells may have slipped into other columns.
func (h header) checkWidth(cells []string, places []int, delimiter rune) error {
	width := len(h)
	for h[width-1] == "" {
		width--
	}
	if len(cells) > len(h) && !isBlank(cells[width:]) {
		return fmt.Errorf("has %d cells, and the header %d; put a value that holds %q in quotes, or give another --delimiter", len(cells), width, delimiter)
	}
	for _, place := range places {
		if place >= len(cells) {
			return fmt.Errorf("ends before the column %q; complete it, or remove it if it is no row", h[place])
		}
	}
	return nil
}

// checkEnds refuses what a report has around its data, since running it would be a wrong action.
func (t *Table) checkEnds(first, last Row) error {
	const advice = "; remove it, or give --all-rows if it is data"
	if len(t.Rows) < 2 {
		return nil
	}
	label := last.Values[slices.IndexFunc(last.Values, func(cell string) bool { return cell != "" })]
	if isAmong(strings.TrimRight(label, ": "), "total,totals,grand total,subtotal,sum,summe,gesamt,gesamtsumme,totaal,totale,total général,suma,итого,合計,合计") {
		return fmt.Errorf("line %d, %q, looks like a row of totals%s", last.Line, label, advice)
	}
	if !slices.ContainsFunc(first.Values, isNoUnit) && t.startsWithoutItsNumber() {
		return fmt.Errorf("line %d looks like a row of units%s", first.Line, advice)
	}
	return nil
}

func isAmong(word, list string) bool {
	return slices.Contains(strings.Split(list, ","), strings.ToLower(word))
}

func hasDigit(cell string) bool { return strings.ContainsFunc(cell, unicode.IsDigit) }

func isNoUnit(cell string) bool {
	const longestUnit = 5
	bracketed := strings.HasPrefix(cell, "(") && strings.HasSuffix(cell, ")") || strings.HasPrefix(cell, "[") && strings.HasSuffix(cell, "]")
	return !bracketed && (hasDigit(cell) || len([]rune(cell)) > longestUnit)
}

// startsWithoutItsNumber reports a first row that has a word where the others have numbers, and no name of its own.
func (t *Table) startsWithoutItsNumber() (found bool) {
	for i, cell := range t.Rows[0].Values {
		numbers := !slices.ContainsFunc(t.Rows[1:], func(row Row) bool { return !hasDigit(row.Values[i]) })
		if !numbers && cell != "" && !strings.ContainsAny(cell[:1], "([-") {
			return false
		}
		found = found || numbers && cell != ""
	}
	return found
}
