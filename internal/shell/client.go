package shell

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/pilothouse-dev/pilothouse/internal/ask"
	"github.com/pilothouse-dev/pilothouse/internal/tool"
)

const (
	startLimit = 30 * time.Second
	pollEvery  = 3 * time.Millisecond
)

// ErrNotRunning means that no background process is at the address, so the call was not made.
var ErrNotRunning = errors.New("no browser is open")

// Failure is a tool's own error, whose text is the whole reply.
type Failure string

func (f Failure) Error() string { return string(f) }

func (a Address) dial() (net.Conn, error) { return net.Dial("unix", string(a)) }

func (a Address) isLive() bool {
	conn, err := a.dial()
	if err == nil {
		conn.Close()
	}
	return err == nil
}

// Start runs a command that serves the address, lets go of it, and returns once the address answers.
func (a Address) Start(ctx context.Context, command *exec.Cmd) error {
	log, err := os.OpenFile(a.logFile(), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	defer log.Close()
	command.Stderr, command.SysProcAttr = log, detached()
	if err := command.Start(); err != nil {
		return err
	}
	exited := make(chan error, 1)
	go func() { exited <- command.Wait() }()
	ctx, cancel := context.WithTimeout(ctx, startLimit)
	defer cancel()
	for !a.isLive() {
		select {
		case err := <-exited:
			// One that ends well has found that another caller's process got there first.
			if err != nil {
				said, _ := os.ReadFile(a.logFile())
				return fmt.Errorf("the background process did not start: %s", strings.TrimPrefix(strings.TrimSpace(string(said)), "pilothouse: "))
			}
		case <-ctx.Done():
			return errors.Join(fmt.Errorf("the background process did not start within %s", startLimit), command.Process.Kill())
		case <-time.After(pollEvery):
		}
	}
	return nil
}

// Call makes one call. Questions and progress go to the context's asker and reporter, and ending the context
// ends the call.
func (a Address) Call(ctx context.Context, request Request) (tool.Reply, error) {
	conn, err := a.dial()
	if errors.Is(err, os.ErrPermission) {
		return tool.Reply{}, err
	} else if err != nil {
		return tool.Reply{}, ErrNotRunning
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	context.AfterFunc(ctx, func() { conn.Close() })

	request.CanAsk = ask.From(ctx) != nil
	in, withdraw := json.NewDecoder(conn), func() {}
	for err = json.NewEncoder(conn).Encode(request); err == nil; {
		var e event
		switch err = in.Decode(&e); {
		case err != nil:
		case e.Question != nil:
			withdraw() // The process no longer waits for the last answer.
			withdraw = relay(ctx, conn, e)
		case e.Progress != "":
			ask.Progress(ctx, e.Progress)
		case e.Left:
			return tool.Reply{}, ErrNotRunning
		case e.Error != "":
			return tool.Reply{}, Failure(e.Error)
		default:
			return e.Reply, nil
		}
	}
	return tool.Reply{}, fmt.Errorf("the background process went away during the call, which may or may not have acted (see %s): %w", a.logFile(), err)
}

// relay puts a question without holding up the call, which may end first, as when the person has passed the page.
func relay(ctx context.Context, conn net.Conn, e event) (withdraw func()) {
	ctx, withdraw = context.WithCancel(ctx)
	go func() {
		yes, err := ask.User(ctx, *e.Question)
		_ = json.NewEncoder(conn).Encode(answer{e.Number, err == nil, yes})
	}()
	return withdraw
}
