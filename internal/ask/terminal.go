package ask

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/pilothouse-dev/pilothouse/internal/terminal"
)

// AtTerminal returns a context that asks at the process's terminal. Without one, nobody is asked.
func AtTerminal(ctx context.Context) context.Context {
	if !terminal.Is(os.Stdin) || !terminal.Is(os.Stderr) {
		return With(ctx, nil)
	}
	return With(ctx, Prompt(os.Stdin, os.Stderr))
}

// Prompt returns an asker that writes one question at a time to out, and reads its answer from in.
func Prompt(in io.Reader, out io.Writer) Asker {
	p := &prompt{lines: bufio.NewReader(in), out: out, turn: make(chan struct{}, 1)}
	return p.ask
}

type prompt struct {
	lines *bufio.Reader
	out   io.Writer
	turn  chan struct{}
	// pending is a read that is under way. It outlives a question that timed out, since a read cannot be cancelled.
	pending chan string
}

func (p *prompt) ask(ctx context.Context, q Question) (bool, error) {
	select {
	case p.turn <- struct{}{}:
		defer func() { <-p.turn }()
	case <-ctx.Done():
		return false, ctx.Err()
	}
	// A late answer to an earlier question must not count for this one.
	select {
	case <-p.pending:
		p.pending = nil
	default:
	}
	fmt.Fprintf(p.out, "%s\n%s? [y/N] ", terminal.Printable(q.Message), q.Label)
	if p.pending == nil {
		p.pending = make(chan string, 1)
		go readLine(p.lines, p.pending)
	}
	select {
	case line, answered := <-p.pending:
		p.pending = nil
		if !answered {
			return false, ErrNoAnswer
		}
		answer := strings.ToLower(strings.TrimSpace(line))
		return answer == "y" || answer == "yes", nil
	case <-ctx.Done():
		fmt.Fprintln(p.out)
		return false, ctx.Err()
	}
}

func readLine(lines *bufio.Reader, to chan<- string) {
	defer close(to)
	if line, _ := lines.ReadString('\n'); line != "" {
		to <- line
	}
}
