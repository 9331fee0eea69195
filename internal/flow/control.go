package flow

import (
	"slices"
	"strings"

	"github.com/pilothouse-dev/pilothouse/internal/flow/template"
	"github.com/pilothouse-dev/pilothouse/internal/flow/wording"
	"github.com/pilothouse-dev/pilothouse/state"
)

// family groups the roles that a redesign may put in each other's place.
type family int

const (
	pressed family = iota
	typedInto
	chosenFrom
	toggled
	password
	fileInput
)

func familyOf(role string) family {
	switch role {
	case "input", "textarea", "editor", "textbox", "searchbox", "number", "spinbutton", "date", "datetime-local",
		"time", "month", "week", "range", "slider", "color":
		return typedInto
	case "select", "combobox", "listbox":
		return chosenFrom
	case "checkbox", "radio", "switch", "menuitemcheckbox", "menuitemradio":
		return toggled
	case "password":
		return password
	case "file":
		return fileInput
	}
	return pressed
}

func isField(role string) bool { return familyOf(role) != pressed && familyOf(role) != toggled }

func interchangeable(a, b string) bool {
	// A combobox is a list, and often a text field as well.
	typedCombobox := func(x, y string) bool { return x == "combobox" && familyOf(y) == typedInto }
	return familyOf(a) == familyOf(b) || typedCombobox(a, b) || typedCombobox(b, a)
}

// formAddress returns the address to which a control's form is sent, or "".
func formAddress(c *state.Control) string {
	_, address, _ := strings.Cut(c.KnownTraits().Form, " ")
	return address
}

func controlByRef(page state.Page, ref string) *state.Control {
	return firstControl(page, func(c *state.Control) bool { return c.Ref == ref })
}

func firstControl(page state.Page, is func(*state.Control) bool) *state.Control {
	for c := range page.Controls() {
		if is(c) {
			return c
		}
	}
	return nil
}

func controlsWhere(page state.Page, is func(*state.Control) bool) []*state.Control {
	var found []*state.Control
	for c := range page.Controls() {
		if is(c) {
			found = append(found, c)
		}
	}
	return found
}

// pageOf returns a page with nothing on it but one control.
func pageOf(address string, c *state.Control) state.Page {
	return state.Page{URL: address, Lines: []state.Line{{Parts: []state.Part{{Control: c}}}}}
}

// isOn reports a ticked box or a toggle button that is pressed.
func isOn(c *state.Control) bool { return c.Is("checked") || c.Is("pressed") }

func isPasswordField(c *state.Control) bool { return c.Role == "password" }

// seenWhole reports whether an observation left no control out.
func seenWhole(page state.Page) bool {
	return len(page.Lines) > 0 && page.Above.Controls == 0 && page.Below.Controls == 0 && !page.Truncated
}

// addressActs reports an address, such as /orders/7/delete, that may do something when it is merely opened.
// Deeds that are as often the names of things, as in /posts/7, do not count, nor do titles and documents.
func addressActs(address string) bool {
	const mostWords = 3
	things := wording.Of("post release commit archive block share import export checkout transfer refund charge copy drop move")
	parts := strings.FieldsFunc(pathOf(address), func(r rune) bool { return strings.ContainsRune("/?&=#", r) })
	return slices.ContainsFunc(parts, func(part string) bool {
		words := pathWords(part)
		return len(wording.Tokens(part)) <= mostWords && !slices.Contains(words, "pdf") && len(words.Deeds().Shared(words).Without(things)) > 0
	})
}

// pathOf returns what follows the host of an address or a pattern.
func pathOf(address string) string {
	if _, rest, absolute := strings.Cut(address, "://"); absolute {
		_, address, _ = strings.Cut(rest, "/")
	}
	return address
}

func pathWords(address string) wording.Words {
	return wording.OfCode(template.Literal(pathOf(address)))
}

// wordsOf returns the words of templates, without those of their values.
func wordsOf(templates ...string) wording.Words {
	literals := make([]string, len(templates))
	for i, text := range templates {
		literals[i] = template.Literal(text)
	}
	return wording.Of(literals...)
}

func sameName(a, b string) bool {
	return a == b || slices.Equal(wording.Tokens(a), wording.Tokens(b)) && len(wording.Tokens(a)) > 0
}
