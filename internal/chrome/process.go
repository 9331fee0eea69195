package chrome

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"

	"github.com/pilothouse-dev/pilothouse/internal/cdp"
)

const (
	startLimit = 20 * time.Second
	exitLimit  = 3 * time.Second
)

// Options say how to start a browser.
type Options struct {
	// Path is the program, as Find returns it.
	Path     string
	Headless bool
	// Flags and DisabledFeatures add to the usual ones.
	Flags            []string
	DisabledFeatures []string
}

// Process is a running browser. It talks through a pipe, so it opens no port and exits when we do.
type Process struct {
	Conn *cdp.Conn

	cmd     *exec.Cmd
	scratch *scratch
	exited  chan struct{}
}

// Start starts a browser with a fresh profile, and returns once it answers.
func Start(ctx context.Context, options Options) (*Process, error) {
	scratch, err := newScratch()
	if err != nil {
		return nil, fmt.Errorf("making the browser's profile: %w", err)
	}
	p := &Process{scratch: scratch, exited: make(chan struct{})}
	var output tail
	p.cmd = exec.Command(options.Path, flags(options, scratch.profile())...)
	p.cmd.Stdout, p.cmd.Stderr = &output, &output
	p.cmd.WaitDelay = time.Second // A helper process may hold the output open.
	if err := p.spawn(); err != nil {
		return nil, errors.Join(fmt.Errorf("starting %s: %w", options.Path, err), scratch.remove())
	}

	ctx, cancel := context.WithTimeoutCause(ctx, startLimit, fmt.Errorf("no answer in %v", startLimit))
	defer cancel()
	if _, err := cdp.Call(ctx, p.Conn.Session(""), browser.GetVersion, cdp.None{}); err != nil {
		_ = p.Close()
		return nil, fmt.Errorf("the browser %s did not start: %w\n%s", options.Path, err, strings.TrimSpace(string(output)))
	}
	return p, nil
}

func (p *Process) spawn() error {
	theirCommands, commands, err := os.Pipe()
	if err != nil {
		return err
	}
	defer theirCommands.Close()
	answers, theirAnswers, err := os.Pipe()
	if err != nil {
		return errors.Join(err, commands.Close())
	}
	defer theirAnswers.Close()
	transport := chromedp.NewPipeConn(answers, commands)
	inherit(p.cmd, theirCommands, theirAnswers)
	if err := p.cmd.Start(); err != nil {
		return errors.Join(err, transport.Close())
	}
	p.Conn = cdp.Connect(transport)
	go func() {
		_ = p.cmd.Wait() // How it ended shows in the calls that then fail.
		close(p.exited)
	}()
	return nil
}

// PID is the browser's process id.
func (p *Process) PID() int { return p.cmd.Process.Pid }

// Close returns once the process and its profile are gone.
func (p *Process) Close() error {
	p.Conn.Close() // The end of the pipe makes the browser shut down in order.
	select {
	case <-p.exited:
	case <-time.After(exitLimit):
	}
	killAll(p.cmd)
	<-p.exited
	return p.scratch.remove()
}

// tail keeps the end of the browser's output, for the error of a failed start.
type tail []byte

func (t *tail) Write(more []byte) (int, error) {
	const kept = 2000
	*t = append(*t, more...)
	*t = (*t)[max(len(*t)-kept, 0):]
	return len(more), nil
}
