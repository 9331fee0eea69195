package chrome

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"

	"github.com/pilothouse-dev/pilothouse/internal/cdp"
)

const (
	startLimit = 20 * time.Second
	exitLimit  = 3 * time.Second
	// savingLimit is longer, since a lasting profile's newest cookies reach the disk only at the exit.
	savingLimit = 15 * time.Second
)

// Options say how to start a browser.
type Options struct {
	// Path is the program, as Find returns it.
	Path     string
	Headless bool
	// Flags and DisabledFeatures add to the usual ones.
	Flags            []string
	DisabledFeatures []string
	// Profile is the folder of a profile that lasts. Empty means a fresh one, which is removed afterwards.
	Profile string
	// AfterExit, if set, is called once the browser has gone or has failed to start.
	AfterExit func()
	// Caveat is what an agent should know about this browser.
	Caveat string

	preferences map[string]any
}

// Process is a running browser. It talks through a pipe, so it opens no port and exits when we do.
type Process struct {
	Conn *cdp.Conn

	cmd       *exec.Cmd
	profile   string
	scratch   *scratch
	exited    chan struct{}
	afterExit func()
}

// Start starts a browser, and returns once it answers.
func Start(ctx context.Context, options Options) (*Process, error) {
	p := &Process{exited: make(chan struct{}), afterExit: options.AfterExit}
	if err := p.prepareProfile(options); err != nil {
		return nil, errors.Join(fmt.Errorf("making the browser's profile: %w", err), p.cleanUp())
	}
	var output tail
	options.DisabledFeatures = slices.Concat(options.DisabledFeatures, []string{timeService})
	p.cmd = exec.Command(options.Path, append(flags(options, p.profile), quietFlags()...)...)
	p.cmd.Env = environment(p.profile)
	p.cmd.Stdout, p.cmd.Stderr = &output, &output
	p.cmd.WaitDelay = time.Second // A helper process may hold the output open.
	if err := p.spawn(); err != nil {
		return nil, errors.Join(fmt.Errorf("starting %s: %w", options.Path, err), p.cleanUp())
	}

	ctx, cancel := context.WithTimeoutCause(ctx, startLimit, fmt.Errorf("no answer in %v", startLimit))
	defer cancel()
	if _, err := cdp.Call(ctx, p.Conn.Session(""), browser.GetVersion, cdp.None{}); err != nil {
		_ = p.Close()
		if strings.Contains(string(output), "Missing X server") {
			return nil, errors.New("the browser did not start: there is no screen here to show its window on. Let it run hidden (headless), or set DISPLAY")
		}
		return nil, fmt.Errorf("the browser %s did not start: %w\n%s", options.Path, err, strings.TrimSpace(string(output)))
	}
	return p, nil
}

// environment leaves out our settings, whose secrets a crash dump would keep. It also puts dumps, which hold the pages,
// in the profile: whatever the flags say, they would land among those of the user's own browser, which may upload them.
func environment(profile string) []string {
	theirs := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, value, _ := strings.Cut(entry, "=")
		return strings.HasPrefix(name, "PILOTHOUSE_") || name == "TMPDIR" && len(value) > longestTempDir
	})
	return append(theirs, "BREAKPAD_DUMP_LOCATION="+filepath.Join(profile, "Crash Reports"))
}

func (p *Process) prepareProfile(options Options) (err error) {
	if p.profile = options.Profile; p.profile == "" {
		if p.scratch, err = newScratch(); err != nil {
			return err
		}
		p.profile = profileIn(p.scratch.dir)
	}
	removeSocket(p.profile)
	return options.writePreferences(p.profile)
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
	transport := chromedp.NewPipeConn(cdp.Shorten(answers), commands)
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

// PID is the browser's process id, or 0 for one that is attached.
func (p *Process) PID() int {
	if p.Attached() {
		return 0
	}
	return p.cmd.Process.Pid
}

// Close returns once the process is gone, and a fresh profile with it.
func (p *Process) Close() error {
	p.Conn.Close() // The end of the pipe makes the browser shut down in order.
	if p.Attached() {
		return nil
	}
	limit := exitLimit
	if p.scratch == nil {
		limit = savingLimit
	}
	select {
	case <-p.exited:
	case <-time.After(limit):
	}
	killAll(p.cmd)
	<-p.exited
	removeSocket(p.profile)
	return p.cleanUp()
}

func (p *Process) cleanUp() error {
	if p.afterExit != nil {
		defer p.afterExit()
	}
	if p.scratch == nil {
		return nil
	}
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
