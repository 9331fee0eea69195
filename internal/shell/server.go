package shell

import (
	"context"
	"fmt"
	"maps"
	"net"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"

	"github.com/pilothouse-dev/pilothouse/internal/tool"
)

// Server is the background process's side.
type Server struct {
	Tools []tool.Definition
	// Terms describe what the process was started with. A caller that names other terms, such as a narrower list
	// of hosts, would wrongly believe them to be in force.
	Terms map[string]string
	// Idle is how long the process stays after its last call.
	Idle time.Duration
	// AfterCall, if set, runs before each reply is sent.
	AfterCall func()
}

// Serve answers calls until it has been idle, is told to end, or the context ends. It returns at once when
// another process is serving the address.
func (s Server) Serve(ctx context.Context, address Address) error {
	lock := flock.New(address.lockFile())
	defer lock.Close()
	for {
		if locked, err := lock.TryLock(); err != nil {
			return err
		} else if locked {
			break
		}
		if address.isLive() || ctx.Err() != nil {
			return nil
		}
		time.Sleep(pollEvery) // The holder is starting or leaving.
	}
	_ = os.Remove(string(address)) // A killed process leaves its socket.
	listener, err := net.Listen("unix", string(address))
	if err != nil {
		return err
	}
	defer listener.Close()
	if err := os.Chmod(string(address), 0o600); err != nil {
		return err
	}
	earned := &tickets{address: address, unlink: map[string]func(){}}
	defer earned.withdraw()
	s.accept(ctx, listener, earned)
	return nil
}

func (s Server) accept(ctx context.Context, listener net.Listener, earned *tickets) {
	stopListening := func() { listener.Close() }
	defer context.AfterFunc(ctx, stopListening)()
	idle := &idleTimer{limit: s.Idle, timer: time.AfterFunc(s.Idle, stopListening)}
	defer idle.timer.Stop()
	others, endOthers := context.WithCancel(ctx)
	defer endOthers()

	var atStake atomic.Int64 // The calls that are running or have succeeded.
	var calls sync.WaitGroup
	defer calls.Wait()
	for {
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		idle.count(+1)
		calls.Go(func() {
			defer idle.count(-1)
			defer conn.Close()
			c := &call{conn: conn}
			request, words, err := c.request()
			if err != nil {
				return
			}
			if len(words) > 0 {
				atStake.Add(1)
				c.runShortcut(others, s, words, earned.has(request.Ticket))
				return
			}
			within := others
			if request.Last {
				stopListening()
				endOthers()
				within = ctx
			}
			// A user who was refused and now gives the setting that was missing has nothing to lose here.
			if atStake.Add(1) == 1 && s.otherTerm(request) != "" && s.allNamedIn(request) {
				stopListening()
				c.send(event{Left: true})
				return
			}
			end := c.run(within, s, request)
			if end.Error != "" {
				atStake.Add(-1)
			} else if !request.Last {
				earned.grant(request.Ticket)
			}
			c.send(end)
		})
	}
}

// idleTimer runs only while no call does.
type idleTimer struct {
	limit time.Duration
	timer *time.Timer
	mu    sync.Mutex
	calls int
}

func (t *idleTimer) count(change int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.calls += change; t.calls == 0 {
		t.timer.Reset(t.limit)
	} else {
		t.timer.Stop()
	}
}

// otherTerm returns the name of a term that the caller counts on and that does not hold here, or "".
func (s Server) otherTerm(request Request) string {
	for _, name := range slices.Sorted(maps.Keys(request.Terms)) {
		if request.Terms[name] != s.Terms[name] && !request.Last {
			return name
		}
	}
	return ""
}

// allNamedIn reports whether a new process on the caller's terms would drop none of this one's unnoticed.
func (s Server) allNamedIn(request Request) bool {
	for name := range s.Terms {
		if _, named := request.Terms[name]; !named {
			return false
		}
	}
	return true
}

func (s Server) find(request Request) (tool.Definition, error) {
	if name := s.otherTerm(request); name != "" {
		return tool.Definition{}, fmt.Errorf("REFUSED (other settings): %s differs from what the open browser was started with. "+
			"Run `pilothouse browse close` first, or get a second browser with --session NAME", name)
	}
	at := slices.IndexFunc(s.Tools, func(d tool.Definition) bool { return d.Name == request.Tool })
	if at < 0 {
		return tool.Definition{}, fmt.Errorf("there is no tool %q", request.Tool)
	}
	return s.Tools[at], nil
}
