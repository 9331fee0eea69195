package rows

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/unicode/norm"
)

func looksLikeJSON(text string) bool {
	start := strings.TrimSpace(text)
	for strings.HasPrefix(start, "//") {
		_, start, _ = strings.Cut(start, "\n")
		start = strings.TrimSpace(start)
	}
	return strings.HasPrefix(strings.TrimSpace(strings.TrimPrefix(start, "[")), "{")
}

// readJSON reads objects that follow one another, or one array of them.
func (t *Table) readJSON(text string) error {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	line, counted := 1, 0
	// nextLine returns the line of the next value.
	nextLine := func() int {
		start := len(text) - len(strings.TrimLeft(text[decoder.InputOffset():], ", \t\r\n"))
		line, counted = line+strings.Count(text[counted:start], "\n"), start
		return line
	}
	inArray := false
	for {
		line := nextLine()
		token, err := decoder.Token()
		switch {
		case errors.Is(err, io.EOF) && !inArray:
			return nil
		case token == json.Delim('[') && !inArray, token == json.Delim(']'):
			inArray = !inArray
			continue
		case token == json.Delim('{'):
			err = t.readObject(decoder, line)
		case err == nil:
			err = errors.New("a row is an object")
		}
		if _, syntax := errors.AsType[*json.SyntaxError](err); syntax {
			return fmt.Errorf("line %d is not JSON: %w", line, err)
		} else if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return fmt.Errorf("line %d: the file is cut short", line)
		} else if err != nil {
			return fmt.Errorf("line %d: %w", line, err)
		}
	}
}

func (t *Table) readObject(decoder *json.Decoder, line int) error {
	var names header
	var members []any
	for decoder.More() {
		if len(names) == maxColumns {
			return errWide
		}
		name, err := decoder.Token()
		if err != nil {
			return err
		}
		var member any
		if err := decoder.Decode(&member); err != nil {
			return err
		}
		names, members = append(names, fmt.Sprint(name)), append(members, member)
	}
	if _, err := decoder.Token(); err != nil {
		return err
	}
	places, err := names.place(t.Columns)
	if err != nil {
		return err
	}
	if len(t.Rows) == 0 {
		t.Ignored = names.besides(places)
	}
	values := make([]string, len(places))
	for i, place := range places {
		switch member := members[place].(type) {
		case nil:
		case string, json.Number, bool:
			values[i] = norm.NFC.String(fmt.Sprint(member))
		default:
			return fmt.Errorf("%q must be text, a number or a boolean", names[place])
		}
	}
	return t.add(Row{line, values})
}
