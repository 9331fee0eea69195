package rows

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"unicode"
)

// Format is a way to write rows.
type Format string

// The formats.
const (
	CSV       Format = "csv"
	TSV       Format = "tsv"
	JSONLines Format = "jsonl"
	// JSON is one array.
	JSON Format = "json"
)

// FormatOf goes by a path's extension. Without one it is JSON Lines.
func FormatOf(path string) (Format, error) {
	switch extension := Format(strings.ToLower(strings.TrimPrefix(filepath.Ext(path), "."))); extension {
	case CSV, TSV, JSONLines, JSON:
		return extension, nil
	case "", "ndjson":
		return JSONLines, nil
	}
	return "", fmt.Errorf("%s: results are written as .csv, .tsv, .jsonl or .json", path)
}

// Writer writes rows whose values are strings, or else json.RawMessage.
type Writer struct {
	out     *bufio.Writer
	format  Format
	columns []string
	table   *csv.Writer
	written int
}

// NewWriter returns a Writer. With marked, a table starts with the byte-order mark by which Excel knows UTF-8.
func NewWriter(out io.Writer, format Format, columns []string, marked bool) *Writer {
	w := &Writer{out: bufio.NewWriter(out), format: format, columns: columns}
	if format == JSON {
		_ = w.out.WriteByte('[')
	}
	if format != CSV && format != TSV {
		return w
	}
	if marked {
		_, _ = w.out.WriteString("\ufeff")
	}
	if w.table = csv.NewWriter(w.out); format == TSV {
		w.table.Comma = '\t'
	}
	names := make([]any, len(columns))
	for i, name := range columns {
		names[i] = name
	}
	_ = w.Write(names) // The buffer keeps an error for Close.
	return w
}

// Write takes one value for each column.
func (w *Writer) Write(values []any) error {
	if w.table != nil {
		cells := make([]string, len(values))
		for i, value := range values {
			cells[i] = asText(cellOf(value))
		}
		return w.table.Write(cells)
	}
	var line bytes.Buffer
	if w.written++; w.format == JSON && w.written > 1 {
		line.WriteByte(',')
	}
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	separator := byte('{')
	for i, value := range values {
		for _, part := range []any{w.columns[i], value} {
			line.WriteByte(separator)
			if err := encoder.Encode(part); err != nil {
				return err
			}
			line.Truncate(line.Len() - len("\n"))
			separator = ':'
		}
		separator = ','
	}
	line.WriteString("}\n")
	_, err := line.WriteTo(w.out)
	return err
}

// Close writes what is left. It does not close the output.
func (w *Writer) Close() error {
	if w.format == JSON {
		_, _ = w.out.WriteString("]\n")
	}
	return w.out.Flush()
}

func cellOf(value any) (cell string) {
	raw, isJSON := value.(json.RawMessage)
	if !isJSON {
		return fmt.Sprint(value)
	}
	if json.Unmarshal(raw, &cell) != nil {
		return string(raw)
	}
	return cell
}

// asText puts an apostrophe where a spreadsheet would see the start of a formula. A negative number is none.
func asText(cell string) string {
	// Where the semicolon is the delimiter, a spreadsheet starts a new cell at each.
	parts := strings.Split(cell, ";")
	for i, part := range parts {
		visible := strings.TrimLeftFunc(part, func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsPrint(r) || r == '"' })
		if start := []rune(visible + " ")[0]; strings.ContainsRune("=+-@＝＋－＠", start) && !isNegativeNumber(visible) {
			parts[i] = "'" + part
		}
	}
	return strings.Join(parts, ";")
}

func isNegativeNumber(text string) bool {
	digits, negative := strings.CutPrefix(text, "-")
	return negative && hasDigit(digits) && strings.Trim(digits, "0123456789.,") == ""
}
