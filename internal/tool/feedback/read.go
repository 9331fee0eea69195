package feedback

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/pilothouse-dev/pilothouse/internal/clip"
	"github.com/pilothouse-dev/pilothouse/internal/extract/budget"
	"github.com/pilothouse-dev/pilothouse/internal/feedback/notes"
	"github.com/pilothouse-dev/pilothouse/internal/feedback/packet"
	"github.com/pilothouse-dev/pilothouse/internal/feedback/source"
	"github.com/pilothouse-dev/pilothouse/internal/tool"
)

const (
	howToStart      = "The user can run `pilothouse dev URL` and mark the page, or mount the toolbar with `pilothouse bridge` running"
	maxSnippetLines = 50
)

// brief is an item in a list. Comment and Reply are the person's words, and PageText is not.
type brief struct {
	ID        string       `json:"id"`
	SessionID string       `json:"sessionId,omitempty"`
	Type      notes.Type   `json:"type"`
	Status    notes.Status `json:"status"`
	Comment   string       `json:"comment,omitempty"`
	Reply     string       `json:"reply,omitempty"`
	PageText  string       `json:"pageText,omitempty"`
	Incident  string       `json:"stabilityItemId,omitempty"`
}

func briefOf(it notes.Item) brief {
	short := func(text string) string { return clip.Text(text, 200) }
	gist := it.Gist()
	b := brief{ID: it.ID, Type: it.Type, Status: it.Status, Comment: short(gist.Comment), PageText: short(gist.ElementName), Incident: gist.StabilityItemID}
	if it.Type == notes.Incident {
		b.PageText = short(gist.Title)
	}
	if n := len(it.Replies); n > 0 && it.Replies[n-1].Role == notes.Human {
		b.Reply = short(it.Replies[n-1].Text)
	}
	return b
}

func (c *client) listSessions(ctx context.Context, _ struct{}) (tool.Reply, error) {
	type listed struct {
		packet.Session
		UpdatedAt int64   `json:"updatedAt"`
		Open      int     `json:"openCount"`
		Closed    int     `json:"closedCount"`
		Items     []brief `json:"openItems"`
	}
	reply := struct {
		Sessions []listed `json:"sessions"`
		Next     string   `json:"next,omitempty"`
	}{Sessions: []listed{}}
	sessions, err := c.book.Sessions(ctx)
	if err != nil {
		return tool.Reply{}, err
	}
	for _, session := range sessions {
		items, err := c.book.Items(ctx, session.ID)
		if err != nil {
			return tool.Reply{}, err
		}
		one := listed{Session: packet.Session{ID: session.ID, Origin: session.Origin}, UpdatedAt: session.UpdatedAt, Items: []brief{}}
		for _, it := range items {
			if it.Open() {
				one.Items = append(one.Items, briefOf(it))
			}
		}
		one.Open, one.Closed = len(one.Items), len(items)-len(one.Items)
		reply.Sessions = append(reply.Sessions, one)
	}
	if len(sessions) == 0 {
		reply.Next = howToStart
	}
	text, err := budget.Fit(reply, 0, budget.Shorten("sessions.*.openItems", 1), budget.Shorten("sessions", 1))
	return tool.Reply{Text: string(text)}, err
}

type packetArgs struct {
	SessionID     string     `json:"sessionId,omitempty"`
	ID            string     `json:"id,omitempty" jsonschema:"Only this item"`
	Type          notes.Type `json:"type,omitempty" enum:"annotation,stability,repair"`
	IncludeClosed bool       `json:"includeClosed,omitempty"`
	Offset        int        `json:"offset,omitempty"`
	SnippetLines  *int       `json:"snippetLines,omitempty"`
}

func (c *client) taskPacket(ctx context.Context, args packetArgs) (tool.Reply, error) {
	request := packet.Request{Offset: args.Offset, SnippetLines: 2}
	if args.SnippetLines != nil {
		request.SnippetLines = *args.SnippetLines
	}
	if request.Offset < 0 || request.SnippetLines < 0 || request.SnippetLines > maxSnippetLines {
		return tool.Reply{}, fmt.Errorf("offset must be 0 or more, and snippetLines from 0 to %d", maxSnippetLines)
	}
	request.Wanted = func(it notes.Item) bool {
		return (args.IncludeClosed || it.Open()) && (args.Type == "" || it.Type == args.Type)
	}
	if args.ID != "" {
		one, err := c.book.Item(ctx, args.ID)
		if err != nil {
			return tool.Reply{}, err
		}
		args.SessionID = one.SessionID
		incident := one.Gist().StabilityItemID
		request.Wanted = func(it notes.Item) bool { return it.ID == one.ID || it.ID == incident }
	}
	var err error
	if request.Session, err = c.session(ctx, args.SessionID); err != nil {
		return tool.Reply{}, err
	}
	if request.Items, err = c.book.Items(ctx, request.Session.ID); err != nil {
		return tool.Reply{}, err
	}
	workspaces, err := c.workspaces(ctx)
	if err != nil {
		return tool.Reply{}, err
	}
	finder := source.NewFinder(workspaces)
	defer finder.Close()
	reply, err := packet.Complete(ctx, request, finder)
	if err != nil {
		return tool.Reply{}, err
	}
	c.tell(reply.Items)
	text, err := reply.JSON()
	return tool.Reply{Text: string(text)}, err
}

// session finds a session by its id or its app's address. With neither, there must be no doubt which is meant.
func (c *client) session(ctx context.Context, id string) (notes.Session, error) {
	sessions, err := c.book.Sessions(ctx)
	switch {
	case err != nil:
		return notes.Session{}, err
	case id != "":
		if i := slices.IndexFunc(sessions, func(s notes.Session) bool { return s.ID == id || s.Origin == notes.OriginOf(id) }); i >= 0 {
			return sessions[i], nil
		}
		return notes.Session{}, fmt.Errorf("there is no session %q; feedback_list_sessions lists them", id)
	case len(sessions) == 0:
		return notes.Session{}, errors.New("there is no feedback yet. " + howToStart)
	}
	chosen, names := sessions[0], []string{}
	for _, session := range sessions {
		items, err := c.book.Items(ctx, session.ID)
		if err != nil {
			return notes.Session{}, err
		}
		if slices.ContainsFunc(items, notes.Item.Open) {
			chosen, names = session, append(names, session.ID+" is "+session.Origin)
		}
	}
	if len(names) > 1 {
		return notes.Session{}, fmt.Errorf("several apps have open items, so give a sessionId: %q", names[:min(len(names), 10)])
	}
	return chosen, nil
}

type playbookArgs struct {
	Mode      packet.Mode `json:"mode,omitempty" enum:"critique,self-driving,watch"`
	SessionID string      `json:"sessionId,omitempty"`
}

func (c *client) playbook(ctx context.Context, args playbookArgs) (tool.Reply, error) {
	plays := slices.DeleteFunc(packet.Playbook(), func(play packet.Play) bool { return args.Mode != "" && play.Mode != args.Mode })
	if args.SessionID != "" {
		session, err := c.session(ctx, args.SessionID)
		if err != nil {
			return tool.Reply{}, err
		}
		for i := range plays {
			plays[i].Prompt = plays[i].For(session.ID)
		}
	}
	return tool.JSON(map[string]any{"version": "1", "rules": packet.Rules, "modes": plays})
}
