package cdp

import (
	"context"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"
)

// None is the parameters of a command that has none.
type None = protocol.Empty

// Session addresses the browser or one of its targets.
type Session struct {
	conn *Conn
	ID   target.SessionID
}

// Conn returns the connection that carries the session.
func (s Session) Conn() *Conn { return s.conn }

// Release ends the calls and drops the handlers of a session whose target is gone.
func (s Session) Release() {
	s.conn.abandon(func(r *reply) bool { return r.session == s.ID })
	s.conn.mu.Lock()
	defer s.conn.mu.Unlock()
	delete(s.conn.handlers, s.ID)
}

// Pending is a command that has been sent.
type Pending[Result any] struct {
	session Session
	reply   *reply
}

// Send writes a command and returns at once.
func Send[Params, Result any](s Session, command protocol.Command[Params, Result], params Params) Pending[Result] {
	return Pending[Result]{s, s.conn.send(s.ID, command.Method, params)}
}

// Call sends a command and waits for its result.
func Call[Params, Result any](ctx context.Context, s Session, command protocol.Command[Params, Result], params Params) (Result, error) {
	return Send(s, command, params).Wait(ctx)
}

// Done is closed when the result is there.
func (p Pending[Result]) Done() <-chan struct{} { return p.reply.done }

// Answered reports whether the result is there.
func (p Pending[Result]) Answered() bool {
	select {
	case <-p.reply.done:
		return true
	default:
		return false
	}
}

// Session returns the session that the command went to.
func (p Pending[Result]) Session() Session { return p.session }

// Wait returns the result.
func (p Pending[Result]) Wait(ctx context.Context) (result Result, err error) {
	select {
	case <-ctx.Done():
		return result, context.Cause(ctx)
	case <-p.reply.done:
	}
	if p.reply.err != nil {
		return result, p.reply.err
	}
	err = jsonv2.Unmarshal(p.reply.result, &result, chromedp.DefaultUnmarshalOptions)
	return result, err
}

// On handles an event until the session is released. The handler runs in the connection's reader: it may Send,
// but must never wait.
func On[Event any](s Session, event protocol.Event[Event], handle func(*Event)) {
	decode := func(params jsonv2.Value) {
		var e Event
		if jsonv2.Unmarshal(params, &e, chromedp.DefaultUnmarshalOptions) == nil {
			handle(&e)
		}
	}
	s.conn.mu.Lock()
	defer s.conn.mu.Unlock()
	if s.conn.handlers[s.ID] == nil {
		s.conn.handlers[s.ID] = map[string][]func(jsonv2.Value){}
	}
	s.conn.handlers[s.ID][event.Method] = append(s.conn.handlers[s.ID][event.Method], decode)
}
