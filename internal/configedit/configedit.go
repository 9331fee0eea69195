// Package configedit changes one entry of a file that belongs to someone else. It splices text and never prints a
// document anew, so comments, order and layout survive, and removing an entry undoes adding it byte for byte.
package configedit

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
)

// Key names an entry: a member of one of the document's top-level objects.
type Key struct{ Parent, Name string }

// Field is one setting of an entry. Its value is a string, an int or a []string.
type Field struct {
	Name  string
	Value any
}

// Trace is what Remove needs to know about how an entry was added, and cannot see in the text.
type Trace struct {
	MadeRoot   bool `json:"madeRoot,omitempty"`
	MadeParent bool `json:"madeParent,omitempty"`
	// WasOpen says that the entry went into an empty object whose braces were already on different lines.
	WasOpen bool `json:"wasOpen,omitempty"`
}

// Format is a syntax of configuration files.
type Format interface {
	decode(text string) (map[string]any, error)
	add(text string, key Key, fields []Field) (string, Trace, error)
	update(text string, key Key, field Field) (string, error)
	remove(text string, key Key, trace Trace) (string, error)
}

// Get returns an entry's settings, or nil when there is no such entry.
func Get(format Format, text string, key Key) (map[string]any, error) {
	document, err := format.decode(text)
	if err != nil {
		return nil, err
	}
	parent, err := child(document, key.Parent, key.Parent)
	if err != nil {
		return nil, err
	}
	return child(parent, key.Name, key.Parent+"."+key.Name)
}

func child(object map[string]any, name, path string) (map[string]any, error) {
	value, found := object[name]
	members, ok := value.(map[string]any)
	if found && !ok {
		return nil, fmt.Errorf("%s must hold named settings, and holds something else", path)
	}
	return members, nil
}

// Set adds an entry, or sets those of its fields that differ and leaves its other fields alone.
// The Trace is nil unless the entry is new.
func Set(format Format, text string, key Key, fields []Field) (string, *Trace, error) {
	entry, err := Get(format, text, key)
	if err != nil {
		return "", nil, err
	}
	if entry == nil {
		edited, trace, err := format.add(text, key, fields)
		if err != nil {
			return "", nil, err
		}
		return edited, &trace, checkRestIsSame(format, key, text, edited)
	}
	edited := text
	for _, field := range fields {
		if literal(entry[field.Name]) == literal(field.Value) {
			continue
		}
		if edited, err = format.update(edited, key, field); err != nil {
			return "", nil, err
		}
	}
	return edited, nil, checkRestIsSame(format, key, text, edited)
}

// Remove takes an entry out, if it is there.
func Remove(format Format, text string, key Key, trace Trace) (string, error) {
	// JSON allows a name twice, and removing the one that counts would bring the other to life.
	for edited := text; ; {
		entry, err := Get(format, edited, key)
		if err != nil {
			return "", err
		}
		if entry == nil {
			return edited, checkRestIsSame(format, key, text, edited)
		}
		before := edited
		if edited, err = format.remove(edited, key, trace); err != nil {
			return "", err
		}
		if edited == before {
			return "", errLayout
		}
	}
}

var errLayout = errors.New("the file is laid out in a way that cannot be edited safely")

// checkRestIsSame is the last defence: an edit must parse, and mean the same apart from the entry.
func checkRestIsSame(format Format, key Key, before, after string) error {
	if before == after {
		return nil
	}
	var rests [2]map[string]any
	for i, text := range []string{before, after} {
		document, err := format.decode(text)
		if err != nil {
			return errLayout
		}
		parent, _ := document[key.Parent].(map[string]any)
		delete(parent, key.Name)
		if len(parent) == 0 {
			delete(document, key.Parent)
		}
		rests[i] = document
	}
	if !reflect.DeepEqual(rests[0], rests[1]) {
		return errLayout
	}
	return nil
}

// newline returns the line ending that the text uses.
func newline(text string) string {
	if first, _, found := strings.Cut(text, "\n"); found && strings.HasSuffix(first, "\r") {
		return "\r\n"
	}
	return "\n"
}

func lineStart(text string, at int) int { return strings.LastIndexByte(text[:at], '\n') + 1 }

// lineEnd returns the offset of the line ending at or after an offset, or of the end of the text.
func lineEnd(text string, at int) int {
	line, _, found := strings.Cut(text[at:], "\n")
	if found {
		line = strings.TrimSuffix(line, "\r")
	}
	return at + len(line)
}

func lineNumber(text string, at int) int { return strings.Count(text[:at], "\n") + 1 }

func cutFinalNewline(text string) (string, bool) {
	if rest, found := strings.CutSuffix(text, "\r\n"); found {
		return rest, true
	}
	return strings.CutSuffix(text, "\n")
}

// appendParagraph adds lines after a blank one. The result ends in a newline only if the text did, which is how
// cutParagraph can give the text back.
func appendParagraph(text, lines string) string {
	nl := newline(text)
	lines = strings.ReplaceAll(lines, "\n", nl)
	switch {
	case text == "":
		return lines + nl
	case strings.HasSuffix(text, "\n"):
		return text + nl + lines + nl
	}
	return text + nl + nl + lines
}

// cutParagraph removes the whole lines between two offsets, and the blank line before them.
func cutParagraph(text string, from, to int) string {
	before, after := text[:lineStart(text, from)], text[lineEnd(text, to):]
	rest := strings.TrimPrefix(strings.TrimPrefix(after, "\r"), "\n")
	nl := newline(text)
	if shorter, _ := cutFinalNewline(before); strings.HasSuffix(shorter, "\n") {
		before, nl = shorter, before[len(shorter):]
	}
	if after == "" {
		before = strings.TrimSuffix(before, nl)
	}
	return before + rest
}
