package configedit

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// TOML keeps an entry as a table of its own, at the end of the file.
type TOML struct{}

// statement is a table's header or a key with its value.
type statement struct {
	// path is the whole key, from the top of the document; table is how much of it the header gave.
	path     []string
	table    int
	from, to int
}

func (s statement) isHeader() bool { return s.table == len(s.path) }

func (s statement) within(key Key) bool {
	return len(s.path) >= 2 && s.path[0] == key.Parent && s.path[1] == key.Name
}

// statements lists what a text holds, which must already have been decoded without an error.
func statements(text string) []statement {
	var parser unstable.Parser
	parser.Reset([]byte(text))
	var all []statement
	var table []string
	for parser.NextExpression() {
		node := parser.Expression()
		var parts []string
		place := node.Raw
		for keys := node.Key(); keys.Next(); {
			parts = append(parts, string(keys.Node().Data))
			if node.Kind != unstable.KeyValue {
				place = keys.Node().Raw
			}
		}
		if node.Kind != unstable.KeyValue {
			table, parts = parts, nil
		}
		all = append(all, statement{slices.Concat(table, parts), len(table), int(place.Offset), int(place.Offset + place.Length)})
	}
	return all
}

func (TOML) decode(text string) (map[string]any, error) {
	document := map[string]any{}
	err := toml.Unmarshal([]byte(text), &document)
	if place, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, column := place.Position()
		return nil, fmt.Errorf("line %d, column %d: %s", line, column, strings.TrimPrefix(place.Error(), "toml: "))
	}
	nameNaNs(document)
	return document, err
}

// nameNaNs lets documents be compared: NaN is not equal to itself.
func nameNaNs(value any) any {
	switch value := value.(type) {
	case float64:
		if math.IsNaN(value) {
			return "nan"
		}
	case []any:
		for i := range value {
			value[i] = nameNaNs(value[i])
		}
	case map[string]any:
		for name := range value {
			value[name] = nameNaNs(value[name])
		}
	}
	return value
}

func inlineError(text string, s statement) error {
	return fmt.Errorf("line %d: %s is written inline; rewrite it as a [table], or make this change by hand",
		lineNumber(text, s.from), strings.Join(s.path, "."))
}

// checkParentIsOpen refuses `parent = { … }`, to which TOML allows nothing to be added.
func checkParentIsOpen(text string, all []statement, key Key) error {
	for _, s := range all {
		if !s.isHeader() && slices.Equal(s.path, []string{key.Parent}) {
			return inlineError(text, s)
		}
	}
	return nil
}

func (TOML) add(text string, key Key, fields []Field) (string, Trace, error) {
	lines := []string{"[" + key.Parent + "." + key.Name + "]"}
	for _, field := range fields {
		lines = append(lines, assignment(field))
	}
	return appendParagraph(text, strings.Join(lines, "\n")), Trace{}, checkParentIsOpen(text, statements(text), key)
}

func assignment(field Field) string { return field.Name + " = " + literal(field.Value) }

func (TOML) update(text string, key Key, field Field) (string, error) {
	all := statements(text)
	end := -1
	for _, s := range all {
		switch {
		case !s.within(key) || s.table > 2:
		case s.table < 2:
			return "", inlineError(text, s)
		case len(s.path) == 3 && s.path[2] == field.Name:
			return text[:s.from] + assignment(field) + text[s.to:], nil
		default:
			end = lineEnd(text, s.to)
		}
	}
	if end < 0 { // Only tables below the entry are there.
		edited, _, err := TOML{}.add(text, key, []Field{field})
		return edited, err
	}
	return text[:end] + newline(text) + assignment(field) + text[end:], nil
}

func (TOML) remove(text string, key Key, _ Trace) (string, error) {
	all := statements(text)
	if err := checkParentIsOpen(text, all, key); err != nil {
		return "", err
	}
	// Each run of the entry's statements goes with the comments inside it, last first so that offsets hold.
	for last := len(all) - 1; last >= 0; last-- {
		if !all[last].within(key) {
			continue
		}
		first := last
		for first > 0 && all[first-1].within(key) {
			first--
		}
		text = cutParagraph(text, all[first].from, all[last].to)
		last = first
	}
	return text, nil
}
