package cli

import (
	"github.com/spf13/cobra"

	"github.com/pilothouse-dev/pilothouse/internal/config"
	"github.com/pilothouse-dev/pilothouse/internal/demo"
)

func demoCommand() *cobra.Command {
	var show bool
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "See a job taught, replayed, healed and stopped",
		Long: "A scripted agent uses the real server on a small built-in app, and everything that it reads is printed. " +
			"Nothing is kept, and nothing leaves this machine.",
		Example: "  pilothouse demo\n  pilothouse demo --window",
		RunE: func(cmd *cobra.Command, _ []string) error {
			settings, err := config.Load(cmd.Flags())
			if err != nil {
				return err
			}
			return demo.Run(cmd.Context(), cmd.OutOrStdout(), settings, show)
		},
	}
	cmd.Flags().BoolVar(&show, "window", false, "show the browser, and go slowly enough to watch")
	config.AddFlags(cmd.Flags(), "CHROME")
	return cmd
}
