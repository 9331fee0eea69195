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
	root.AddCommand(
		serveCommand(),
		demoCommand(),
		runCommand(),
		flowCommand(),
		runsCommand(),
		reportCommand(),
		researchCommand(),
		batchCommand(),
		workerCommand(),
		loginCommand(),
		devCommand(),
		bridgeCommand(),
		// Deriving the tools' commands takes a few milliseconds, which the server's start should not pay.
		browseCommand(slices.Contains(os.Args, "browse")),
		setupCommand(),
		doctorCommand(),
		smokeCommand(),
		installCommand(),
		uninstallCommand(),
		initCommand(),
	)
	return root
}
