// Package rows reads a batch's inputs from CSV or JSON Lines, as people save them, and writes its results.
package rows

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"
	unicodes "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"
)

// The limits of one file.
const (
	MaxRows       = 250_000
	MaxFileBytes  = 256 << 20
	MaxValueBytes = 1 << 20
	// A spreadsheet has no more columns than this, and may pad its rows to a million lines.
	maxColumns = 16_384
	maxLines   = 5_000_000
)

var errWide = fmt.Errorf("a row has more than %d columns", maxColumns)

// Options settle what a file leaves open.
type Options struct {
	// Encoding is that of a file with no byte-order mark. It is UTF-8 by default.
	Encoding string
	// Delimiter separates CSV cells. By default it is the comma, semicolon, tab or bar that the header uses.
	Delimiter rune
	// AllRows takes a row that looks like totals or units for data.
	AllRows bool
}

// Table is the wanted columns of a file.
type Table struct {
	Columns []string
	Rows    []Row
	// Ignored names the file's other columns.
	Ignored []string
	// Marked is set when the file began with a byte-order mark, as Excel's do.
	Marked bool
}

// Row holds one value for each of the table's columns.
type Row struct {
	// Line is where it starts in the file, from 1.
	Line   int
	Values []string
}

// Named returns a row's values by column.
func (t *Table) Named(row Row) map[string]string {
	named := make(map[string]string, len(row.Values))
	for i, value := range row.Values {
		named[t.Columns[i]] = value
	}
	return named
}

// Read takes the named columns from a whole file. An error names the line at fault.
func Read(file io.Reader, columns []string, options Options) (Table, error) {
	text, marked, err := readText(file, options.Encoding)
	if err != nil {
		return Table{}, err
	}
	if strings.TrimSpace(text) == "" {
		return Table{}, errors.New("the file is empty")
	}
	t := Table{Columns: columns, Marked: marked}
	if looksLikeJSON(text) {
		err = t.readJSON(text)
	} else {
		err = t.readCSV(text, options)
	}
	if err == nil && len(t.Rows) == 0 {
		err = errors.New("the file has no rows")
	}
	return t, err
}

// sizeOf returns the size of a file on disk, and 0 for a stream.
func sizeOf(source io.Reader) int64 {
	if file, ok := source.(fs.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			return info.Size()
		}
	}
	return 0
}

// readAll holds a file on disk in memory only once, and does not read one that is too large.
func readAll(file io.Reader) (string, error) {
	size, limited := sizeOf(file), io.LimitReader(file, MaxFileBytes+1)
	tooLarge := fmt.Errorf("the file is larger than %d MB; split it", MaxFileBytes>>20)
	if size > MaxFileBytes {
		return "", tooLarge
	}
	var all strings.Builder
	all.Grow(int(size))
	if _, err := io.Copy(&all, io.LimitReader(limited, size)); err != nil {
		return "", err
	}
	rest, err := io.ReadAll(limited) // It grows with less waste than a Builder.
	if all.Len()+len(rest) > MaxFileBytes {
		return "", tooLarge
	}
	all.Write(rest)
	return all.String(), err
}

// decode makes no copy of a text that is UTF-8 already.
func decode(raw, encoding string) (string, error) {
	named, err := htmlindex.Get(cmp.Or(encoding, "utf-8"))
	if err != nil {
		return "", fmt.Errorf("there is no encoding %q; windows-1252 and shift_jis are examples", encoding)
	}
	var decoder transform.Transformer = transform.Nop
	if named != unicodes.UTF8 {
		decoder = named.NewDecoder()
	} else if utf8.ValidString(raw) {
		return strings.TrimPrefix(raw, "\ufeff"), nil
	}
	decoded, _, err := transform.Bytes(unicodes.BOMOverride(decoder), []byte(raw))
	return string(decoded), err
}

func readText(file io.Reader, encoding string) (text string, marked bool, err error) {
	raw, err := readAll(file)
	if err != nil {
		return "", false, err
	}
	if strings.HasPrefix(raw, "PK\x03\x04") || strings.HasPrefix(raw, "\xd0\xcf\x11\xe0") {
		return "", false, errors.New("this is a workbook or an archive; save the sheet as CSV UTF-8")
	}
	marked = strings.HasPrefix(raw, "\ufeff") || strings.HasPrefix(raw, "\xff\xfe")
	if text, err = decode(raw, encoding); err != nil {
		return "", false, err
	}
	if !strings.Contains(strings.TrimRight(text, "\r\n"), "\n") {
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	if strings.Count(text, "\n") > maxLines {
		return "", false, fmt.Errorf("the file has more than %d lines; split it", maxLines)
	}
	number := 0
	for line := range strings.Lines(text) {
		if number++; !utf8.ValidString(line) || strings.Contains(line, "\x00") {
			return "", false, fmt.Errorf("line %d is not UTF-8 text; save the file as CSV UTF-8, or name its encoding, as in --encoding windows-1252", number)
		}
	}
	// macOS stores accents as separate characters, which look the same and match nothing on a page.
	return norm.NFC.String(withoutFence(text)), marked, nil
}

// withoutFence empties the lines of a Markdown code fence around the whole text.
func withoutFence(text string) string {
	body, closed := strings.CutSuffix(strings.TrimRightFunc(text, unicode.IsSpace), "\n```")
	if start := strings.IndexByte(body, '\n'); closed && start >= 0 && strings.HasPrefix(body, "```") {
		return body[start:] + "\n"
	}
	return text
}

func (t *Table) add(row Row) error {
	if len(t.Rows) == MaxRows {
		return fmt.Errorf("the file has more than %d rows; split it", MaxRows)
	}
	for i, value := range row.Values {
		if len(value) > MaxValueBytes {
			return fmt.Errorf("%s is longer than %d MB", t.Columns[i], MaxValueBytes>>20)
		}
		if strings.ContainsFunc(value, isUntypable) {
			return fmt.Errorf("%s holds a control character, which cannot be typed: %.60q", t.Columns[i], value)
		}
	}
	t.Rows = append(t.Rows, row)
	return nil
}

func isUntypable(r rune) bool { return r < ' ' && r != '\t' && r != '\n' && r != '\r' }
