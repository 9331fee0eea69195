package configedit

import (
	"strings"

	"github.com/tailscale/hujson"
)

// layout is how a document sets out its members. Without a newline, they go on one line.
type layout struct{ newline, step string }

func (l layout) member(field Field, indent string) string {
	fields, nested := field.Value.([]Field)
	if !nested {
		return literal(field.Name) + ": " + literal(field.Value)
	}
	lines := make([]string, len(fields))
	for i, inner := range fields {
		lines[i] = l.newline + indent + l.step + l.member(inner, indent+l.step)
	}
	return literal(field.Name) + ": {" + strings.Join(lines, ",") + l.newline + indent + "}"
}

func indentAt(text string, at int) string {
	line := text[lineStart(text, at):at]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// beforeClosingLine returns where the line ending before an object's closing brace is, if the brace starts a line.
func beforeClosingLine(text string, object *hujson.Value) (int, bool) {
	inside, found := cutFinalNewline(strings.TrimRight(text[:object.EndOffset-1], " \t"))
	return len(inside), found
}

// commaAfter returns the offset of the comma that follows a member, if one does.
func commaAfter(text string, member hujson.ObjectMember) (int, bool) {
	at := member.Value.EndOffset + len(member.Value.AfterExtra)
	return at, text[at] == ','
}

// appendMember makes a field the last member of an object, in the style of the others.
func appendMember(text string, root, object *hujson.Value, field Field) string {
	style := layout{newline(text), "  "}
	if top := members(root); len(top) > 0 && indentAt(text, top[0].Name.StartOffset) != "" {
		style.step = indentAt(text, top[0].Name.StartOffset)
	}
	outer := indentAt(text, object.StartOffset)
	at, open := beforeClosingLine(text, object)
	siblings := members(object)
	if len(siblings) == 0 {
		added := style.newline + outer + style.step + style.member(field, outer+style.step)
		if !open {
			at, added = object.EndOffset-1, added+style.newline+outer
		}
		return text[:at] + added + text[at:]
	}

	last := siblings[len(siblings)-1]
	comma, trailing := commaAfter(text, last)
	indent := indentAt(text, last.Name.StartOffset)
	added := style.newline + indent + style.member(field, indent)
	if !open {
		at, added = comma, " "+layout{}.member(field, "")
		if trailing {
			at++
		}
	}
	if trailing {
		return text[:at] + added + "," + text[at:]
	}
	return text[:comma] + "," + text[comma:at] + added + text[at:]
}

// cutMember removes a member with its comma, and with its lines if it has them to itself. Comments beside it stay.
func cutMember(text string, object *hujson.Value, index int) string {
	siblings := members(object)
	member := siblings[index]
	before, after := text[:member.Name.StartOffset], text[member.Value.EndOffset:]
	if comma, found := commaAfter(text, member); found {
		after = text[member.Value.EndOffset:comma] + text[comma+1:]
	} else if index > 0 {
		comma, _ = commaAfter(text, siblings[index-1])
		before = before[:comma] + before[comma+1:]
	}
	before = strings.TrimRight(before, " \t")
	if strings.TrimSpace(after[:lineEnd(after, 0)]) == "" {
		before, _ = cutFinalNewline(before)
	}
	return before + after
}
