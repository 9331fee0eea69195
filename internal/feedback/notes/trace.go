package notes

import (
	"encoding/json"

	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/state"
)

// Trace is what source look-up and replay need of an item. All of it comes from the page, and none is trusted.
type Trace struct {
	URL      string `json:"url"`
	Viewport Size   `json:"viewport"`
	// Scrollbar is the part of the viewport's width that a scroll bar took.
	Scrollbar int `json:"scrollbar,omitempty"`
	// Dark is set when the person's browser prefers a dark colour scheme.
	Dark  bool   `json:"dark,omitempty"`
	Trail Trail  `json:"trail"`
	Hints []Hint `json:"hints"`
	// Components are the names of the components around the element, nearest first.
	Components []string `json:"components,omitempty"`
	// Anchor finds the element again. Only the toolbar's code reads it.
	Anchor json.RawMessage `json:"anchor,omitempty"`
	Markup *Markup         `json:"markup,omitempty"`
	Look   *Look           `json:"look,omitempty"`
	Fault  *Fault          `json:"fault,omitempty"`
}

// Size is in CSS pixels.
type Size struct {
	Width  int `json:"width"`
	Height int `json:"height"`
}

// Box is in CSS pixels.
type Box struct {
	Left   int `json:"left"`
	Top    int `json:"top"`
	Width  int `json:"width"`
	Height int `json:"height"`
}

// Trail is how the page came to be as it was: an address, and the steps taken from there.
type Trail struct {
	URL   string `json:"url"`
	Steps []Step `json:"steps"`
	// Partial is set when earlier steps are missing.
	Partial bool `json:"partial,omitempty"`
	// Idle is the time from the last step, or from the load, to the note or the fault, in milliseconds.
	Idle int64 `json:"idle,omitempty"`
}

// Step is one thing that the person did.
type Step struct {
	Action  action.Kind    `json:"action"`
	URL     string         `json:"url"`
	Control *state.Control `json:"control,omitempty"`
	Text    string         `json:"text,omitempty"`
	Values  []string       `json:"values,omitempty"`
	Key     string         `json:"key,omitempty"`
	// Withheld is set when what was entered is left out, as for a password or a file.
	Withheld bool `json:"withheld,omitempty"`
}

// Hint is a place in the source as the page reports it. Lines and columns count from 1, and 0 is unknown.
type Hint struct {
	File   string `json:"file"`
	Line   int    `json:"line,omitempty"`
	Column int    `json:"column,omitempty"`
	// Code is the text of that line, where a source map had it.
	Code string `json:"code,omitempty"`
	// Via names what gave the hint, such as "react" or "stack".
	Via string `json:"via"`
	// Caller is set when this is where a component around the element is used, and not the element's own tag.
	Caller bool `json:"caller,omitempty"`
}

// Markup is what a template must agree with to be an element's source. Text that was cut short ends in "…".
type Markup struct {
	Tag        string            `json:"tag"`
	Attributes map[string]string `json:"attributes"`
	Text       string            `json:"text,omitempty"`
	OwnText    string            `json:"ownText,omitempty"`
	// Nth is the position among the Of siblings with the same tag, from 0.
	Nth      int      `json:"nth,omitempty"`
	Of       int      `json:"of,omitempty"`
	Children []string `json:"children,omitempty"`
	// Ancestors are nearest first, and have only a tag, an id and classes.
	Ancestors []Markup `json:"ancestors,omitempty"`
}

// Look is how an element looked. Its box is in the page's coordinates.
type Look struct {
	Text  string            `json:"text"`
	Style map[string]string `json:"style"`
	Box   Box               `json:"box"`
}

// Fault is a script error, an unhandled rejection or a failed request.
type Fault struct {
	// Kind is "error", "rejection" or "request".
	Kind    string `json:"kind"`
	Message string `json:"message"`
	// Signature is what the occurrences of one fault share.
	Signature string `json:"signature,omitempty"`
	Method    string `json:"method,omitempty"`
	URL       string `json:"url,omitempty"`
	Status    int    `json:"status,omitempty"`
}
