//go:build conformance

package mcphttp

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/pilothouse-dev/pilothouse/internal/app"
	"github.com/pilothouse-dev/pilothouse/internal/ask"
	"github.com/pilothouse-dev/pilothouse/internal/browsertest"
	"github.com/pilothouse-dev/pilothouse/internal/mcpserver"
	"github.com/pilothouse-dev/pilothouse/internal/tool"
)

// scenarioTools are those that the scenarios call by name. They go through the same server as the product's own.
func scenarioTools() []tool.Definition {
	type arguments struct {
		Message string `json:"message,omitempty"`
	}
	define := func(name string, run func(context.Context) (tool.Reply, error)) tool.Definition {
		return tool.New(name, tool.Reads, "For a scenario.", func(ctx context.Context, _ arguments) (tool.Reply, error) { return run(ctx) })
	}
	return []tool.Definition{
		define("test_simple_text", func(context.Context) (tool.Reply, error) { return tool.Reply{Text: "text"}, nil }),
		define("test_image_content", func(context.Context) (tool.Reply, error) { return tool.Reply{JPEG: [][]byte{{0xff, 0xd8}}}, nil }),
		define("test_error_handling", func(context.Context) (tool.Reply, error) { return tool.Reply{}, errors.New("failed") }),
		define("test_tool_with_progress", func(ctx context.Context) (tool.Reply, error) {
			for range 3 {
				ask.Progress(ctx, "working")
			}
			return tool.Reply{Text: "done"}, nil
		}),
		define("test_elicitation", func(ctx context.Context) (tool.Reply, error) {
			yes, err := ask.User(ctx, ask.Question{Message: "Go on?", Label: "Allow"})
			return tool.Reply{Text: fmt.Sprint(yes, err)}, nil
		}),
	}
}

func TestConformance(t *testing.T) {
	a := browsertest.NewApp(t)
	url := serveWith(t, "", func() (*mcp.Server, func()) {
		tools, _ := a.NewClient().Tools(app.Groups...)
		return mcpserver.New(append(tools, scenarioTools()...)), func() {}
	})
	command := strings.Fields(os.Getenv("CONFORMANCE"))
	for _, scenario := range []string{
		"server-initialize", "ping", "logging-set-level", "tools-list", "tools-call-simple-text", "tools-call-image", "tools-call-error",
		"tools-call-with-progress", "tools-call-elicitation", "server-sse-multiple-streams", "dns-rebinding-protection",
	} {
		t.Run(scenario, func(t *testing.T) {
			run := exec.Command(command[0], append(command[1:], "server", "--url", url, "--scenario", scenario)...)
			run.Dir = t.TempDir()
			if output, err := run.CombinedOutput(); err != nil || !strings.Contains(string(output), " 0 failed") {
				t.Errorf("%v\n%s", err, output)
			}
		})
	}
}
