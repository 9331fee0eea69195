package mcphttp

import (
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/pilothouse-dev/pilothouse/internal/browsertest"
	"github.com/pilothouse-dev/pilothouse/internal/mcpserver"
)

func TestEightClientsTeachAndReplayAtOnce(t *testing.T) {
	type args = browsertest.Args
	site := browsertest.NewSite(t, map[string]string{
		"/": `<input id=who aria-label=Name onkeydown=0><button onclick="out.textContent = 'Hello ' + who.value">Greet</button><p id=out></p><a href=/help target=_blank>Help</a>`, "/help": "Help",
	})
	a := browsertest.NewApp(t)
	url := serveWith(t, "", func() (*mcp.Server, func()) {
		client := a.NewClient()
		tools, _ := client.Tools("browser", "tasks")
		return mcpserver.New(tools), func() { _ = client.Close() }
	})
	var clients sync.WaitGroup
	for name := range strings.FieldsSeq("Ada Bob Cyd Dee Eli Fay Gus Hal") {
		session := connect(t, url)
		call := func(tool string, arguments args, want string) (reply string) {
			result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: arguments})
			if err == nil {
				reply = result.Content[0].(*mcp.TextContent).Text
			}
			if !strings.Contains(reply, want) {
				t.Errorf("%s's %s lacks %q: %s %v", name, tool, want, reply, err)
			}
			return reply
		}
		clients.Go(func() {
			defer session.Close()
			page := call("browser_navigate", args{"url": site.URL}, "Greet")
			call("browser_type", args{"ref": browsertest.RefIn(page, "Name"), "text": name}, name)
			call("browser_click", args{"ref": browsertest.RefIn(page, "Greet")}, "Hello "+name)
			call("save_flow", args{"name": name, "inputs": args{"who": name}, "outputs": args{"said": "document.querySelector('p').textContent"}}, `"saved"`)
			call("run_task", args{"flow": name, "input": args{"who": name + "son"}}, `"said":"Hello `+name+`son"`)
			call("browser_click", args{"ref": browsertest.RefIn(call("browser_snapshot", nil, name), "Help")}, "New tab")
			if tabs := call("browser_tabs", nil, "/help"); strings.Count(tabs, "\n") != 1 {
				t.Errorf("%s has the tabs\n%s", name, tabs)
			}
		})
	}
	clients.Wait()
}
