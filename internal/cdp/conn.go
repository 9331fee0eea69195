// Package cdp carries DevTools commands and events. Unlike chromedp's client it sends a command without waiting
// for the one before, and delivers events of all kinds in the order in which they came.
package cdp

import (
	"context"
	"errors"
	"sync"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"
)

// ErrClosed ends the calls of a connection or session that is gone.
var ErrClosed = errors.New("the connection to the browser is closed")

// Conn is a connection to one browser.
type Conn struct {
	transport chromedp.Transport
	done      chan struct{}

	mu       sync.Mutex
	lastID   int64
	closed   bool
	waiting  map[int64]*reply
	handlers map[target.SessionID]map[string][]func(jsonv2.Value)
}

type reply struct {
	session target.SessionID
	done    chan struct{}
	result  jsonv2.Value
	err     error
}

// Connect starts to read from the transport, which the Conn then owns.
func Connect(transport chromedp.Transport) *Conn {
	c := &Conn{
		transport: transport,
		done:      make(chan struct{}),
		waiting:   map[int64]*reply{},
		handlers:  map[target.SessionID]map[string][]func(jsonv2.Value){},
	}
	go c.read()
	return c
}

// Session returns the session with that id. The empty id is the browser's own.
func (c *Conn) Session(id target.SessionID) Session { return Session{conn: c, ID: id} }

// Done is closed once the browser has gone and no handler runs any more.
func (c *Conn) Done() <-chan struct{} { return c.done }

// Close closes the transport and waits for the reader.
func (c *Conn) Close() {
	_ = c.transport.Close() // It fails only when it is closed already.
	<-c.done
}

func (c *Conn) read() {
	defer close(c.done)
	for {
		var message cdproto.Message
		if c.transport.Read(context.Background(), &message) != nil {
			c.mu.Lock()
			c.closed = true
			c.mu.Unlock()
			c.abandon(func(*reply) bool { return true })
			return
		}
		if message.ID != 0 {
			c.answer(&message)
			continue
		}
		c.mu.Lock()
		handlers := c.handlers[message.SessionID][string(message.Method)]
		c.mu.Unlock()
		for _, handle := range handlers {
			handle(message.Params)
		}
	}
}

func (c *Conn) answer(message *cdproto.Message) {
	c.mu.Lock()
	defer c.mu.Unlock()
	r := c.waiting[message.ID]
	if r == nil {
		return
	}
	delete(c.waiting, message.ID)
	r.result = message.Result
	if message.Error != nil {
		r.err = message.Error
	}
	close(r.done)
}

func (c *Conn) abandon(which func(*reply) bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for id, r := range c.waiting {
		if which(r) {
			delete(c.waiting, id)
			r.err = ErrClosed
			close(r.done)
		}
	}
}

func (c *Conn) send(session target.SessionID, method string, params any) *reply {
	r := &reply{session: session, done: make(chan struct{})}
	encoded, err := jsonv2.Marshal(params, chromedp.DefaultMarshalOptions)
	c.mu.Lock()
	if err == nil && c.closed {
		err = ErrClosed
	}
	if err != nil {
		c.mu.Unlock()
		r.err = err
		close(r.done)
		return r
	}
	c.lastID++
	message := cdproto.Message{ID: c.lastID, SessionID: session, Method: cdproto.MethodType(method), Params: encoded}
	c.waiting[message.ID] = r
	c.mu.Unlock()
	if c.transport.Write(context.Background(), &message) != nil {
		c.abandon(func(other *reply) bool { return other == r })
	}
	return r
}
