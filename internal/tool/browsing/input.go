package browsing

import (
	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/internal/tool"
)

func (a *Agent) inputTools() []tool.Definition {
	return []tool.Definition{
		acting[clickArgs](a, "browser_click", tool.Destroys, "Click a control. Refuses one that is covered, hidden or changed. Returns the outcome and the changes."),
		acting[typeArgs](a, "browser_type", tool.Destroys, "Replace the text of a field or editor, and check it. {{name}} types a configured secret, unless literal."),
		acting[selectArgs](a, "browser_select", tool.Destroys, "Pick options by label or value, in a select or a custom dropdown."),
		acting[pressArgs](a, "browser_press", tool.Destroys, "Press a key: Enter, Escape, Space, ArrowDown, Control+a…"),
		acting[uploadArgs](a, "browser_upload", tool.Changes, "Give files to a file input, or to the button that opens one."),
		acting[dragArgs](a, "browser_drag", tool.Destroys, "Drag ref onto another, or by x,y pixels. With to, x,y count from its top left corner."),
		acting[dialogArgs](a, "browser_dialog", tool.Destroys, "Answer an alert, confirm or prompt."),
	}
}

type clickArgs struct {
	Ref     string `json:"ref"`
	Gesture string `json:"gesture,omitempty" enum:"double,right,hover"`
}

func (args clickArgs) action() action.Action {
	return action.Action{Kind: action.Click, Ref: args.Ref, Gesture: action.Gesture(args.Gesture)}
}

type typeArgs struct {
	Ref     string `json:"ref"`
	Text    string `json:"text"`
	Submit  bool   `json:"submit,omitempty" jsonschema:"press Enter after"`
	Literal bool   `json:"literal,omitempty"`
}

func (args typeArgs) action() action.Action {
	do := action.Action{Kind: action.Type, Ref: args.Ref, Text: args.Text, Submit: args.Submit}
	if args.Literal {
		do.Literal = []action.Span{{End: len(do.Text)}}
	}
	return do
}

type selectArgs struct {
	Ref    string   `json:"ref"`
	Values []string `json:"values"`
}

func (args selectArgs) action() action.Action {
	return action.Action{Kind: action.Select, Ref: args.Ref, Values: args.Values}
}

type pressArgs struct {
	Key string `json:"key"`
}

func (args pressArgs) action() action.Action {
	return action.Action{Kind: action.Press, Key: args.Key}
}

type uploadArgs struct {
	Ref   string   `json:"ref"`
	Paths []string `json:"paths"`
}

func (args uploadArgs) action() action.Action {
	return action.Action{Kind: action.Upload, Ref: args.Ref, Values: args.Paths}
}

type dragArgs struct {
	Ref string   `json:"ref"`
	To  string   `json:"to,omitempty" jsonschema:"ref to drop on"`
	X   *float64 `json:"x,omitempty"`
	Y   *float64 `json:"y,omitempty"`
}

func (args dragArgs) action() action.Action {
	return action.Action{Kind: action.Drag, Ref: args.Ref, To: args.To, X: args.X, Y: args.Y}
}

type dialogArgs struct {
	Accept bool   `json:"accept"`
	Text   string `json:"text,omitempty" jsonschema:"reply to a prompt"`
}

func (args dialogArgs) action() action.Action {
	return action.Action{Kind: action.Answer, Accept: args.Accept, Text: args.Text}
}
