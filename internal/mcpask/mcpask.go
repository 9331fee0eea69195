// Package mcpask puts the guards' questions to the user of an MCP client, and reports a long call's progress.
package mcpask

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/pilothouse-dev/pilothouse/internal/ask"
)

// FirstStateless is the first revision of the protocol with no sessions, in which a server cannot send a request.
// It ends the call with its question instead, and the client repeats the call with the answer.
const FirstStateless = "2026-07-28"

const answerField = "confirm"

// Client is the way to one client's user. Its zero value is ready for use.
type Client struct {
	mu sync.Mutex
	// parked holds the calls that wait for the client to come back, by the state that it was given.
	parked map[string]*round
}

// Wrap returns a handler in whose context ask.User and ask.Progress reach the client.
func (c *Client) Wrap(handler mcp.ToolHandler) mcp.ToolHandler {
	return func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		switch {
		case request.Params.RequestState != "":
			return c.resume(ctx, request)
		case canAsk(request) && request.ProtocolVersion() >= FirstStateless:
			return c.start(ctx, request, handler)
		}
		var asker ask.Asker
		if canAsk(request) {
			asker = func(ctx context.Context, q ask.Question) (bool, error) {
				answer, err := request.Session.Elicit(ctx, form(q))
				if err != nil {
					return false, err
				}
				return read(answer)
			}
		}
		return handler(ask.WithProgress(ask.With(ctx, asker), reporter(ctx, request)), request)
	}
}

func canAsk(request *mcp.CallToolRequest) bool {
	capabilities := request.ClientCapabilities()
	if capabilities == nil || capabilities.Elicitation == nil {
		return false
	}
	return capabilities.Elicitation.Form != nil || capabilities.Elicitation.URL == nil
}

// form has a required field with no default, since Codex accepts a form without one on its user's behalf.
func form(q ask.Question) *mcp.ElicitParams {
	return &mcp.ElicitParams{Mode: "form", Message: q.Message, RequestedSchema: &jsonschema.Schema{
		Type:       "object",
		Properties: map[string]*jsonschema.Schema{answerField: {Type: "boolean", Title: q.Label}},
		Required:   []string{answerField},
	}}
}

func read(answer *mcp.ElicitResult) (bool, error) {
	if answer == nil {
		return false, ask.ErrNoAnswer
	}
	if yes, given := answer.Content[answerField].(bool); given && answer.Action == "accept" {
		return yes, nil
	}
	if answer.Action == "decline" {
		return false, nil
	}
	return false, ask.ErrNoAnswer
}

func reporter(ctx context.Context, request *mcp.CallToolRequest) func(message string) {
	var count atomic.Int64
	return func(message string) {
		if token := request.Params.GetProgressToken(); token != nil && ctx.Err() == nil {
			// A client that has gone is found out when the call ends.
			_ = request.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ProgressToken: token, Progress: float64(count.Add(1)), Message: message})
		}
	}
}
