package budget

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"unicode/utf8"
)

type kind int

const (
	literal kind = iota
	text
	list
	object
)

// value is JSON that keeps the order of its members, which a map would lose.
type value struct {
	kind    kind
	name    string
	literal []byte
	text    string
	members []*value
	dropped bool
}

func treeOf(reply any) (*value, error) {
	encoded, err := json.Marshal(reply)
	if err != nil {
		return nil, err
	}
	if encoded[0] != '{' {
		return nil, fmt.Errorf("a reply must be a JSON object, not %T", reply)
	}
	decoder := json.NewDecoder(bytes.NewReader(encoded))
	decoder.UseNumber()
	return decode(decoder)
}

func decode(decoder *json.Decoder) (*value, error) {
	token, err := decoder.Token()
	if err != nil {
		return nil, err
	}
	switch token := token.(type) {
	case string:
		return &value{kind: text, text: token}, nil
	case json.Delim:
		if token == '{' {
			return decodeMembers(decoder, &value{kind: object})
		}
		return decodeMembers(decoder, &value{kind: list})
	}
	return &value{literal: marshal(token)}, nil
}

func decodeMembers(decoder *json.Decoder, parent *value) (*value, error) {
	for decoder.More() {
		var name json.Token
		if parent.kind == object {
			name, _ = decoder.Token() // A failure here fails the next token too.
		}
		member, err := decode(decoder)
		if err != nil {
			return nil, err
		}
		member.name, _ = name.(string)
		parent.members = append(parent.members, member)
	}
	_, err := decoder.Token()
	return parent, err
}

// marshal encodes values that cannot fail to, and leaves <, > and & as they are.
func marshal(v any) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(v)
	return bytes.TrimSuffix(out.Bytes(), []byte("\n"))
}

// appendTo encodes the value. It stops short once past the limit, so trying a huge reply costs no more than a small one.
func (v *value) appendTo(out []byte, limit int) []byte {
	switch v.kind {
	case literal:
		return append(out, v.literal...)
	case text:
		return append(out, marshal(v.text[:min(len(v.text), limit)])...)
	}
	brackets := "[]"
	if v.kind == object {
		brackets = "{}"
	}
	out = append(out, brackets[0])
	start := len(out)
	for _, member := range v.members {
		if len(out) > limit {
			break
		}
		if member.dropped {
			continue
		}
		if len(out) > start {
			out = append(out, ',')
		}
		if v.kind == object {
			out = append(append(out, marshal(member.name)...), ':')
		}
		out = member.appendTo(out, limit)
	}
	return append(out, brackets[1])
}

func (v *value) find(path []string) []*value {
	if len(path) == 0 {
		return []*value{v}
	}
	var found []*value
	for _, member := range v.members {
		if !member.dropped && (path[0] == "*" || path[0] == member.name) {
			found = append(found, member.find(path[1:])...)
		}
	}
	return found
}

func (v *value) length() int { return len(v.text) + len(v.members) }

func (v value) prefix(length int) value {
	v.text, v.members = Prefix(v.text, length), v.members[:min(length, len(v.members))]
	return v
}

// Prefix returns at most maxBytes from the start of a text, ending at a word's end when one is near.
func Prefix(text string, maxBytes int) string {
	if len(text) <= maxBytes {
		return text
	}
	end := maxBytes
	for end > 0 && !utf8.RuneStart(text[end]) {
		end--
	}
	const longestWord = 40
	if space := strings.LastIndexAny(text[:end+1], " \n"); space >= 0 && end-space <= longestWord {
		end = space
	}
	return text[:end]
}
