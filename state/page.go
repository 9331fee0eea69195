// Package state describes what a person sees of a page, as plain serialisable values.
package state

import (
	"iter"
	"strings"
)

// Scope says how much of a page an observation covers.
type Scope string

// The scopes, from least to most.
const (
	// Screen is the viewport.
	Screen Scope = "screen"
	// Around is the viewport with one screen above and one below.
	Around Scope = "around"
	// Whole is the whole page, with the content of scrolling panes.
	Whole Scope = "whole"
)

// View is a request for an observation.
type View struct {
	Scope Scope `json:"scope"`
	// Traits adds each control's Traits.
	Traits bool `json:"traits,omitempty"`
}

// Page is one observation of a tab, with its frames' lines in place.
type Page struct {
	Tab string `json:"tab,omitempty"`
	// Document differs for each load, so two pages with the same Document share their refs.
	Document string `json:"document,omitempty"`
	URL      string `json:"url"`
	Title    string `json:"title,omitempty"`
	// Status is the HTTP status that the document came with.
	Status int    `json:"status,omitempty"`
	Lines  []Line `json:"lines,omitempty"`
	// Above and Below are what lies outside the scope.
	Above Extent `json:"above,omitzero"`
	Below Extent `json:"below,omitzero"`
	// Truncated is set when the page holds more than one observation can.
	Truncated bool `json:"truncated,omitempty"`
	// Headings and Messages come from the whole top document, whatever the scope.
	Headings []string  `json:"headings,omitempty"`
	Messages []Message `json:"messages,omitempty"`
	// Challenge is set when a short page embeds a CAPTCHA that has not been answered.
	Challenge bool `json:"challenge,omitempty"`
	// Dialog is an open alert, confirm or prompt. The page cannot be read under one, so Lines is then empty.
	Dialog *Dialog `json:"dialog,omitempty"`
}

// Extent measures a part of the page that was left out.
type Extent struct {
	Screens  float64 `json:"screens,omitempty"`
	Controls int     `json:"controls,omitempty"`
}

// LineKind says what sort of block a line is. The zero value is plain text.
type LineKind string

// The kinds of line.
const (
	Heading LineKind = "heading"
	// Row is a table row, whose parts say where each cell starts.
	Row  LineKind = "row"
	Item LineKind = "item"
	// Alert is a notice: an ARIA alert or status, or what is styled as one.
	Alert LineKind = "alert"
	// Region opens a dialog, a frame or a scrolling pane. Its Note says which.
	Region LineKind = "region"
)

// Line is one block of the page, in reading order.
type Line struct {
	Kind LineKind `json:"kind,omitempty"`
	// Level is a heading's level, from 1.
	Level int `json:"level,omitempty"`
	// Note describes a Region in the product's own words, such as "dialog".
	Note string `json:"note,omitempty"`
	// Depth counts the regions that the line is inside.
	Depth int    `json:"depth,omitempty"`
	Parts []Part `json:"parts,omitempty"`
}

// Part is a run of text or one control.
type Part struct {
	Text    string   `json:"text,omitempty"`
	Control *Control `json:"control,omitempty"`
	// Cell is set on the first part of each cell of a Row, and of each block that stands beside the one before.
	Cell bool `json:"cell,omitempty"`
}

// Message is a notice on the page.
type Message struct {
	Text string `json:"text"`
	// Problem is set when the page marks the notice as an error or a warning.
	Problem bool `json:"problem,omitempty"`
}

// Dialog is one of the browser's own modal dialogs.
type Dialog struct {
	// Kind is "alert", "confirm", "prompt" or "beforeunload".
	Kind    string `json:"kind"`
	Message string `json:"message,omitempty"`
	Default string `json:"default,omitempty"`
}

// Tab is one open tab.
type Tab struct {
	ID      string `json:"id"`
	URL     string `json:"url"`
	Title   string `json:"title,omitempty"`
	Current bool   `json:"current,omitempty"`
}

// Controls yields the page's controls in reading order.
func (p Page) Controls() iter.Seq[*Control] {
	return func(yield func(*Control) bool) {
		for _, line := range p.Lines {
			for _, part := range line.Parts {
				if part.Control != nil && !yield(part.Control) {
					return
				}
			}
		}
	}
}

// Text returns the line's words, with each control's name in its place.
func (l Line) Text() string {
	words := make([]string, 0, len(l.Parts))
	for _, part := range l.Parts {
		if part.Control != nil {
			words = append(words, part.Control.Name)
		} else {
			words = append(words, part.Text)
		}
	}
	return strings.Join(words, " ")
}
