package mcphttp

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	// idleLimit is long, since a client may wait for its user between two calls.
	idleLimit  = 4 * time.Hour
	maxClients = 256
	// maxSessions bounds a named client that opens a session for each call and closes none.
	maxSessions = 32
)

var errNoSession = errors.New("this session has ended; initialize a new one")

// identity is what a request says of its client. With neither field, the client is new.
type identity struct {
	session string
	// name lets a client keep its tabs from one session to the next, or with no session at all.
	name string
}

type client struct {
	name    string
	server  *mcp.Server
	release func()
	// requests counts those under way, with any open stream.
	requests int
	idle     *time.Timer
	// admitted is set once the client has outlasted a request.
	admitted bool
}

// clients owns the state of every client.
type clients struct {
	create NewClient

	mu sync.Mutex
	// all is in order of use, the longest idle first.
	all      []*client
	closed   bool
	retiring sync.WaitGroup
}

// enter finds or makes the client of a request, and keeps it until leave.
func (cs *clients) enter(who identity) (*client, error) {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	at := slices.IndexFunc(cs.all, who.is)
	if at < 0 {
		if who.session != "" || cs.closed {
			return nil, errNoSession
		}
		if cs.count((*client).isBusy) >= maxClients {
			return nil, fmt.Errorf("%d clients are connected, which is the limit", maxClients)
		}
		c := &client{name: who.name}
		c.server, c.release = cs.create()
		at, cs.all = len(cs.all), append(cs.all, c)
	}
	c := cs.all[at]
	c.requests++
	return c, nil
}

func (who identity) is(c *client) bool {
	if who.session == "" {
		return who.name != "" && who.name == c.name
	}
	return slices.ContainsFunc(c.sessions(), func(s *mcp.ServerSession) bool { return s.ID() == who.session })
}

// sessions leaves out the passing ones that the SDK makes for stateless requests.
func (c *client) sessions() []*mcp.ServerSession {
	return slices.DeleteFunc(slices.Collect(c.server.Sessions()), func(s *mcp.ServerSession) bool { return s.ID() == "" })
}

func (c *client) isBusy() bool { return c.requests > 0 }

func (cs *clients) count(which func(*client) bool) (count int) {
	for _, c := range cs.all {
		if which(c) {
			count++
		}
	}
	return count
}

// makeRoom is for a newcomer that stays. One that opens no session must cost nobody their tabs.
func (cs *clients) makeRoom() {
	at := slices.IndexFunc(cs.all, func(c *client) bool { return !c.isBusy() })
	if at >= 0 && cs.count(func(c *client) bool { return c.admitted }) >= maxClients {
		cs.retire(cs.all[at])
	}
}

func (cs *clients) leave(c *client) {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	if c.requests--; c.requests > 0 || cs.closed {
		return
	}
	sessions := c.sessions()
	if c.name == "" && len(sessions) == 0 {
		cs.retire(c)
		return
	}
	if len(sessions) > maxSessions {
		cs.retiring.Go(func() { sessions[0].Close() })
	}
	cs.unlist(c)
	if !c.admitted {
		cs.makeRoom()
		c.admitted = true
	}
	cs.all = append(cs.all, c)
	var idle *time.Timer
	idle = time.AfterFunc(idleLimit, func() {
		cs.mu.Lock()
		defer cs.mu.Unlock()
		if c.idle == idle && c.requests == 0 {
			cs.retire(c)
		}
	})
	c.idle = idle
}

func (cs *clients) unlist(c *client) {
	if c.idle != nil {
		c.idle.Stop()
		c.idle = nil
	}
	cs.all = slices.DeleteFunc(cs.all, func(other *client) bool { return other == c })
}

// retire releases the client first, which ends the calls that closing a session would wait for.
func (cs *clients) retire(c *client) {
	cs.unlist(c)
	cs.retiring.Go(func() {
		c.release()
		for session := range c.server.Sessions() {
			session.Close()
		}
	})
}

func (cs *clients) close() {
	cs.mu.Lock()
	cs.closed = true
	for len(cs.all) > 0 {
		cs.retire(cs.all[0])
	}
	cs.mu.Unlock()
	cs.retiring.Wait()
}
