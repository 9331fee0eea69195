package configedit

import (
	"fmt"
	"strings"
)

// Block is a named stretch of a Markdown file, between two comments.
type Block string

func (b Block) marker(side string) string { return "<!-- " + string(b) + ":" + side + " -->" }

// find returns the offsets of the block's first and last bytes, or -1. Markers count only on lines of their own.
func (b Block) find(text string) (from, to int, err error) {
	from, to = -1, -1
	at := 0
	for line := range strings.Lines(text) {
		switch marker := strings.TrimSpace(line); {
		case marker == b.marker("start") && from < 0:
			from = at
		case marker == b.marker("end") && from >= 0 && to < 0:
			to = lineEnd(text, at)
		case marker == b.marker("start") || marker == b.marker("end"):
			return 0, 0, fmt.Errorf("line %d: %s is out of place; keep one start, followed by one end", lineNumber(text, at), marker)
		}
		at += len(line)
	}
	if from >= 0 && to < 0 {
		return 0, 0, fmt.Errorf("line %d: %s has no %s after it", lineNumber(text, from), b.marker("start"), b.marker("end"))
	}
	return from, to, nil
}

// Set gives the block its content, where it stands or else at the end of the text.
func (b Block) Set(text, content string) (string, error) {
	from, to, err := b.find(text)
	if err != nil {
		return "", err
	}
	lines := b.marker("start") + "\n" + strings.TrimSpace(content) + "\n" + b.marker("end")
	if from < 0 {
		return appendParagraph(text, lines), nil
	}
	return text[:from] + strings.ReplaceAll(lines, "\n", newline(text[from:])) + text[to:], nil
}

// Remove takes the block out, if it is there.
func (b Block) Remove(text string) (string, error) {
	from, to, err := b.find(text)
	if err != nil || from < 0 {
		return text, err
	}
	return cutParagraph(text, from, to), nil
}
