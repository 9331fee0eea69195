package shell

import (
	"encoding/json"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/pflag"

	"github.com/pilothouse-dev/pilothouse/internal/shell/shortcut"
	"github.com/pilothouse-dev/pilothouse/internal/tool"
)

// maxTickets is far more places than one project is worked on from. Calls from further ones go the ordinary way.
const maxTickets = 100

// tickets are those that calls have earned from this process, each with the way to remove its link.
type tickets struct {
	address Address
	mu      sync.Mutex
	unlink  map[string]func()
}

func (t *tickets) grant(ticket string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if ticket == "" || t.unlink[ticket] == nil && len(t.unlink) >= maxTickets {
		return
	}
	if unlink, err := shortcut.Link(ticket, string(t.address)); err == nil {
		t.unlink[ticket] = unlink
	}
}

func (t *tickets) has(ticket string) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.unlink[ticket] != nil
}

func (t *tickets) withdraw() {
	for _, unlink := range t.unlink {
		unlink()
	}
}

// parseShortcut reports false for a mistake, a flag that is not the tool's own, and a tool that needs the caller's
// files or ends the process. The ordinary way deals with those.
func parseShortcut(tools []tool.Definition, words []string) (Request, bool) {
	at := slices.IndexFunc(tools, func(d tool.Definition) bool { return CommandFor(d).Name == words[0] })
	if at < 0 || !strings.HasPrefix(tools[at].Name, "browser_") || slices.Contains([]string{"close", "screenshot", "upload"}, words[0]) {
		return Request{}, false
	}
	command, flags := CommandFor(tools[at]), pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	command.AddFlags(flags)
	if flags.Parse(words[1:]) != nil {
		return Request{}, false
	}
	if missing, extra := Fit(command.Usage(), flags.Args()); missing != "" || len(extra) > 0 {
		return Request{}, false
	}
	arguments, err := command.Arguments(flags.Args(), flags)
	if err != nil {
		return Request{}, false
	}
	encoded, err := json.Marshal(arguments)
	return Request{Tool: tools[at].Name, Arguments: encoded}, err == nil
}
