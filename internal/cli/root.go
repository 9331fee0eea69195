// Package cli holds the commands of the pilothouse program, one to a file.
package cli

import (
	"os"
	"slices"

	"github.com/spf13/cobra"
)

// Root returns the program's command tree.
func Root() *cobra.Command {
	root := &cobra.Command{
		Use:           "pilothouse",
		Short:         "A real browser for AI agents, which proves each step",
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	serveWhenPiped(root)
	cobra.EnableCommandSorting = false
	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title})
		for _, cmd := range commands {
			cmd.GroupID = title
			root.AddCommand(cmd)
		}
	}
	// Deriving the tools' commands takes a few milliseconds, which the server's start should not pay.
	browse := browseCommand(slices.Contains(os.Args, "browse"))
	group("Get started:", demoCommand(), setupCommand(), doctorCommand())
	group("Give an agent a browser:", serveCommand(), browse, loginCommand())
	group("Repeat jobs and read sites:", runCommand(), flowCommand(), runsCommand(), reportCommand(), researchCommand(), batchCommand(), workerCommand())
	group("Collect feedback from your app:", devCommand(), bridgeCommand())
	group("Configure clients and projects:", installCommand(), uninstallCommand(), initCommand(), smokeCommand())
	return root
}
