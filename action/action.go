// Package action describes what can be done to a page and what came of it, as plain serialisable values.
package action

// Kind says what an action does.
type Kind string

// The kinds of action.
const (
	Navigate  Kind = "navigate"
	Click     Kind = "click"
	Type      Kind = "type"
	Select    Kind = "select"
	Press     Kind = "press"
	Scroll    Kind = "scroll"
	Wait      Kind = "wait"
	Upload    Kind = "upload"
	Drag      Kind = "drag"
	Answer    Kind = "dialog"
	OpenTab   Kind = "open_tab"
	SwitchTab Kind = "switch_tab"
	CloseTab  Kind = "close_tab"
)

// Gesture varies a click. The zero value is one press of the left button.
type Gesture string

// The gestures other than a plain click.
const (
	DoubleClick Gesture = "double"
	RightClick  Gesture = "right"
	Hover       Gesture = "hover"
)

// The words that a Navigate action takes in place of a URL.
const (
	Back    = "back"
	Forward = "forward"
	Reload  = "reload"
)

// Action is one step on a page. Kind decides which of the other fields count.
type Action struct {
	Kind Kind `json:"action"`
	// Ref names the control to act on, such as "e12". For Scroll it picks the pane around that control.
	Ref string `json:"ref,omitempty"`
	// URL is where Navigate or OpenTab goes.
	URL     string  `json:"url,omitempty"`
	Gesture Gesture `json:"gesture,omitempty"`
	// Text is what Type enters, what Wait watches for, or the reply to a prompt.
	Text string `json:"text,omitempty"`
	// Literal marks the parts of Text that are data. Elsewhere, "{{name}}" stands for the secret of that name.
	Literal []Span `json:"literal,omitempty"`
	// Sensitive tells an adapter that Text holds a secret: it must not quote the text, nor what the field made of it.
	Sensitive bool `json:"-"`
	// Submit presses Enter after Type.
	Submit bool `json:"submit,omitempty"`
	// Values are the labels or values that Select picks, or the paths that Upload sets.
	Values []string `json:"values,omitempty"`
	// Key is what Press presses, such as "Enter" or "Control+a".
	Key string `json:"key,omitempty"`
	// Direction is "up", "down", "left" or "right".
	Direction string  `json:"direction,omitempty"`
	Seconds   float64 `json:"seconds,omitempty"`
	// Gone makes Wait end when Text is no longer on the page.
	Gone bool `json:"gone,omitempty"`
	// To is the ref that Drag drops on.
	To string `json:"to,omitempty"`
	// X and Y are CSS pixels: from the top left corner of To, or from the point of the grab when To is empty.
	X *float64 `json:"x,omitempty"`
	Y *float64 `json:"y,omitempty"`
	// Accept answers a dialog with OK rather than Cancel.
	Accept bool `json:"accept,omitempty"`
	// Tab is the tab that SwitchTab or CloseTab means, such as "t2".
	Tab string `json:"tab,omitempty"`
}

// Span is the bytes of a text from Start up to, but not including, End.
type Span struct {
	Start int `json:"start"`
	End   int `json:"end"`
}

// AppendLiteral adds data to Text. It is typed as it is, even when it reads "{{name}}".
func (a *Action) AppendLiteral(text string) {
	a.Literal = append(a.Literal, Span{Start: len(a.Text), End: len(a.Text) + len(text)})
	a.Text += text
}
