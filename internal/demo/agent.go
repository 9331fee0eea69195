package demo

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/pilothouse-dev/pilothouse/internal/app"
	"github.com/pilothouse-dev/pilothouse/internal/flow"
	"github.com/pilothouse-dev/pilothouse/internal/mcpserver"
	"github.com/pilothouse-dev/pilothouse/internal/terminal"
)

// agent calls tools over MCP, prints each call and reply, and knows only what those say. After its first error,
// it does nothing more.
type agent struct {
	call  func(name string, arguments args)
	close func() error
	out   io.Writer
	style terminal.Style
	pause time.Duration
	last  string
	err   error
}

func connect(ctx context.Context, process *app.App, out io.Writer) (*agent, error) {
	client := process.NewClient()
	tools, err := client.Tools("browser", "tasks")
	if err != nil {
		return nil, err
	}
	serverEnd, clientEnd := mcp.NewInMemoryTransports()
	if _, err := mcpserver.New(tools).Connect(ctx, serverEnd, nil); err != nil {
		return nil, err
	}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "demo"}, nil).Connect(ctx, clientEnd, nil)
	if err != nil {
		return nil, err
	}
	a := &agent{out: out, style: terminal.StyleFor(out), close: func() error { return errors.Join(session.Close(), client.Close()) }}
	a.call = func(name string, arguments args) {
		if a.err == nil {
			a.err = a.exchange(ctx, session, name, arguments)
		}
	}
	return a, nil
}

func (a *agent) exchange(ctx context.Context, session *mcp.ClientSession, name string, arguments args) error {
	encoded, _ := json.Marshal(arguments)
	fmt.Fprintf(a.out, "%s %s\n", a.style.Good("→ "+name), encoded)
	started := time.Now()
	result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: name, Arguments: arguments})
	if err != nil {
		return err
	}
	if text, ok := result.Content[0].(*mcp.TextContent); ok {
		a.last = text.Text
	}
	if result.IsError {
		return errors.New(a.last)
	}
	fmt.Fprintf(a.out, "  %s\n  %s\n", strings.ReplaceAll(byMember(a.last), "\n", "\n  "), a.style.Faint(fmt.Sprintf("(%d ms)", time.Since(started).Milliseconds())))
	time.Sleep(a.pause)
	return nil
}

// byMember lays a JSON object out with a line for each member. Any other text stays as it is.
func byMember(reply string) string {
	decoder := json.NewDecoder(strings.NewReader(reply))
	if opening, _ := decoder.Token(); opening != json.Delim('{') {
		return reply
	}
	var members []string
	for decoder.More() {
		name, _ := decoder.Token()
		var value json.RawMessage
		if decoder.Decode(&value) != nil {
			return reply
		}
		members = append(members, fmt.Sprintf("%q:%s", name, value))
	}
	return "{" + strings.Join(members, ",\n ") + "}"
}

// run calls run_task, which must end with that status.
func (a *agent) run(want flow.Status, arguments args) {
	a.call("run_task", arguments)
	var reply struct{ Status flow.Status }
	if a.err == nil && (json.Unmarshal([]byte(a.last), &reply) != nil || reply.Status != want) {
		a.err = fmt.Errorf("the task ended as %q, not as %q", reply.Status, want)
	}
}

// ref returns the ref of the control of that name, on a line of the latest reply that has the given text before it.
func (a *agent) ref(before, name string) string {
	found := regexp.MustCompile(regexp.QuoteMeta(before) + `.*?\[(e\d+)\]<[^>]*>` + regexp.QuoteMeta(name)).FindStringSubmatch(a.last)
	if found != nil {
		return found[1]
	}
	if a.err == nil {
		a.err = fmt.Errorf("the page has no control %q", name)
	}
	return ""
}

func (a *agent) chapter(title string) {
	if a.err == nil {
		fmt.Fprintf(a.out, "\n%s\n\n", a.style.Bold(title))
	}
}

func (a *agent) say(format string, values ...any) {
	if a.err == nil {
		fmt.Fprintln(a.out, a.style.Caution(fmt.Sprintf(format, values...)))
	}
}
