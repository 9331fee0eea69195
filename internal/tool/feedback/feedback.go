// Package feedback holds the tools with which a coding agent reads, answers and checks what a person marked on
// their app.
package feedback

import (
	"context"
	"encoding/json"
	"sync"
	"time"

	"github.com/pilothouse-dev/pilothouse/internal/feedback/notes"
	"github.com/pilothouse-dev/pilothouse/internal/feedback/verify"
	"github.com/pilothouse-dev/pilothouse/internal/guard/mask"
	"github.com/pilothouse-dev/pilothouse/internal/tool"
)

// Options are what one client's tools work with.
type Options struct {
	Verifier verify.Verifier
	// WorkingDir is a workspace from the start, as are the client's roots.
	WorkingDir string
	// Masker hides configured secrets, which may stand in a note or in a source file.
	Masker *mask.Masker
}

type client struct {
	Options
	book *notes.Book
	// since is when the client came, in the unit of Item.RaisedAt. What is older is never new to it.
	since int64

	mu sync.Mutex
	// told holds the RaisedAt of each item as this client last got it.
	told map[string]int64
}

// Tools returns the feedback tools of one client. Those that are replaying may use the browser.
func Tools(options Options) (plain, replaying []tool.Definition) {
	c := &client{Options: options, book: options.Verifier.Book, since: time.Now().UnixMicro(), told: map[string]int64{}}
	plain = []tool.Definition{
		withRoots(tool.New("feedback_auto_discover_workspaces", tool.Reads,
			"List the folders searched for source: client roots, the working folder and registered ones.", c.discover)),
		withRoots(tool.New("feedback_register_workspace", tool.Changes,
			"Add an app's source folder (absolute path) to those searched.", c.register)),
		tool.New("feedback_list_sessions", tool.Reads,
			"List the apps that the user has marked with the feedback toolbar, and their open items.", c.listSessions),
		withRoots(tool.New("feedback_get_session_task_packet", tool.Reads,
			"Get the user's open UI notes, errors and repair requests, with source lines and next steps. Start here.", c.taskPacket)),
		tool.New("feedback_get_agent_playbook", tool.Reads,
			"Prompts and tool order for working through feedback.", c.playbook),
		tool.New("feedback_reply", tool.Changes,
			"Answer a note, error or repair request; the user sees it in the toolbar.", c.reply),
		tool.New("feedback_watch", tool.Reads,
			"Wait for new items or user replies.", c.watch),
	}
	replaying = []tool.Definition{
		tool.New("feedback_resolve", tool.Changes,
			"Close a note or error. An error is replayed first, and stays open if it still occurs.", c.resolve),
		tool.New("feedback_complete_repair_request", tool.Changes,
			"Close a repair request and its error, checked as by feedback_resolve.", c.completeRepair),
		tool.New("feedback_verify", tool.Changes,
			"Replay an item's steps in a browser: does the error still occur, how has the element changed? Run before and after an edit.", c.verify),
	}
	return c.masked(plain), c.masked(replaying)
}

func withRoots(definition tool.Definition) tool.Definition {
	definition.NeedsRoots = true
	return definition
}

func (c *client) masked(tools []tool.Definition) []tool.Definition {
	for i, definition := range tools {
		tools[i].Run = func(ctx context.Context, arguments json.RawMessage) (tool.Reply, error) {
			reply, err := definition.Run(ctx, arguments)
			if err == nil {
				reply.Text = string(c.Masker.JSON(json.RawMessage(reply.Text)))
			}
			return reply, c.Masker.Error(err)
		}
	}
	return tools
}
