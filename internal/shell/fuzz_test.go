package shell

import (
	"context"
	"encoding/json"
	"io"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"github.com/pilothouse-dev/pilothouse/internal/tool"
)

// A command line that is taken can be sent.
func FuzzArguments(f *testing.F) {
	type args struct {
		Seconds float64           `json:"seconds"`
		Accept  bool              `json:"accept"`
		Values  []string          `json:"values"`
		X       float64           `json:"x,omitempty"`
		Input   map[string]string `json:"input,omitempty"`
	}
	command := CommandFor(tool.New("do", tool.Reads, "", func(context.Context, args) (tool.Reply, error) { return tool.Reply{}, nil }))
	f.Add(`--x=1e3 --input {"a":"1"} -- .5 yes -a b`)
	f.Add("inf no a")
	f.Fuzz(func(t *testing.T, line string) {
		flags := pflag.NewFlagSet("", pflag.ContinueOnError)
		flags.SetOutput(io.Discard)
		command.AddFlags(flags)
		if flags.Parse(strings.Fields(line)) != nil || flags.NArg() < len(command.words) { // The caller counts the words.
			return
		}
		if arguments, err := command.Arguments(flags.Args(), flags); err == nil {
			if _, err := json.Marshal(arguments); err != nil {
				t.Fatal(err)
			}
		}
	})
}
