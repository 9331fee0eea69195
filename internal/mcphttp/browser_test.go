package mcphttp

import (
	"context"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/pilothouse-dev/pilothouse/internal/browsertest"
	"github.com/pilothouse-dev/pilothouse/internal/mcpserver"
)

// tickEveryBox is a user who says yes.
func tickEveryBox(_ context.Context, r *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
	content := map[string]any{}
	for name := range r.Params.RequestedSchema.(map[string]any)["properties"].(map[string]any) {
		content[name] = true
	}
	return &mcp.ElicitResult{Action: "accept", Content: content}, nil
}

func TestClientsOfOldAndNewRevisionsShareOneBrowser(t *testing.T) {
	site := browsertest.NewSite(t, map[string]string{
		"/old": `<h1>Old</h1><button onclick="hit('old')">Pay now</button>`,
		"/new": `<h1>New</h1><button onclick="hit('new')">Pay now</button>`,
	})
	a := browsertest.NewApp(t)
	url := serveWith(t, "", func() (*mcp.Server, func()) {
		client := a.NewClient()
		tools, _ := client.Tools("browser")
		return mcpserver.New(tools), func() { _ = client.Close() }
	})
	call := func(session *mcp.ClientSession, name string, arguments browsertest.Args) string {
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "browser_" + name, Arguments: arguments})
		if err != nil {
			t.Fatal(err)
		}
		return result.Content[0].(*mcp.TextContent).Text
	}
	older, newer := connect(t, url), connect(t, url+"?client=new")
	oldRef := browsertest.RefIn(call(older, "navigate", browsertest.Args{"url": site.URL + "/old"}), "Pay")
	process := a.Browser.PID()
	newRef := browsertest.RefIn(call(newer, "navigate", browsertest.Args{"url": site.URL + "/new"}), "Pay")

	if reply := call(newer, "click", browsertest.Args{"ref": oldRef}); !strings.HasPrefix(reply, "REFUSED") {
		t.Errorf("another client's ref: %s", reply)
	}
	call(older, "click", browsertest.Args{"ref": oldRef})
	older.Close()
	call(newer, "click", browsertest.Args{"ref": newRef})
	site.Saw(t, "old", "new")
	if tabs := call(newer, "tabs", nil); strings.Contains(tabs, "/old") || a.Browser.PID() != process {
		t.Errorf("process %d became %d, with the tabs %s", process, a.Browser.PID(), tabs)
	}
}
