package browsing

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pilothouse-dev/pilothouse/internal/snapshot"
	"github.com/pilothouse-dev/pilothouse/internal/tool"
	"github.com/pilothouse-dev/pilothouse/state"
)

const (
	defaultTextChars = 20_000
	maxTextChars     = 2_000_000
	maxQueryChars    = 4000
	maxLogEntries    = 50
	maxLogChars      = 400
)

type findArgs struct {
	Query string `json:"query" jsonschema:"words; commas separate targets"`
}

type textArgs struct {
	Selector string `json:"selector,omitempty" jsonschema:"CSS or a ref"`
	MaxChars int    `json:"max_chars,omitempty" jsonschema:"default 20000"`
	From     int    `json:"from,omitempty" jsonschema:"character to read on from"`
}

type queryArgs struct {
	Expression string `json:"expression"`
}

type logArgs struct {
	Only string `json:"only,omitempty" enum:"problems,console,requests"`
}

func (a *Agent) readingTools() []tool.Definition {
	return []tool.Definition{
		tool.New("browser_find", tool.Reads, "Find controls and text anywhere on the page, best first.", a.find),
		tool.New("browser_get_text", tool.Reads, "Readable text of the page or PDF, or of one element. A field's or editor's text is exact.", a.text),
		tool.New("browser_query", tool.Reads, "Evaluate a read-only JavaScript expression on the DOM. Returns JSON, at most 4000 characters.", a.query),
		tool.New("browser_screenshot", tool.Reads, "JPEG of the viewport.", a.screenshot),
		tool.New("browser_log", tool.Reads, "The tab's latest console messages and requests.", a.log),
	}
}

func (a *Agent) find(ctx context.Context, args findArgs) (tool.Reply, error) {
	page, err := a.Runner.Observe(ctx, state.View{Scope: state.Whole, Traits: true})
	if err != nil {
		return tool.Reply{}, err
	}
	if page.Dialog != nil {
		return tool.Reply{Text: snapshot.Text(page)}, nil
	}
	found := snapshot.Find(page, args.Query)
	if found == "" {
		return tool.Reply{}, errors.New(`argument "query" holds no word to look for`)
	}
	return tool.Reply{Text: found}, nil
}

func (a *Agent) text(ctx context.Context, args textArgs) (tool.Reply, error) {
	if args.MaxChars < 0 || args.MaxChars > maxTextChars {
		return tool.Reply{}, fmt.Errorf(`argument "max_chars" must be from 1 to %d`, maxTextChars)
	}
	text, err := a.Runner.Text(ctx, args.Selector)
	if err != nil {
		return tool.Reply{}, err
	}
	all := []rune(text)
	if args.From < 0 || args.From > len(all) {
		return tool.Reply{}, fmt.Errorf(`argument "from" must be from 0 to %d, the length of the text`, len(all))
	}
	rest := all[args.From:]
	part := string(rest[:min(len(rest), cmp.Or(args.MaxChars, defaultTextChars))])
	if args.MaxChars <= defaultTextChars {
		part = snapshot.Fit(part)
	}
	if part == "" {
		return tool.Reply{Text: "(No text.)"}, nil
	}
	reply := tool.Reply{Text: snapshot.Plain(part)}
	if end := args.From + utf8.RuneCountInString(part); end < len(all) {
		reply.Text += fmt.Sprintf("\nCUT after %d of %d characters. Read on with from: %d, or raise max_chars.", end, len(all), end)
	}
	return reply, nil
}

func (a *Agent) query(ctx context.Context, args queryArgs) (tool.Reply, error) {
	if strings.TrimSpace(args.Expression) == "" {
		return tool.Reply{}, errors.New(`argument "expression" is empty`)
	}
	value, err := a.Runner.Query(ctx, args.Expression)
	if err != nil {
		return tool.Reply{}, err
	}
	text := []rune(snapshot.Plain(string(value)))
	if len(text) <= maxQueryChars {
		return tool.Reply{Text: string(text)}, nil
	}
	notice := fmt.Sprintf("\nCUT: the result has %d characters. Ask for less, or for a slice.", len(text))
	return tool.Reply{Text: string(text[:maxQueryChars-len(notice)]) + notice}, nil
}

func (a *Agent) screenshot(ctx context.Context, _ struct{}) (tool.Reply, error) {
	picture, err := a.Runner.Screenshot(ctx)
	return tool.Reply{JPEG: [][]byte{picture}}, err
}

func (a *Agent) log(ctx context.Context, args logArgs) (tool.Reply, error) {
	entries, err := a.Runner.Log(ctx)
	if err != nil {
		return tool.Reply{}, err
	}
	entries = slices.DeleteFunc(entries, func(entry state.LogEntry) bool {
		request := entry.Kind == "request"
		return args.Only == "problems" && !entry.Problem || args.Only == "console" && request || args.Only == "requests" && !request
	})
	if len(entries) == 0 {
		return tool.Reply{Text: "The log is empty."}, nil
	}
	var lines []string
	if older := len(entries) - maxLogEntries; older > 0 {
		lines, entries = []string{fmt.Sprintf("CUT: %d older entries. Narrow the log with the argument only.", older)}, entries[older:]
	}
	for _, entry := range entries {
		lines = append(lines, entry.Kind+": "+snapshot.Inline(entry.Text, maxLogChars))
	}
	return tool.Reply{Text: snapshot.Fit(strings.Join(lines, "\n"))}, nil
}
