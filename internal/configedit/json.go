package configedit

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// JSON is JSON with comments and trailing commas allowed.
type JSON struct{}

const emptyDocument = "{}\n"

// parseJSON returns the top-level object, or nil when the text holds nothing but space and comments.
func parseJSON(text string) (*hujson.Value, error) {
	// hujson wants a newline after a final comment, which editors do not.
	root, err := hujson.Parse([]byte(text + "\n"))
	if err != nil {
		if _, err := hujson.Parse([]byte(emptyDocument + text + "\n")); err == nil {
			return nil, nil
		}
		return nil, errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
	}
	if root.Value.Kind() != '{' {
		return nil, errors.New("line 1: the file must hold a JSON object")
	}
	return &root, nil
}

func (JSON) decode(text string) (map[string]any, error) {
	document := map[string]any{}
	root, err := parseJSON(text)
	if root == nil {
		return document, err
	}
	root.Standardize()
	decoder := json.NewDecoder(bytes.NewReader(root.Pack()))
	decoder.UseNumber()
	return document, decoder.Decode(&document)
}

func (JSON) add(text string, key Key, fields []Field) (string, Trace, error) {
	var trace Trace
	root, err := parseJSON(text)
	if root == nil && err == nil {
		text, trace.MadeRoot = emptyDocument+text, true
		root, err = parseJSON(text)
	}
	if err != nil {
		return "", trace, err
	}
	into, entry := lookUp(root, key.Parent), Field{key.Name, fields}
	if into == nil {
		into, entry, trace.MadeParent = root, Field{key.Parent, []Field{entry}}, true
	}
	_, open := beforeClosingLine(text, into)
	trace.WasOpen = open && len(members(into)) == 0
	return appendMember(text, root, into, entry), trace, nil
}

func (JSON) update(text string, key Key, field Field) (string, error) {
	root, err := parseJSON(text)
	if err != nil {
		return "", err
	}
	entry := lookUp(lookUp(root, key.Parent), key.Name)
	if old := lookUp(entry, field.Name); old != nil {
		return text[:old.StartOffset] + literal(field.Value) + text[old.EndOffset:], nil
	}
	return appendMember(text, root, entry, field), nil
}

func (JSON) remove(text string, key Key, trace Trace) (string, error) {
	root, err := parseJSON(text)
	if err != nil {
		return "", err
	}
	from, name := lookUp(root, key.Parent), key.Name
	if trace.MadeParent && holdsOnlyOneMember(text, from) {
		from, name = root, key.Parent
	}
	emptied := len(members(from)) == 1
	edited := cutMember(text, from, indexOf(from, name))
	if !emptied {
		return edited, nil
	}
	if closing := from.EndOffset - 1 - (len(text) - len(edited)); !trace.WasOpen {
		if inside, _ := cutFinalNewline(strings.TrimRight(edited[:closing], " \t")); isJSON(inside + edited[closing:]) {
			edited = inside + edited[closing:]
		}
	}
	if trace.MadeRoot {
		edited = strings.TrimPrefix(edited, emptyDocument)
	}
	return edited, nil
}

func isJSON(text string) bool {
	_, err := parseJSON(text)
	return err == nil
}

func members(object *hujson.Value) []hujson.ObjectMember {
	return object.Value.(*hujson.Object).Members
}

// indexOf finds the last member of a name, which is the one that JSON parsers keep.
func indexOf(object *hujson.Value, name string) int {
	for i, member := range slices.Backward(members(object)) {
		if member.Name.Value.(hujson.Literal).String() == name {
			return i
		}
	}
	return -1
}

func lookUp(object *hujson.Value, name string) *hujson.Value {
	if i := indexOf(object, name); i >= 0 {
		return &members(object)[i].Value
	}
	return nil
}

// holdsOnlyOneMember reports whether an object has one member and no comment beside it.
func holdsOnlyOneMember(text string, object *hujson.Value) bool {
	all := members(object)
	return len(all) == 1 &&
		strings.Trim(text[object.StartOffset:all[0].Name.StartOffset]+text[all[0].Value.EndOffset:object.EndOffset], "{}, \t\r\n") == ""
}
