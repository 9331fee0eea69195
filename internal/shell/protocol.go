// Package shell lets one short-lived command after another call tools in a background process, which holds the
// browser between them. Each call is one connection to a socket, carrying lines of JSON.
package shell

import (
	"encoding/json"

	"github.com/pilothouse-dev/pilothouse/internal/ask"
	"github.com/pilothouse-dev/pilothouse/internal/tool"
)

// Request is one call.
type Request struct {
	// Ticket, if the call succeeds, lets later ones take the shortcut.
	Ticket    string `json:",omitempty"`
	Tool      string
	Arguments json.RawMessage
	// Terms must all hold in the background process, or the call is refused. See Server.Terms.
	Terms map[string]string
	// Last ends the background process after the call, whatever its terms.
	Last bool
	// CanAsk says that a person is at the caller's terminal.
	CanAsk bool
}

// event is a line from the background process: a question or progress, or else the end of the call.
type event struct {
	Question *ask.Question `json:",omitempty"`
	// Number ties an answer to its question, so that a late yes cannot count for the next one.
	Number   int    `json:",omitempty"`
	Progress string `json:",omitempty"`

	Reply tool.Reply
	Error string `json:",omitempty"`
	// Left says that the process has made way for one on the caller's terms, and did not make the call.
	Left bool `json:",omitempty"`
}

type answer struct {
	Number        int
	Answered, Yes bool
}
