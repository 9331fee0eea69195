package cli

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/pilothouse-dev/pilothouse/internal/config"
	"github.com/pilothouse-dev/pilothouse/internal/install"
)

func initCommand() *cobra.Command {
	flags := clientFlags{location: string(install.Local)}
	var alsoInstall bool
	cmd := &cobra.Command{
		Use:   "init [DIR]",
		Short: "Create a project's settings file",
		Long:  "Create .pilothouse/config.json in a folder, by default the current one. A file that is already there is kept.",
		Example: `  pilothouse init
  pilothouse init ~/shop --install --target=claude,cursor`,
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		RunE: func(cmd *cobra.Command, args []string) error {
			m, err := thisMachine()
			if err != nil {
				return err
			}
			if m.Project, err = filepath.Abs(cmp.Or(append(args, ".")...)); err != nil {
				return err
			}
			return flags.initProject(cmd, m, alsoInstall || cmd.Flags().Changed("target"))
		},
	}
	cmd.Flags().BoolVar(&alsoInstall, "install", false, "also add Pilothouse to AI clients, for this project only")
	flags.addTarget(cmd, foundClients)
	flags.addVia(cmd)
	jsonFlag(cmd, &flags.asJSON)
	return cmd
}

func (f *clientFlags) initProject(cmd *cobra.Command, m install.Machine, alsoInstall bool) error {
	if _, err := f.clients(cmd, install.Clients); err != nil {
		return err
	}
	if err := os.MkdirAll(m.Project, 0o755); err != nil {
		return err
	}
	path, created, err := config.InitProject(m.Project)
	if err != nil {
		return err
	}
	if !f.asJSON {
		verb := map[bool]string{true: "Created", false: "Kept"}[created]
		fmt.Fprintln(cmd.OutOrStdout(), verb, shorten(m, install.Local, path))
	}
	results := []install.Result{}
	if alsoInstall {
		launch, err := m.Launch(f.via)
		if err != nil {
			return err
		}
		if results, err = f.install(cmd, m, launch); err != nil {
			return err
		}
	}
	return f.report(cmd, m, results, map[string]any{"config": path, "created": created})
}
