// Package terminal colours text for a person, and leaves it plain for a pipe or a file.
package terminal

import (
	"os"
	"strings"
	"unicode"

	"golang.org/x/term"
)

// Is reports whether a reader or writer is a terminal.
func Is(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// Printable keeps words from a page or a file from moving the cursor or turning the line around.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			return -1
		}
		return r
	}, text)
}

// Style colours the text that is bound for one writer. Its zero value changes nothing.
type Style struct{ colour bool }

// StyleFor returns the Style of a writer. It honours NO_COLOR (https://no-color.org) and TERM=dumb.
func StyleFor(w any) Style {
	return Style{Is(w) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" && enableColour(w.(*os.File))}
}

// Bold marks a heading.
func (s Style) Bold(text string) string { return s.paint("1", text) }

// Faint marks a detail.
func (s Style) Faint(text string) string { return s.paint("2", text) }

// Bad marks a failure.
func (s Style) Bad(text string) string { return s.paint("31", text) }

// Good marks a success.
func (s Style) Good(text string) string { return s.paint("32", text) }

// Caution marks what needs attention.
func (s Style) Caution(text string) string { return s.paint("33", text) }

func (s Style) paint(code, text string) string {
	if !s.colour {
		return text
	}
	return "\x1b[" + code + "m" + text + "\x1b[0m"
}
