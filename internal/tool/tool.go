// Package tool defines a tool once. The MCP server, the shell commands and the reference are derived from it.
package tool

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"runtime/debug"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

// Effect is what a tool may do to the world.
type Effect int

// The effects, from least to most.
const (
	// Reads changes nothing.
	Reads Effect = iota
	// Changes may change something, but destroys nothing.
	Changes
	// Destroys may do what cannot be undone.
	Destroys
)

// Reply is what a call returns to the agent.
type Reply struct {
	Text string
	// JPEG holds pictures that follow the text.
	JPEG [][]byte
	// Unfinished marks the report of a task that was not done. To an agent it is a reply, and to a script a failure.
	Unfinished bool
}

// JSON returns a reply that is one JSON value.
func JSON(value any) (Reply, error) {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return Reply{Text: strings.TrimSpace(text.String())}, err
}

// Definition is one tool, bound to one client's state.
type Definition struct {
	Name        string
	Description string
	Effect      Effect
	Schema      *jsonschema.Schema
	// NeedsRoots has the server ask the client for its folders before each call. Roots returns them.
	NeedsRoots bool
	// Run checks the arguments and makes the call. An error's text is the whole reply.
	Run func(ctx context.Context, arguments json.RawMessage) (Reply, error)
}

// New defines a tool whose arguments are the fields of Args. A field is optional when its json tag has omitempty,
// its `jsonschema` tag describes it, and its `enum` tag lists the values that it may take, between commas.
// A method Check() error, if Args has one, checks the rest.
func New[Args any](name string, effect Effect, description string, run func(context.Context, Args) (Reply, error)) Definition {
	schema := schemaFor[Args]()
	return Definition{
		Name: name, Description: description, Effect: effect, Schema: schema,
		Run: func(ctx context.Context, arguments json.RawMessage) (_ Reply, err error) {
			// A fault of ours fails one call, rather than take the user's open tabs with it.
			defer func() {
				if fault := recover(); fault != nil {
					slog.Error("a tool panicked", "tool", name, "fault", fault, "stack", string(debug.Stack()))
					err = fmt.Errorf("%s hit a fault in Pilothouse itself; what it did is unknown", name)
				}
			}()
			var args Args
			if err := decode(arguments, schema, &args); err != nil {
				return Reply{}, fmt.Errorf("%s: %w", name, err)
			}
			return run(ctx, args)
		},
	}
}

// Decode checks arguments as a tool of that type would.
func Decode[Args any](arguments json.RawMessage) (args Args, err error) {
	err = decode(arguments, schemaFor[Args](), &args)
	return args, err
}
