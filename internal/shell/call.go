package shell

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"net"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/pilothouse-dev/pilothouse/internal/ask"
	"github.com/pilothouse-dev/pilothouse/internal/shell/shortcut"
)

// call is one connection.
type call struct {
	conn net.Conn
	in   *json.Decoder
	// quiet is set for a caller that reads no progress.
	quiet bool
	// asking is held while a question is open.
	asking sync.Mutex
	asked  int
}

func (c *call) send(line any) { _ = json.NewEncoder(c.conn).Encode(line) }

// request reads an ordinary call, or else the ticket and the words of a shortcut.
func (c *call) request() (request Request, words []string, err error) {
	_ = c.conn.SetReadDeadline(time.Now().Add(startLimit))
	defer func() { _ = c.conn.SetReadDeadline(time.Time{}) }()
	lines := bufio.NewReader(c.conn)
	c.in = json.NewDecoder(lines)
	line, err := lines.ReadString('\n')
	if err != nil {
		return request, nil, err
	}
	if plain, err := strconv.Unquote(strings.TrimSpace(line)); err == nil {
		fields := strings.Split(plain, shortcut.Separator)
		return Request{Ticket: fields[0]}, fields[1:], nil
	}
	err = json.Unmarshal([]byte(line), &request)
	return request, nil, err
}

func (c *call) runShortcut(ctx context.Context, s Server, words []string, earned bool) {
	answer := shortcut.NotTaken
	if request, plain := parseShortcut(s.Tools, words); earned && plain {
		c.quiet = true
		end := c.run(ctx, s, request)
		if answer = shortcut.Done + end.Reply.Text; end.Error != "" {
			answer = shortcut.Failed + end.Error
		}
	}
	_, _ = io.WriteString(c.conn, strconv.Quote(answer))
}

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
	if !c.quiet {
		ctx = ask.WithProgress(ctx, func(message string) { c.send(event{Progress: message}) })
	}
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
