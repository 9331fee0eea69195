package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/pilothouse-dev/pilothouse/internal/app"
	"github.com/pilothouse-dev/pilothouse/internal/config"
	"github.com/pilothouse-dev/pilothouse/internal/flow"
	"github.com/pilothouse-dev/pilothouse/internal/terminal"
)

func flowCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "flow",
		Aliases: []string{"flows"},
		Short:   "List, show, export, import, restore and remove flows",
		Example: `  pilothouse flow list
  pilothouse flow export invoice > flows/invoice.json
  pilothouse flow import flows/invoice.json --name invoice-staging --origin https://staging.example.com`,
	}
	cmd.AddCommand(flowListCommand(), flowShowCommand(), flowExportCommand(), flowImportCommand(), flowRestoreCommand(), flowRemoveCommand())
	return cmd
}

// onMemory makes a command of work that needs the home folder's memory and no browser.
func onMemory(cmd *cobra.Command, work func(memory flow.Memory, args []string) error) *cobra.Command {
	config.AddFlags(cmd.Flags(), "HOME")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		err := withApp(cmd, func(a *app.App) error { return work(a.Memory(), args) })
		if errors.Is(err, flow.ErrNotFound) {
			return fmt.Errorf("%w; `pilothouse flow list` and `pilothouse runs` show what there is", err)
		}
		return err
	}
	return cmd
}

func completeFlow(cmd *cobra.Command, args []string, _ string) (names []cobra.Completion, _ cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	_ = withApp(cmd, func(a *app.App) error {
		flows, err := a.Memory().Flows(cmd.Context(), flow.Filter{})
		for _, f := range flows {
			names = append(names, cobra.CompletionWithDesc(f.Name, printable(f.ReadableGoal())))
		}
		return err
	})
	return names, cobra.ShellCompDirectiveNoFileComp
}

func newTable(w io.Writer) *tabwriter.Writer {
	return tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
}

func flowListCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{Use: "list", Aliases: []string{"ls"}, Short: "List the saved flows"}
	jsonFlag(cmd, &asJSON)
	return onMemory(cmd, func(memory flow.Memory, _ []string) error {
		flows, err := memory.Flows(cmd.Context(), flow.Filter{})
		switch {
		case err != nil:
			return err
		case asJSON:
			return printJSON(cmd, append([]flow.Summary{}, flows...))
		case len(flows) == 0:
			fmt.Fprintln(cmd.OutOrStdout(), "No flow is saved yet. An agent saves one with save_flow.")
			return nil
		}
		table := newTable(cmd.OutOrStdout())
		fmt.Fprintln(table, "NAME\tINPUTS\tORIGIN\tVERSION\tDONE\tDIVERGED\tGOAL")
		for _, f := range flows {
			fmt.Fprintf(table, "%s\t%s\t%s\t%d\t%d\t%d\t%s\n", f.Name, strings.Join(f.Inputs, ", "), f.Origin, f.Version, f.Done, f.Diverged, printable(f.ReadableGoal()))
		}
		return table.Flush()
	})
}

func flowShowCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{Use: "show NAME", Short: "Show a flow's steps and versions", ValidArgsFunction: completeFlow}
	version := cmd.Flags().Int("version", 0, "an earlier version")
	jsonFlag(cmd, &asJSON)
	return onMemory(cmd, func(memory flow.Memory, args []string) error {
		saved, err := memory.Flow(cmd.Context(), args[0], *version)
		if err != nil {
			return err
		}
		versions, err := memory.Versions(cmd.Context(), args[0])
		if err != nil {
			return err
		}
		if asJSON {
			return printJSON(cmd, map[string]any{"flow": saved.Flow, "version": saved.Version.Number, "runs": saved.Tally, "versions": versions})
		}
		f, out := saved.Flow, cmd.OutOrStdout()
		style := terminal.StyleFor(out)
		fmt.Fprintf(out, "%s(%s) on %s, version %d\n", style.Bold(f.Name), strings.Join(f.InputNames(), ", "), f.Origin, saved.Version.Number)
		if f.Goal != "" {
			fmt.Fprintln(out, printable(flow.Summary{Goal: f.Goal}.ReadableGoal()))
		}
		fmt.Fprintf(out, "%d runs done, %d diverged\n\n", saved.Tally.Done, saved.Tally.Diverged)
		for i, line := range f.Outline() {
			fmt.Fprintf(out, "%3d. %s\n", i+1, printable(line))
		}
		for _, name := range slices.Sorted(maps.Keys(f.Outputs)) {
			fmt.Fprintf(out, "   → %s = %s\n", printable(name), printable(f.Outputs[name]))
		}
		table := newTable(cmd.OutOrStdout())
		fmt.Fprintln(table, "\nVERSION\tSAVED\tHOW")
		for _, v := range versions {
			fmt.Fprintf(table, "%d\t%s\t%s\n", v.Number, v.SavedAt.Local().Format(time.DateTime), printable(v.Note))
		}
		return table.Flush()
	})
}

// adjustment is what export and import may change in a flow.
type adjustment struct{ name, origin string }

func adjustmentFlags(cmd *cobra.Command) *adjustment {
	var a adjustment
	cmd.Flags().StringVar(&a.name, "name", "", "give the flow another name")
	cmd.Flags().StringVar(&a.origin, "origin", "", "aim the flow at another origin, such as staging")
	return &a
}

func (a *adjustment) apply(f flow.Flow) (flow.Flow, error) {
	f.Name = cmp.Or(a.name, f.Name)
	f, err := f.AimedAt(cmp.Or(a.origin, f.Origin))
	if err == nil {
		err = f.Check()
	}
	if err != nil {
		return flow.Flow{}, usageError{err}
	}
	return f, nil
}

func flowExportCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "export NAME", Short: "Write a flow as JSON", ValidArgsFunction: completeFlow}
	version := cmd.Flags().Int("version", 0, "an earlier version")
	out := cmd.Flags().StringP("out", "o", "-", "the file to write")
	adjust := adjustmentFlags(cmd)
	return onMemory(cmd, func(memory flow.Memory, args []string) error {
		saved, err := memory.Flow(cmd.Context(), args[0], *version)
		if err != nil {
			return err
		}
		f, err := adjust.apply(saved.Flow)
		if err != nil {
			return err
		}
		return writeOut(cmd, *out, func(w io.Writer) error {
			_, err := w.Write(f.Encode())
			return err
		})
	})
}

func flowImportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "import FILE...", Short: "Save flows from exported files",
		Long: "Save flows from exported files, or from standard input for \"-\". A flow of the same name becomes an earlier version.",
	}
	adjust := adjustmentFlags(cmd)
	return onMemory(cmd, func(memory flow.Memory, paths []string) error {
		if adjust.name != "" && len(paths) > 1 {
			return usageError{errors.New("--name goes with one file")}
		}
		flows := make([]flow.Flow, len(paths))
		for i, path := range paths {
			f, err := readFlowFile(cmd, path)
			if err != nil {
				return err
			}
			if flows[i], err = adjust.apply(f); err != nil {
				return err
			}
		}
		for _, f := range flows {
			version, err := memory.SaveFlow(cmd.Context(), f, "imported", 0)
			if err != nil {
				return err
			}
			fmt.Fprintf(cmd.OutOrStdout(), "Imported %s for %s, as version %d\n", f.Name, f.Origin, version)
		}
		return nil
	})
}

func flowRestoreCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "restore NAME VERSION", Short: "Make an earlier version the latest again", ValidArgsFunction: completeFlow}
	return onMemory(cmd, func(memory flow.Memory, args []string) error {
		earlier, err := strconv.Atoi(args[1])
		if err != nil || earlier < 1 {
			return usageError{fmt.Errorf("%q is no version; `pilothouse flow show %s` lists them", args[1], args[0])}
		}
		saved, err := memory.Flow(cmd.Context(), args[0], earlier)
		if err != nil {
			return err
		}
		version, err := memory.SaveFlow(cmd.Context(), saved.Flow, fmt.Sprint("restored from version ", earlier), 0)
		if err == nil {
			fmt.Fprintf(cmd.OutOrStdout(), "Restored version %d of %s, as version %d\n", earlier, args[0], version)
		}
		return err
	})
}

func flowRemoveCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "remove NAME", Aliases: []string{"rm"}, Short: "Remove a flow with all its versions", ValidArgsFunction: completeFlow}
	return onMemory(cmd, func(memory flow.Memory, args []string) error {
		err := memory.RemoveFlow(cmd.Context(), args[0])
		if err == nil {
			fmt.Fprintln(cmd.OutOrStdout(), "Removed", args[0])
		}
		return err
	})
}
