package shell

import (
	"context"
	"encoding/json"
	"net"
	"sync"

	"github.com/pilothouse-dev/pilothouse/internal/ask"
)

// call is one connection.
type call struct {
	conn net.Conn
	in   *json.Decoder
	// asking is held while a question is open.
	asking sync.Mutex
	asked  int
}

func (c *call) send(e event) { _ = json.NewEncoder(c.conn).Encode(e) }

func (c *call) run(ctx context.Context, s Server, request Request) (end event) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	answers := make(chan answer, 16) // Room for late ones, so that the reader still sees the caller go.
	ended := ctx.Done()
	go func() {
		defer cancel() // The caller has gone.
		for a := (answer{}); c.in.Decode(&a) == nil; {
			select {
			case answers <- a:
			case <-ended:
			}
		}
	}()
	ctx = ask.WithProgress(ctx, func(message string) { c.send(event{Progress: message}) })
	if request.CanAsk {
		ctx = ask.With(ctx, func(ctx context.Context, q ask.Question) (bool, error) { return c.ask(ctx, q, answers) })
	}
	definition, err := s.find(request)
	if err == nil {
		end.Reply, err = definition.Run(ctx, request.Arguments)
	}
	if s.AfterCall != nil {
		s.AfterCall()
	}
	if err != nil {
		end.Error = err.Error()
	}
	return end
}

func (c *call) ask(ctx context.Context, q ask.Question, answers <-chan answer) (bool, error) {
	c.asking.Lock()
	defer c.asking.Unlock()
	c.asked++
	c.send(event{Question: &q, Number: c.asked})
	for {
		select {
		case <-ctx.Done():
			return false, ctx.Err()
		case a := <-answers:
			if a.Number != c.asked {
				continue
			} else if !a.Answered {
				return false, ask.ErrNoAnswer
			}
			return a.Yes, nil
		}
	}
}
