package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/pilothouse-dev/pilothouse/internal/config"
	"github.com/pilothouse-dev/pilothouse/internal/doctor"
	"github.com/pilothouse-dev/pilothouse/internal/install"
)

func setupCommand() *cobra.Command {
	var flags clientFlags
	var d doctor.Doctor
	cmd := &cobra.Command{
		Use:   "setup [flags] [-- serve flags]",
		Short: "Get a browser, and connect your AI clients",
		Long:  "Make sure that a browser works, getting one if need be, then add Pilothouse to AI clients and say what to restart.",
		Example: `  pilothouse setup
  pilothouse setup --target=claude --location=local
  pilothouse setup -- --allow-private   # let agents open localhost too`,
		Args: onlyServeFlags,
		RunE: func(cmd *cobra.Command, args []string) error { return flags.setup(cmd, d, args) },
	}
	flags.addTarget(cmd, foundClients)
	flags.addLocation(cmd, "global", "local")
	flags.addVia(cmd)
	flags.addDryRun(cmd)
	addChromeIndex(cmd, &d)
	jsonFlag(cmd, &flags.asJSON)
	return cmd
}

func (f *clientFlags) setup(cmd *cobra.Command, d doctor.Doctor, serveArgs []string) (err error) {
	if d.Settings, err = config.Load(nil); err != nil {
		return err
	}
	if check := doctor.CheckSettings(d.Settings, nil); check.Status == doctor.Failed {
		return errors.New(check.Detail)
	}
	m, err := install.ThisMachine(d.Settings.ProjectDir, d.Settings.Home)
	if err != nil {
		return err
	}
	// A mistake in the command line should not have to wait for a download.
	launch, err := f.launch(cmd, m, serveArgs)
	if _, badTarget := f.clients(cmd, install.Clients); err != nil || badTarget != nil {
		return errors.Join(err, badTarget)
	}

	d.Fix, d.Log = !f.dryRun, cmd.ErrOrStderr()
	browser := d.Browser(cmd.Context())
	if err := cmd.Context().Err(); err != nil {
		return err
	}
	if !f.asJSON {
		printCheck(cmd.OutOrStdout(), browser)
		fmt.Fprintln(cmd.OutOrStdout())
	}
	results, err := f.install(cmd, m, launch)
	if err != nil {
		return err
	}
	if err := f.report(cmd, m, results, map[string]any{"browser": browser}); err != nil || browser.Status != doctor.Failed {
		return err
	}
	return errors.New("the clients are configured, but no browser works yet")
}
