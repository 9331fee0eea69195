package cli

import (
	"github.com/spf13/cobra"

	"github.com/pilothouse-dev/pilothouse/internal/install"
)

func uninstallCommand() *cobra.Command {
	var flags clientFlags
	cmd := &cobra.Command{
		Use:   "uninstall",
		Short: "Take Pilothouse out of AI clients",
		Long:  "Take out of AI clients what install put in. Your flows, runs and profiles stay.",
		Example: `  pilothouse uninstall
  pilothouse uninstall --target=cursor --location=local`,
		RunE: func(cmd *cobra.Command, _ []string) error {
			m, err := thisMachine()
			if err != nil {
				return err
			}
			clients, err := flags.clients(cmd, install.Clients)
			if err != nil {
				return err
			}
			results, err := m.Uninstall(install.Request{Clients: clients, Location: install.Location(flags.location), DryRun: flags.dryRun})
			if err != nil {
				return err
			}
			return flags.report(cmd, m, results, nil)
		},
	}
	flags.addTarget(cmd, "all")
	flags.addLocation(cmd, "global", "local")
	flags.addDryRun(cmd)
	jsonFlag(cmd, &flags.asJSON)
	return cmd
}
