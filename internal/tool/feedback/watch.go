package feedback

import (
	"context"
	"slices"
	"time"

	"github.com/pilothouse-dev/pilothouse/internal/feedback/notes"
	"github.com/pilothouse-dev/pilothouse/internal/tool"
	"github.com/pilothouse-dev/pilothouse/internal/wait"
)

const (
	// maxWatch leaves the reply time to arrive within 50 s, which is under every client's limit for a call.
	maxWatch    = 48 * time.Second
	batchWindow = time.Second
	maxWatched  = 40
)

type watchArgs struct {
	SessionID          string     `json:"sessionId,omitempty"`
	Type               notes.Type `json:"type,omitempty" enum:"annotation,stability,repair"`
	TimeoutSeconds     *float64   `json:"timeoutSeconds,omitempty" jsonschema:"At most 48"`
	BatchWindowSeconds *float64   `json:"batchWindowSeconds,omitempty"`
}

func seconds(given *float64, usual time.Duration) time.Duration {
	if given == nil {
		return usual
	}
	return time.Duration(min(max(*given, 0), maxWatch.Seconds()) * float64(time.Second))
}

// tell records that the client has these items as they are now.
func (c *client) tell(items []notes.Item) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, it := range items {
		c.told[it.ID] = it.RaisedAt
	}
}

// news lists the open items that a person has raised since the client came, and that it has not had.
func (c *client) news(ctx context.Context, args watchArgs) ([]notes.Item, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	items, err := c.book.RaisedSince(ctx, c.since)
	items = slices.DeleteFunc(items, func(it notes.Item) bool { return !it.Open() || it.RaisedAt <= c.told[it.ID] })
	// What comes before the first of these need not be read again. The margin is for a write that is under way.
	if err == nil {
		first := append(items, notes.Item{RaisedAt: time.Now().Add(-2 * time.Second).UnixMicro()})[0]
		c.since = max(c.since, min(first.RaisedAt-1, time.Now().Add(-2*time.Second).UnixMicro()))
	}
	return slices.DeleteFunc(items, func(it notes.Item) bool {
		return (args.SessionID != "" && it.SessionID != args.SessionID) || (args.Type != "" && it.Type != args.Type)
	}), err
}

func (c *client) watch(ctx context.Context, args watchArgs) (tool.Reply, error) {
	deadline := time.Now().Add(seconds(args.TimeoutSeconds, maxWatch))
	if args.SessionID != "" {
		session, err := c.session(ctx, args.SessionID)
		if err != nil {
			return tool.Reply{}, err
		}
		args.SessionID = session.ID
	}
	var items []notes.Item
	err := wait.Until(ctx, func() (done bool, err error) {
		items, err = c.news(ctx, args)
		// A person often adds several notes in a row.
		gathered := len(items) > 0 && time.Since(time.UnixMicro(items[0].RaisedAt)) >= seconds(args.BatchWindowSeconds, batchWindow)
		return gathered || time.Now().After(deadline), err
	})
	if err != nil {
		return tool.Reply{}, err
	}
	items = items[:min(len(items), maxWatched)]
	c.tell(items)
	reply := struct {
		TimedOut bool    `json:"timedOut"`
		Items    []brief `json:"items"`
		Next     string  `json:"next"`
	}{len(items) == 0, []brief{}, "Nothing new. Call feedback_watch again; feedback_list_sessions has what was open before."}
	for _, it := range items {
		b := briefOf(it)
		b.SessionID = it.SessionID
		reply.Items, reply.Next = append(reply.Items, b), "Get the details with feedback_get_session_task_packet."
	}
	return tool.JSON(reply)
}
