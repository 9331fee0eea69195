package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pilothouse-dev/pilothouse/internal/config"
	"github.com/pilothouse-dev/pilothouse/internal/doctor"
	"github.com/pilothouse-dev/pilothouse/internal/getchrome"
	"github.com/pilothouse-dev/pilothouse/internal/install"
	"github.com/pilothouse-dev/pilothouse/internal/terminal"
	"github.com/pilothouse-dev/pilothouse/internal/version"
)

func doctorCommand() *cobra.Command {
	var flags clientFlags
	var d doctor.Doctor
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check the browser, the store and each client's entry",
		Long: "Start the browser, open the store, and start the server just as each client's entry would.\n" +
			"Each failure comes with its remedy, and makes the exit status 1.",
		Example: `  pilothouse doctor
  pilothouse doctor --fix
  pilothouse doctor --target=codex --location=local --json`,
		RunE: func(cmd *cobra.Command, _ []string) error {
			checks := []doctor.Check{}
			err := flags.examine(cmd, d, func(check doctor.Check) {
				if checks = append(checks, check); !flags.asJSON && cmd.Context().Err() == nil {
					printCheck(cmd.OutOrStdout(), check)
				}
			})
			healthy := !slices.ContainsFunc(checks, func(c doctor.Check) bool { return c.Status == doctor.Failed })
			if err == nil && flags.asJSON {
				err = printJSON(cmd, map[string]any{"ok": healthy, "version": version.String(), "checks": checks})
			}
			if err == nil && !healthy {
				return errReported
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&d.Fix, "fix", false, "get a browser if none works, and mend entries")
	addChromeIndex(cmd, &d)
	flags.addTarget(cmd, "those with an entry")
	flags.addLocation(cmd, "all", "global", "local")
	jsonFlag(cmd, &flags.asJSON)
	config.AddFlags(cmd.Flags(), "CHROME", "HEADLESS", "HOME")
	return cmd
}

func addChromeIndex(cmd *cobra.Command, d *doctor.Doctor) {
	cmd.Flags().StringVar(&d.ChromeIndex, "chrome-index", getchrome.Index, "the `URL` of a mirror's list of Chrome for Testing builds")
	cmd.Flag("chrome-index").DefValue = ""
}

func (f *clientFlags) examine(cmd *cobra.Command, d doctor.Doctor, report func(doctor.Check)) error {
	which := doctor.Clients{Locations: []install.Location{install.Location(f.location)}, TrustProject: f.location == "local"}
	if f.location == "all" {
		which.Locations = []install.Location{install.Global, install.Local}
	}
	var err error
	if which.Targets, err = f.clients(cmd, func() []install.Client { return nil }); err != nil {
		return err
	}
	d.Settings, err = config.Load(cmd.Flags())
	d.Log = cmd.ErrOrStderr()
	check := doctor.CheckSettings(d.Settings, err)
	if report(check); check.Status == doctor.Failed {
		return nil
	}
	if which.Machine, err = install.ThisMachine(d.Settings.ProjectDir, d.Settings.Home); err != nil {
		return err
	}
	if which.Machine.Project == which.Machine.Home && f.location == "all" {
		which.Locations = which.Locations[:1] // The user's own files would be taken for a project's.
	}
	report(d.Browser(cmd.Context()))
	report(d.Store(cmd.Context()))
	d.Clients(cmd.Context(), which, report)
	return cmd.Context().Err()
}

func printCheck(out io.Writer, check doctor.Check) {
	const indent = "\n         "
	style := terminal.StyleFor(out)
	paint := map[doctor.Status]func(string) string{doctor.OK: style.Good, doctor.Fixed: style.Good, doctor.Warning: style.Caution, doctor.Failed: style.Bad}
	text := terminal.Printable(strings.TrimSpace(check.Detail + "\n" + check.Remedy))
	fmt.Fprintf(out, "%s  %s %s\n", paint[check.Status](fmt.Sprintf("%-7s", check.Status)), style.Bold(check.Name+":"), strings.ReplaceAll(text, "\n", indent))
}
