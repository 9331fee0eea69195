package mcpask

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/pilothouse-dev/pilothouse/internal/ask"
)

var revisions = []string{"2025-06-18", "2025-11-25", FirstStateless}

type fixture struct {
	*mcp.ClientSession
	asking *Client
	starts atomic.Int32
}

// connect serves a tool that asks twice, and replies with both answers.
func connect(t *testing.T, revision string, options *mcp.ClientOptions) *fixture {
	f := &fixture{asking: &Client{}}
	server := mcp.NewServer(&mcp.Implementation{Name: "server"}, &mcp.ServerOptions{SupportedProtocolVersions: []string{revision}})
	server.AddTool(&mcp.Tool{Name: "pay", InputSchema: &jsonschema.Schema{Type: "object"}}, f.asking.Wrap(
		func(ctx context.Context, _ *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			f.starts.Add(1)
			var answers []string
			for _, message := range []string{"first", "second"} {
				open, cancel := context.WithTimeout(ctx, time.Minute)
				yes, err := ask.User(open, ask.Question{Message: message, Label: "Allow"})
				cancel()
				answers = append(answers, fmt.Sprint(yes, err))
			}
			ask.Progress(ctx, "nearly there")
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: strings.Join(answers, "; ")}}}, nil
		}))
	near, far := mcp.NewInMemoryTransports()
	if _, err := server.Connect(t.Context(), far, nil); err != nil {
		t.Fatal(err)
	}
	var err error
	if f.ClientSession, err = mcp.NewClient(&mcp.Implementation{Name: "client"}, options).Connect(t.Context(), near, nil); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { f.Close() })
	return f
}

func (f *fixture) call(t *testing.T, params mcp.CallToolParams) (text string, result *mcp.CallToolResult) {
	params.Name = "pay"
	result, err := f.CallTool(t.Context(), &params)
	if err != nil {
		t.Fatal(err)
	}
	if len(result.Content) > 0 {
		text = result.Content[0].(*mcp.TextContent).Text
	}
	return text, result
}

func answering(answer *mcp.ElicitResult) *mcp.ClientOptions {
	return &mcp.ClientOptions{ElicitationHandler: func(context.Context, *mcp.ElicitRequest) (*mcp.ElicitResult, error) { return answer, nil }}
}

func accept(value any) *mcp.ElicitResult {
	return &mcp.ElicitResult{Action: "accept", Content: map[string]any{answerField: value}}
}

func TestAnswersOnEveryRevision(t *testing.T) {
	onlyURLs := answering(accept(true))
	onlyURLs.Capabilities = &mcp.ClientCapabilities{Elicitation: &mcp.ElicitationCapabilities{URL: &mcp.URLElicitationCapabilities{}}}
	for name, c := range map[string]struct {
		client *mcp.ClientOptions
		want   string
	}{
		"yes":          {answering(accept(true)), "true <nil>"},
		"unticked":     {answering(accept(false)), "false <nil>"},
		"declined":     {answering(&mcp.ElicitResult{Action: "decline"}), "false <nil>"},
		"dismissed":    {answering(&mcp.ElicitResult{Action: "cancel"}), "false " + ask.ErrNoAnswer.Error()},
		"empty accept": {answering(&mcp.ElicitResult{Action: "accept"}), "false " + ask.ErrNoAnswer.Error()},
		"cannot ask":   {nil, "false " + ask.ErrCannotAsk.Error()},
		"only URLs":    {onlyURLs, "false " + ask.ErrCannotAsk.Error()},
	} {
		for _, revision := range revisions {
			t.Run(name+" on "+revision, func(t *testing.T) {
				f := connect(t, revision, c.client)
				if got, _ := f.call(t, mcp.CallToolParams{}); got != c.want+"; "+c.want || f.starts.Load() != 1 {
					t.Errorf("got %q after %d starts", got, f.starts.Load())
				}
			})
		}
	}
}

func TestProgressArrivesAfterTheQuestions(t *testing.T) {
	for _, revision := range revisions {
		options, messages := answering(accept(true)), make(chan string, 1)
		options.ProgressNotificationHandler = func(_ context.Context, r *mcp.ProgressNotificationClientRequest) { messages <- r.Params.Message }
		connect(t, revision, options).call(t, mcp.CallToolParams{Meta: mcp.Meta{"progressToken": "p"}})
		if got := <-messages; got != "nearly there" {
			t.Errorf("%s: got %q", revision, got)
		}
	}
}

func byHand(t *testing.T) *fixture {
	options := answering(nil)
	options.MultiRoundTrip = &mcp.MultiRoundTripOptions{Disabled: true}
	return connect(t, FirstStateless, options)
}

func yesTo(state string) mcp.CallToolParams {
	return mcp.CallToolParams{RequestState: state, InputResponses: mcp.InputResponseMap{questionKey: accept(true)}}
}

func TestAnAnswerCountsOnceAndOnlyWhenAskedFor(t *testing.T) {
	f := byHand(t)
	if _, forged := f.call(t, yesTo("made-up")); !forged.IsError || f.starts.Load() != 0 {
		t.Fatalf("a forged state gave %+v", forged)
	}
	_, first := f.call(t, yesTo(""))
	_, second := f.call(t, yesTo(first.RequestState))
	if _, again := f.call(t, yesTo(first.RequestState)); !again.IsError {
		t.Fatalf("a used state gave %+v", again)
	}
	wrongType := mcp.CallToolParams{RequestState: second.RequestState, InputResponses: mcp.InputResponseMap{questionKey: accept("yes")}}
	if got, _ := f.call(t, wrongType); got != "true <nil>; false "+ask.ErrNoAnswer.Error() {
		t.Errorf("got %q", got)
	}
}

func TestALateYesAnswersNothing(t *testing.T) {
	for name, leave := range map[string]func(*fixture){
		"timed out": func(*fixture) { time.Sleep(time.Minute) },
		"moved on":  func(f *fixture) { f.asking.moveOn() },
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				f := byHand(t)
				_, first := f.call(t, mcp.CallToolParams{})
				time.Sleep(2 * sameTurn)
				leave(f)
				synctest.Wait()
				_, second := f.call(t, yesTo(first.RequestState))
				if got, _ := f.call(t, yesTo(second.RequestState)); got != "false "+ask.ErrNoAnswer.Error()+"; true <nil>" {
					t.Errorf("got %q", got)
				}
			})
		})
	}
}
