package shell

import (
	"context"
	"encoding/json"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"github.com/pilothouse-dev/pilothouse/internal/tool"
)

func TestACommandLineBecomesArguments(t *testing.T) {
	type args struct {
		Text     string            `json:"text"`
		Seconds  float64           `json:"seconds"`
		Values   []string          `json:"values"`
		Snapshot *bool             `json:"snapshot,omitempty"`
		MaxChars int               `json:"max_chars,omitempty"`
		Input    map[string]string `json:"taskInput,omitempty"`
	}
	command := CommandFor(tool.New("browser_do_it", tool.Reads, "", func(context.Context, args) (tool.Reply, error) { return tool.Reply{}, nil }))
	if got := command.Usage(); got != "do-it TEXT SECONDS VALUES..." {
		t.Errorf("got %q", got)
	}
	for line, want := range map[string]string{
		`007 .5 a,b true`: `{"seconds":0.5,"text":"007","values":["a,b","true"]}`,
		`--snapshot=false --max-chars 9 --task-input {"a":"1"} -- -x 1 b`: `{"max_chars":9,"seconds":1,"snapshot":false,"taskInput":{"a":"1"},"text":"-x","values":["b"]}`,
		`a soon b`:               `seconds: "soon" is not a number`,
		`a 1 b --task-input a=1`: "task-input: it must be JSON",
	} {
		flags := pflag.NewFlagSet("", pflag.ContinueOnError)
		command.AddFlags(flags)
		if err := flags.Parse(strings.Fields(line)); err != nil {
			t.Fatal(err)
		}
		arguments, err := command.Arguments(flags.Args(), flags)
		got, _ := json.Marshal(arguments)
		if err != nil {
			got = []byte(err.Error())
		}
		if !strings.HasPrefix(string(got), want) {
			t.Errorf("%s: got %s, want %s", line, got, want)
		}
	}
}
