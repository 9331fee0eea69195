package browsing

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/internal/snapshot"
	"github.com/pilothouse-dev/pilothouse/internal/tool"
)

const maxTabChars = 120

type tabsArgs struct {
	SwitchTo string `json:"switch_to,omitempty" jsonschema:"e.g. t2"`
	Open     string `json:"open,omitempty" jsonschema:"URL"`
	Close    string `json:"close,omitempty"`
}

func (a *Agent) windowTools() []tool.Definition {
	return []tool.Definition{
		tool.New("browser_tabs", tool.Changes, "List tabs, or switch to, open or close one.", a.tabs),
		tool.New("browser_close", tool.Destroys, "Close the browser. The next call starts a new one.", a.close),
	}
}

func (a *Agent) tabs(ctx context.Context, args tabsArgs) (tool.Reply, error) {
	switch {
	case len(strings.Fields(args.SwitchTo+" "+args.Close+" "+args.Open[:min(len(args.Open), 1)])) > 1:
		return tool.Reply{}, errors.New(`give only one of the arguments "switch_to", "open" and "close"`)
	case args.SwitchTo != "":
		return a.actAndShow(ctx, action.Action{Kind: action.SwitchTab, Tab: args.SwitchTo})
	case args.Close != "":
		return a.act(ctx, action.Action{Kind: action.CloseTab, Tab: args.Close})
	case args.Open != "":
		address, err := CompleteURL(args.Open)
		if err != nil {
			return tool.Reply{}, err
		}
		done, err := a.Runner.Do(ctx, action.Action{Kind: action.OpenTab, URL: address}, onScreen)
		if err != nil {
			return a.reply(nil, done.Outcome, err)
		}
		return a.reply([]string{"New tab " + done.Outcome.Page.Tab}, done.Outcome, nil)
	}
	tabs, err := a.Runner.Tabs(ctx)
	if err != nil || len(tabs) == 0 {
		return tool.Reply{Text: "No tab is open."}, err
	}
	lines := make([]string, len(tabs))
	for i, tab := range tabs {
		current := map[bool]string{true: " (current)"}[tab.Current]
		lines[i] = fmt.Sprintf("%s%s: %s %s", tab.ID, current, snapshot.Quote(tab.Title, maxTabChars), snapshot.Inline(tab.URL, maxTabChars))
	}
	return tool.Reply{Text: snapshot.Fit(strings.Join(lines, "\n"))}, nil
}

func (a *Agent) close(context.Context, struct{}) (tool.Reply, error) {
	return tool.Reply{Text: "Closed."}, a.Runner.Close()
}
