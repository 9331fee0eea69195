package cli

import (
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pilothouse-dev/pilothouse/internal/terminal"
)

// helpGroups orders the program's help by what a user wants to do.
var helpGroups = []struct {
	title    string
	commands []string
}{
	{"Get started:", []string{"demo", "setup", "doctor"}},
	{"Give an agent a browser:", []string{"serve", "browse", "login"}},
	{"Repeat jobs and read sites:", []string{"run", "flow", "runs", "report", "research", "batch", "worker"}},
	{"Collect feedback from your app:", []string{"dev", "bridge"}},
	{"Configure clients and projects:", []string{"install", "uninstall", "init", "smoke"}},
}

const rootExample = `  pilothouse demo                                  # see it work
  pilothouse setup                                 # connect the AI clients on this machine
  pilothouse browse navigate https://example.com   # use the browser from a shell`

func arrangeHelp(root *cobra.Command) {
	cobra.EnableCommandSorting = false
	root.Example = rootExample
	for _, group := range helpGroups {
		for _, name := range group.commands {
			at := slices.IndexFunc(root.Commands(), func(cmd *cobra.Command) bool { return cmd.Name() == name })
			if at < 0 {
				continue
			}
			if !root.ContainsGroup(group.title) {
				root.AddGroup(&cobra.Group{ID: group.title, Title: group.title})
			}
			cmd := root.Commands()[at]
			cmd.GroupID = group.title
			root.RemoveCommand(cmd)
			root.AddCommand(cmd)
		}
	}
	if style := terminal.StyleFor(os.Stdout); style != (terminal.Style{}) {
		var headings []string
		for _, heading := range []string{"Usage:", "Aliases:", "Examples:", "Available Commands:", "Additional Commands:", "{{.Title}}", "Global Flags:", "Flags:"} {
			headings = append(headings, heading, style.Bold(heading))
		}
		root.SetUsageTemplate(strings.NewReplacer(headings...).Replace(root.UsageTemplate()))
	}
}
