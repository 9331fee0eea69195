package shell

import (
	"context"
	"strings"
	"testing"

	"github.com/pilothouse-dev/pilothouse/internal/tool"
)

func TestOnlyPlainWordsTakeTheShortcut(t *testing.T) {
	type typing struct {
		Ref    string `json:"ref"`
		Text   string `json:"text"`
		Submit bool   `json:"submit,omitempty"`
	}
	var tools []tool.Definition
	for _, name := range []string{"browser_type", "browser_upload", "run_task"} {
		tools = append(tools, tool.New(name, tool.Changes, "", func(context.Context, typing) (tool.Reply, error) { return tool.Reply{}, nil }))
	}
	for line, want := range map[string]string{
		"type e1 007 --submit": `{"ref":"e1","submit":true,"text":"007"}`, "type -- e1 --json": `{"ref":"e1","text":"--json"}`,
		"type": "", "type e1": "", "type e1 two words": "", "type e1 a --json": "", "type e1 a --session=b": "", "type e1 a --help": "", "type e1 a -h": "",
		"--json type e1 a": "", "upload e1 a": "", "run-task e1 a": "", "hold": "",
	} {
		if request, plain := parseShortcut(tools, strings.Fields(line)); string(request.Arguments) != want || plain != (want != "") {
			t.Errorf("%q gives %s, %v", line, request.Arguments, plain)
		}
	}
}
