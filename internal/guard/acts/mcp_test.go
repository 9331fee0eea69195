package acts_test

import (
	"context"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/pilothouse-dev/pilothouse/internal/browsertest"
	"github.com/pilothouse-dev/pilothouse/internal/mcpserver"
	"github.com/pilothouse-dev/pilothouse/internal/tool"
)

// connect returns a client of the newest revision, whose user says yes.
func connect(t *testing.T, agent *browsertest.Agent, comesBack bool) *mcp.ClientSession {
	near, far := mcp.NewInMemoryTransports()
	if _, err := mcpserver.New([]tool.Definition{agent.Tool("actions")}).Connect(t.Context(), far, nil); err != nil {
		t.Fatal(err)
	}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, &mcp.ClientOptions{
		MultiRoundTrip: &mcp.MultiRoundTripOptions{Disabled: !comesBack},
		ElicitationHandler: func(context.Context, *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
			return &mcp.ElicitResult{Action: "accept", Content: args{"confirm": true}}, nil
		},
	}).Connect(t.Context(), near, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { session.Close() })
	return session
}

func TestARepeatedCallRunsNoStepTwice(t *testing.T) {
	for comesBack, want := range map[bool][]string{true: {"added", "paid", "added", "paid"}, false: {"added"}} {
		site, agent := browsertest.NewSite(t, map[string]string{"/": `<button onclick="hit('added')">Add</button>` + checkout}), newAgent(t)
		agent.Open(site.URL)
		add, pay := args{"action": "click", "ref": agent.Ref("Add")}, args{"action": "click", "ref": agent.Ref("Pay now")}
		result, err := connect(t, agent, comesBack).CallTool(t.Context(), &mcp.CallToolParams{Name: "browser_actions", Arguments: args{"actions": []args{add, pay, add, pay}}})
		if err != nil || result.NeedsInput() == comesBack || comesBack && !strings.Contains(result.Content[0].(*mcp.TextContent).Text, "all 4 ran") {
			t.Fatalf("got %+v, %v", result, err)
		}
		// This would wait for the question's time limit if it did not end the parked call.
		if err := agent.Client.Close(); err != nil {
			t.Fatal(err)
		}
		site.Saw(t, want...)
	}
}
