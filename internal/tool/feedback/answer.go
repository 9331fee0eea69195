package feedback

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/pilothouse-dev/pilothouse/internal/feedback/notes"
	"github.com/pilothouse-dev/pilothouse/internal/feedback/verify"
	"github.com/pilothouse-dev/pilothouse/internal/tool"
)

// standing is the reply to a change of an item.
type standing struct {
	ID     string       `json:"id"`
	Status notes.Status `json:"status"`
	// Verified says whether a replay showed that an incident is fixed.
	Verified *bool  `json:"verified,omitempty"`
	Note     string `json:"note,omitempty"`
}

type replyArgs struct {
	ID      string `json:"id"`
	Message string `json:"message,omitempty"`
	Claim   bool   `json:"claim,omitempty" jsonschema:"Mark it in progress"`
}

func (c *client) reply(ctx context.Context, args replyArgs) (tool.Reply, error) {
	message, note := strings.TrimSpace(args.Message), ""
	if message == "" && !args.Claim {
		return tool.Reply{}, errors.New("give a message, or claim the item")
	}
	it, err := c.book.Update(ctx, args.ID, func(it *notes.Item) error {
		switch stages := it.Type.Stages(); {
		case !args.Claim:
		case it.Status == stages.Waiting:
			it.SetStatus(stages.Claimed)
		case it.Open():
			note = "It was already claimed, perhaps by another agent."
		default:
			return fmt.Errorf("%s is already %s", it.ID, it.Status)
		}
		if message == "" {
			return nil
		}
		return it.Answer(message)
	})
	if err != nil {
		return tool.Reply{}, err
	}
	return tool.JSON(standing{ID: it.ID, Status: it.Status, Note: note})
}

type closing struct {
	Summary string `json:"summary,omitempty"`
	Dismiss bool   `json:"dismiss,omitempty" jsonschema:"Close without a fix"`
}

type resolveArgs struct {
	ID string `json:"id"`
	closing
}

func (c *client) completeRepair(ctx context.Context, args resolveArgs) (tool.Reply, error) {
	if it, err := c.book.Item(ctx, args.ID); err == nil && it.Type != notes.Repair {
		return tool.Reply{}, fmt.Errorf("%s is no repair request: close it with feedback_resolve", it.ID)
	}
	return c.resolve(ctx, args)
}

func (c *client) resolve(ctx context.Context, args resolveArgs) (tool.Reply, error) {
	it, err := c.book.Item(ctx, args.ID)
	if err != nil {
		return tool.Reply{}, err
	}
	summary := strings.TrimSpace(args.Summary)
	switch {
	case args.Dismiss && summary == "":
		return tool.Reply{}, errors.New("give the reason for dismissing it as the summary")
	case !it.Open():
		return tool.JSON(standing{ID: it.ID, Status: it.Status, Note: "It was already closed, and is unchanged."})
	}
	result := standing{ID: it.ID}
	incident := map[notes.Type]string{notes.Incident: it.ID, notes.Repair: it.Gist().StabilityItemID}[it.Type]
	if incident != "" && !args.Dismiss {
		if result.Verified, result.Note, err = c.confirmFixed(ctx, incident); err != nil {
			return tool.Reply{}, err
		}
	}
	if it, err = c.finish(ctx, it.ID, summary, args.Dismiss); err != nil {
		return tool.Reply{}, err
	}
	result.Status = it.Status
	// An incident and the requests to repair it end together. Turning a request down leaves the incident open.
	if incident != "" && (it.Type == notes.Incident || !args.Dismiss) {
		related, err := c.book.Items(ctx, it.SessionID)
		for _, other := range related {
			if err == nil && other.Open() && (other.ID == incident || other.Gist().StabilityItemID == incident) {
				_, err = c.finish(ctx, other.ID, "", args.Dismiss)
			}
		}
		if err != nil {
			return tool.Reply{}, err
		}
	}
	return tool.JSON(result)
}

func (c *client) finish(ctx context.Context, id, summary string, dismiss bool) (notes.Item, error) {
	return c.book.Update(ctx, id, func(it *notes.Item) error {
		c.mu.Lock()
		told, had := c.told[id]
		c.mu.Unlock()
		if had && it.RaisedAt > told && it.Type == notes.Note {
			return fmt.Errorf("the person has added to %s since you read it, so it stays open: get its packet again", id)
		}
		if it.SetStatus(it.Type.Stages().Done); dismiss {
			it.Status = notes.Dismissed
		}
		if summary == "" {
			return nil
		}
		return it.Answer(summary)
	})
}

// confirmFixed fails when an incident's steps still cause an error. When a replay cannot tell, the note says so.
func (c *client) confirmFixed(ctx context.Context, id string) (verified *bool, note string, err error) {
	incident, err := c.book.Item(ctx, id)
	if err != nil {
		return nil, "", err
	}
	switch report, err := c.Verifier.Verify(ctx, incident); {
	case ctx.Err() != nil:
		return nil, "", context.Cause(ctx)
	case err != nil:
		return new(false), fmt.Sprintf("Closed on your word alone: %v", err), nil
	case report.Verdict == verify.Failed:
		return nil, "", fmt.Errorf("%s was not resolved. %s The replay saw %q. Fix it and try again, or dismiss it", id, report.Summary, report.Errors)
	case report.Verdict != verify.Passed:
		return new(false), "Closed on your word. " + report.Summary, nil
	}
	return new(true), "", nil
}

type verifyArgs struct {
	ID string `json:"id"`
}

func (c *client) verify(ctx context.Context, args verifyArgs) (tool.Reply, error) {
	it, err := c.book.Item(ctx, args.ID)
	if err != nil {
		return tool.Reply{}, err
	}
	report, err := c.Verifier.Verify(ctx, it)
	if err != nil {
		return tool.Reply{}, err
	}
	reply, err := tool.JSON(report)
	reply.JPEG = report.JPEG
	return reply, err
}
