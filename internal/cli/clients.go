package cli

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pilothouse-dev/pilothouse/internal/config"
	"github.com/pilothouse-dev/pilothouse/internal/install"
	"github.com/pilothouse-dev/pilothouse/internal/terminal"
)

// clientFlags are the flags of the commands that work on AI clients.
type clientFlags struct {
	targets  []string
	location string
	via      string
	dryRun   bool
	asJSON   bool
}

func (f *clientFlags) addTarget(cmd *cobra.Command, fallback string) {
	names := append(install.Names(), "all")
	cmd.Flags().StringSliceVar(&f.targets, "target", nil, "`clients`, between commas: "+strings.Join(names, ", ")+" (default: "+fallback+")")
	_ = cmd.RegisterFlagCompletionFunc("target", func(_ *cobra.Command, _ []string, typed string) (lists []string, _ cobra.ShellCompDirective) {
		earlier := typed[:strings.LastIndex(typed, ",")+1]
		for _, name := range names {
			lists = append(lists, earlier+name)
		}
		return lists, cobra.ShellCompDirectiveNoFileComp
	})
}

// addLocation takes the first of the choices as the default.
func (f *clientFlags) addLocation(cmd *cobra.Command, choices ...string) {
	choiceFlag(cmd, &f.location, "location", "global is for you and local for this project", choices...)
}

func (f *clientFlags) addVia(cmd *cobra.Command) {
	choiceFlag(cmd, &f.via, "via", "how the entry names the program", install.Ways()...)
}

func (f *clientFlags) addDryRun(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.dryRun, "dry-run", false, "say what would change, and change nothing")
}

// clients returns those that --target names, or else the fallback's.
func (f *clientFlags) clients(cmd *cobra.Command, fallback func() []install.Client) ([]install.Client, error) {
	if !cmd.Flags().Changed("target") {
		return fallback(), nil
	}
	clients, err := install.Select(f.targets...)
	if err == nil && len(clients) == 0 {
		err = errors.New("no client is named")
	}
	if err != nil {
		return nil, usageError{fmt.Errorf("--target: %w", err)}
	}
	return clients, nil
}

// thisMachine finds the user's and the project's folders.
func thisMachine() (install.Machine, error) {
	settings, err := config.Load(nil)
	if err != nil {
		return install.Machine{}, err
	}
	return install.ThisMachine(settings.ProjectDir, settings.Home)
}

// shorten writes the paths in a text as a person would.
func shorten(m install.Machine, at install.Location, text string) string {
	const slash = string(filepath.Separator)
	dir, short := m.Home, "~"+slash
	if here, _ := filepath.Abs("."); at == install.Local && here == m.Project {
		dir, short = m.Project, ""
	}
	return strings.ReplaceAll(" "+text, " "+dir+slash, " "+short)[1:]
}

func failed(results []install.Result) bool {
	return slices.ContainsFunc(results, func(r install.Result) bool { return r.Error != "" })
}

// report prints what happened to each client, and fails if any of them did. The JSON also holds the members of more.
func (f *clientFlags) report(cmd *cobra.Command, m install.Machine, results []install.Result, more map[string]any) error {
	if f.asJSON {
		object := map[string]any{"location": f.location, "dryRun": f.dryRun, "clients": results}
		maps.Copy(object, more)
		if err := printJSON(cmd, object); err != nil {
			return err
		}
	} else {
		f.describe(cmd, m, results)
	}
	if failed(results) {
		return errReported
	}
	return nil
}

func (f *clientFlags) describe(cmd *cobra.Command, m install.Machine, results []install.Result) {
	out, at := cmd.OutOrStdout(), install.Location(f.location)
	style := terminal.StyleFor(out)
	var next []string
	for _, result := range results {
		if len(result.Files)+len(result.Notes) > 0 {
			fmt.Fprintln(out, style.Bold(result.Client.Title))
		}
		changed := false
		for _, file := range result.Files {
			paint := style.Faint
			if file.Verb != install.Unchanged {
				paint, changed = style.Good, true
			}
			fmt.Fprintf(out, "  %s  %s\n", paint(fmt.Sprintf("%-9s", file.Verb)), shorten(m, at, file.Path))
		}
		for _, note := range result.Notes {
			fmt.Fprintf(out, "  %s       %s\n", style.Caution("note"), shorten(m, at, note))
		}
		if result.Error != "" {
			fmt.Fprintf(cmd.ErrOrStderr(), "%s %s\n", terminal.StyleFor(cmd.ErrOrStderr()).Bad(result.Client.Title+" failed:"), result.Error)
		} else if step := result.Client.Restart; changed {
			if at == install.Local && result.Client.Approve != "" && cmd.Name() != "uninstall" {
				step += ", and " + result.Client.Approve
			}
			next = append(next, step+".")
		}
	}
	switch {
	case f.dryRun:
		fmt.Fprintln(out, "\nThis was a dry run: nothing was changed.")
	case len(next) > 0:
		fmt.Fprintf(out, "\n%s\n  %s\n", style.Bold("Next"), strings.Join(next, "\n  "))
	case !failed(results) && len(results) > 0:
		fmt.Fprintln(out, "There was nothing to change.")
	}
}
