package browsing

import (
	"context"
	"errors"
	"fmt"
	"net"
	"strings"

	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/internal/snapshot"
	"github.com/pilothouse-dev/pilothouse/internal/tool"
	"github.com/pilothouse-dev/pilothouse/state"
)

const minWaitSeconds, maxWaitSeconds = 0.5, 10

type navigateArgs struct {
	URL      string `json:"url" jsonschema:"http(s) URL, or back, forward, reload"`
	Snapshot *bool  `json:"snapshot,omitempty" jsonschema:"false leaves the screen out"`
}

type snapshotArgs struct {
	WholePage bool `json:"whole_page,omitempty"`
	From      int  `json:"from,omitempty" jsonschema:"line to read on from"`
}

type scrollArgs struct {
	Direction string `json:"direction" enum:"up,down,left,right"`
	Ref       string `json:"ref,omitempty" jsonschema:"scroll the pane around it"`
}

type waitArgs struct {
	Seconds float64 `json:"seconds,omitempty" jsonschema:"0.5 to 10"`
	Text    string  `json:"text,omitempty"`
	Gone    bool    `json:"gone,omitempty"`
}

func (a *Agent) pageTools() []tool.Definition {
	return []tool.Definition{
		tool.New("browser_navigate", tool.Changes, "Open a page. Returns the visible screen, where [e12]<button>Save is a control with the ref e12.", a.navigate),
		tool.New("browser_snapshot", tool.Reads, "Show three screens around the viewport, or the whole page. Actions already return what changed.", a.snapshot),
		tool.New("browser_scroll", tool.Reads, "Scroll about one screen, and return it. Clicking and typing scroll by themselves.", a.scroll),
		acting[waitArgs](a, "browser_wait", tool.Reads, "Wait some seconds, or until text appears (or is gone). Actions already wait for what they cause."),
	}
}

func (a *Agent) navigate(ctx context.Context, args navigateArgs) (tool.Reply, error) {
	address, err := CompleteURL(args.URL)
	if err != nil {
		return tool.Reply{}, err
	}
	do := action.Action{Kind: action.Navigate, URL: address}
	if args.Snapshot == nil || *args.Snapshot {
		return a.actAndShow(ctx, do)
	}
	done, err := a.Runner.Do(ctx, do, onScreen)
	if err != nil {
		return a.reply(nil, done.Outcome, err)
	}
	return tool.Reply{Text: snapshot.Brief(done.Outcome)}, nil
}

// CompleteURL adds the scheme that people leave out: http for this machine and for bare addresses, else https.
func CompleteURL(typed string) (string, error) {
	typed = strings.TrimSpace(typed)
	if word := strings.ToLower(typed); word == action.Back || word == action.Forward || word == action.Reload {
		return word, nil
	}
	authority := typed[:strings.IndexAny(typed+"/", "/?#")]
	host, port, err := net.SplitHostPort(authority)
	if err != nil {
		host = authority
	}
	switch {
	case strings.Contains(host, ":") && net.ParseIP(host) == nil || err == nil && (port == "" || strings.Trim(port, "0123456789") != ""):
		return typed, nil // It has a scheme.
	case host == "localhost" || net.ParseIP(host) != nil:
		return "http://" + typed, nil
	case strings.Contains(strings.Trim(host, "."), ".") && !strings.Contains(host, " "):
		return "https://" + typed, nil
	}
	return "", fmt.Errorf(`argument "url" must be an http or https address, or back, forward or reload, not %q`, typed)
}

func (a *Agent) snapshot(ctx context.Context, args snapshotArgs) (tool.Reply, error) {
	if args.From < 0 {
		return tool.Reply{}, errors.New(`argument "from" is a line's number, from 1`)
	}
	view, whole := state.View{Scope: state.Around}, args.WholePage || args.From > 0
	if whole {
		view.Scope = state.Whole
	}
	page, err := a.Runner.Observe(ctx, view)
	if err != nil {
		return tool.Reply{}, err
	}
	reply := tool.Reply{Text: snapshot.Text(page)}
	if whole {
		reply.Text = snapshot.TextFrom(page, args.From)
	}
	// Later changes are told against the visible screen, provided that this reply has shown all of it.
	if screen, err := a.Runner.Observe(ctx, onScreen); err == nil && snapshot.Shows(reply.Text, screen) {
		a.History.Saw(screen)
		// A wall may have come up since the last action.
		if notice := a.People.Notice(ctx, a.Runner, screen); notice != nil {
			reply.Text = notice.String() + "\n" + reply.Text
		}
	}
	return reply, nil
}

func (args scrollArgs) action() action.Action {
	return action.Action{Kind: action.Scroll, Direction: args.Direction, Ref: args.Ref}
}

func (a *Agent) scroll(ctx context.Context, args scrollArgs) (tool.Reply, error) {
	return a.actAndShow(ctx, args.action())
}

func (args waitArgs) Check() error {
	switch seconds := args.action().Seconds; {
	case seconds < minWaitSeconds || seconds > maxWaitSeconds:
		return fmt.Errorf(`argument "seconds" must be from %v to %v, not %v`, minWaitSeconds, maxWaitSeconds, seconds)
	case args.Gone && args.Text == "":
		return errors.New(`argument "gone" needs the argument "text"`)
	}
	return nil
}

func (args waitArgs) action() action.Action {
	if args.Seconds == 0 && args.Text != "" {
		args.Seconds = maxWaitSeconds
	}
	return action.Action{Kind: action.Wait, Seconds: args.Seconds, Text: args.Text, Gone: args.Gone}
}
