// Package snapshot turns pages and outcomes into the text that an agent reads.
package snapshot

import (
	"fmt"
	"strings"

	"github.com/pilothouse-dev/pilothouse/internal/clip"
	"github.com/pilothouse-dev/pilothouse/state"
)

const (
	maxNameChars  = 1000
	maxValueChars = 240
	// maxLineChars is where a line is continued on the next, so that a reply can be cut between lines.
	maxLineChars = 4000
)

// line is one line of a snapshot.
type line struct {
	text string
	refs []string
	// parent is set on a heading or a region. The lines after it that are at least `inner` deep stand under it.
	parent       bool
	depth, inner int
}

func render(page state.Page) []line {
	links := newLinks(page.URL)
	lines := make([]line, 0, len(page.Lines))
	for _, source := range page.Lines {
		l := renderLine(source, links)
		for len(l.text) > 2*maxLineChars && len(l.refs) == 0 {
			head := clip.Prefix(l.text, maxLineChars)
			lines = append(lines, line{text: head})
			l.text = startOfLine(strings.TrimSpace(l.text[len(head):]))
		}
		if l.text != "" {
			lines = append(lines, l)
		}
	}
	return lines
}

func renderLine(source state.Line, links links) line {
	l := line{parent: source.Kind == state.Heading || source.Kind == state.Region, depth: source.Depth, inner: source.Depth}
	if source.Kind == state.Region {
		l.inner++
	}
	var body strings.Builder
	// A name runs to the next marker or separator, unless a path or a value has ended it.
	nameOpen := false
	for i, part := range source.Parts {
		text := pageText(part.Text)
		switch {
		case i == 0:
		case part.Cell:
			body.WriteString(" | ")
		case part.Control == nil && nameOpen && hasWords(text):
			body.WriteString(" · ")
		case part.Control != nil || !strings.ContainsAny(clip.Prefix(text, 1), ".,;:!?)"):
			body.WriteByte(' ')
		}
		if part.Control != nil {
			text, nameOpen = renderControl(part.Control, links)
			l.refs = append(l.refs, part.Control.Ref)
		} else {
			nameOpen = false
		}
		body.WriteString(text)
	}
	text := strings.TrimRight(body.String(), " |")
	if source.Kind != state.Region && len(l.refs) == 0 && !hasMeaning(text) {
		return line{}
	}
	l.text = strings.Repeat(" ", source.Depth) + lead(source, text)
	return l
}

func lead(source state.Line, text string) string {
	switch {
	case source.Kind == state.Heading:
		return strings.Repeat("#", min(max(source.Level, 1), 6)) + " " + text
	case source.Kind == state.Region:
		return strings.TrimSpace("<" + source.Note + ">" + text)
	case source.Kind == state.Alert:
		return "! " + text
	case len(source.Parts) > 0 && source.Parts[0].Control != nil:
		return text
	case source.Kind == state.Item:
		return "- " + text
	}
	return startOfLine(text)
}

// renderControl also reports whether the text ends with the control's name.
func renderControl(c *state.Control, links links) (string, bool) {
	name := pageText(clip.Text(c.Name, maxNameChars))
	text := "[" + c.Ref + "]<" + strings.Join(append([]string{pageText(c.Role)}, c.States...), " ") + ">" + name
	named := len(text)
	if c.Value != "" {
		text += " = " + Quote(c.Value, maxValueChars)
	}
	if others := otherOptions(c); others != "" {
		text += map[bool]string{true: " (options: ", false: " (or "}[c.Value == ""] + others + ")"
	}
	if path := links.short(c.Href, c.Name); path != "" {
		text += " (" + pageText(path) + ")"
	}
	return text, len(text) == named
}

func otherOptions(c *state.Control) string {
	const maxOptionChars, maxListChars = 60, 160
	var labels []string
	more, size := c.MoreOptions, 0
	for _, option := range c.Options {
		switch {
		case option == c.Value || !hasWords(option):
		case size > maxListChars:
			more++
		default:
			labels, size = append(labels, pageText(clip.Text(option, maxOptionChars))), size+len(option)
		}
	}
	if more > 0 {
		labels = append(labels, fmt.Sprintf("%d more", more))
	}
	return strings.Join(labels, "; ")
}
