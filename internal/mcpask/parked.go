package mcpask

import (
	"context"
	"crypto/rand"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/pilothouse-dev/pilothouse/internal/ask"
)

const (
	questionKey = "question"
	// keptFor is how long the result of a call that has ended waits for the client to come back.
	keptFor = 30 * time.Minute
	// sameTurn is how soon after a question a call may have been sent without knowing of it.
	sameTurn = 2 * time.Second
)

// call is a handler that runs once, however many requests its questions take, so no step is ever run twice. It
// outlives its request: the handler's owner ends it when the client goes.
type call struct {
	tool      string
	cancel    context.CancelFunc
	questions chan *round
	report    atomic.Pointer[func(message string)]

	ended   chan struct{}
	endedAt time.Time
	result  *mcp.CallToolResult
	err     error
}

// round is one question. An answer goes to its own round only, so a late yes cannot answer the next question.
type round struct {
	call     *call
	question ask.Question
	answer   chan *mcp.ElicitResult
	askedAt  time.Time
}

func (c *Client) start(ctx context.Context, request *mcp.CallToolRequest, handler mcp.ToolHandler) (*mcp.CallToolResult, error) {
	lasting, cancel := context.WithCancel(context.WithoutCancel(ctx))
	running := &call{tool: request.Params.Name, cancel: cancel, questions: make(chan *round), ended: make(chan struct{})}
	running.report.Store(new(reporter(ctx, request)))
	lasting = ask.WithProgress(ask.With(lasting, running.ask), func(message string) { (*running.report.Load())(message) })
	lasting = ask.WithSupersede(lasting, c.moveOn)
	go func() {
		defer cancel()
		defer close(running.ended)
		running.result, running.err = handler(lasting, request)
		running.endedAt = time.Now()
	}()
	return c.follow(ctx, running)
}

func (running *call) ask(ctx context.Context, q ask.Question) (bool, error) {
	r := &round{call: running, question: q, answer: make(chan *mcp.ElicitResult, 1)}
	select {
	case running.questions <- r:
	case <-ctx.Done():
		return false, ctx.Err()
	}
	select {
	case answer := <-r.answer:
		return read(answer)
	case <-ctx.Done():
		return false, ctx.Err()
	}
}

// follow returns the call's result, or its next question.
func (c *Client) follow(ctx context.Context, running *call) (*mcp.CallToolResult, error) {
	select {
	case <-running.ended:
		return running.result, running.err
	case r := <-running.questions:
		return &mcp.CallToolResult{InputRequests: mcp.InputRequestMap{questionKey: form(r.question)}, RequestState: c.park(r)}, nil
	case <-ctx.Done():
		running.cancel()
		<-running.ended
		return running.result, running.err
	}
}

func (c *Client) park(r *round) (state string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for old, waiting := range c.parked {
		select {
		case <-waiting.call.ended:
			if time.Since(waiting.call.endedAt) > keptFor {
				delete(c.parked, old)
			}
		default:
		}
	}
	if c.parked == nil {
		c.parked = map[string]*round{}
	}
	state, r.askedAt = rand.Text(), time.Now()
	c.parked[state] = r
	return state
}

func (c *Client) resume(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	c.mu.Lock()
	r := c.parked[request.Params.RequestState]
	if r != nil && r.call.tool == request.Params.Name {
		delete(c.parked, request.Params.RequestState)
	} else {
		r = nil
	}
	c.mu.Unlock()
	if r == nil {
		const text = "This answer belongs to no open question, so nothing was done for it. Look at the page before you try again."
		return &mcp.CallToolResult{IsError: true, Content: []mcp.Content{&mcp.TextContent{Text: text}}}, nil
	}
	r.call.report.Store(new(reporter(ctx, request)))
	answer, _ := request.Params.InputResponses[questionKey].(*mcp.ElicitResult)
	r.give(answer)
	return c.follow(ctx, r.call)
}

// give keeps the first answer.
func (r *round) give(answer *mcp.ElicitResult) {
	select {
	case r.answer <- answer:
	default:
	}
}

// moveOn leaves the open questions unanswered, so that their calls give up the browser.
func (c *Client) moveOn() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, r := range c.parked {
		if time.Since(r.askedAt) > sameTurn {
			r.give(nil)
		}
	}
}
