package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/pilothouse-dev/pilothouse/internal/flow"
	"github.com/pilothouse-dev/pilothouse/internal/report"
	"github.com/pilothouse-dev/pilothouse/internal/snapshot"
)

func runsCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:               "runs [FLOW]",
		Short:             "List the latest runs",
		Example:           "  pilothouse runs\n  pilothouse runs invoice --limit 100 --json",
		ValidArgsFunction: completeFlow,
	}
	limit := cmd.Flags().Uint16P("limit", "n", 20, "how many to list")
	jsonFlag(cmd, &asJSON)
	return onMemory(cmd, func(memory flow.Memory, args []string) error {
		runs, err := memory.Runs(cmd.Context(), cmp.Or(args...), int(*limit))
		if err == nil && len(runs) == 0 && len(args) > 0 {
			_, err = memory.Flow(cmd.Context(), args[0], 0)
		}
		switch {
		case err != nil:
			return err
		case asJSON:
			return printJSON(cmd, append([]flow.Run{}, runs...))
		case len(runs) == 0:
			fmt.Fprintln(cmd.OutOrStdout(), "There are no runs to list.")
			return nil
		}
		table := newTable(cmd.OutOrStdout())
		fmt.Fprintln(table, "RUN\tSTARTED\tTASK\tSTATUS\tACTIONS\tMS\tREASON")
		for _, run := range runs {
			fmt.Fprintf(table, "%d\t%s\t%s\t%s\t%d\t%d\t%s\n", run.ID, run.StartedAt.Local().Format(time.DateTime), snapshot.Inline(cmp.Or(run.Flow, run.Goal), 40),
				run.Status, run.Metrics.Actions, run.Metrics.DurationMs, snapshot.Inline(run.Reason, 70))
		}
		return table.Flush()
	})
}

func reportCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:               "report [RUN]",
		Short:             "Write one run as an HTML page",
		Long:              "Write a run, by default the latest, as one self-contained page: each step's action, what was expected and seen, and what healed.",
		Example:           "  pilothouse report\n  pilothouse report 12 --out invoice.html",
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	out := cmd.Flags().StringP("out", "o", "", `the file to write, or "-" for standard output (default pilothouse-run-RUN.html)`)
	jsonFlag(cmd, &asJSON)
	eitherFlag(cmd, "out", "json")
	return onMemory(cmd, func(memory flow.Memory, args []string) error {
		run, err := findRun(cmd.Context(), memory, cmp.Or(args...))
		if err != nil {
			return err
		}
		if asJSON {
			return printJSON(cmd, run)
		}
		path := cmp.Or(*out, fmt.Sprintf("pilothouse-run-%d.html", run.ID))
		if err = writeOut(cmd, path, func(w io.Writer) error { return report.Write(w, run) }); err == nil && path != "-" {
			fmt.Fprintln(cmd.OutOrStdout(), "Wrote", path)
		}
		return err
	})
}

func findRun(ctx context.Context, memory flow.Memory, number string) (flow.Run, error) {
	if number != "" {
		id, err := strconv.ParseInt(number, 10, 64)
		if err != nil {
			return flow.Run{}, usageError{fmt.Errorf("%q is no run's number; `pilothouse runs` lists them", number)}
		}
		return memory.Run(ctx, id)
	}
	latest, err := memory.Runs(ctx, "", 1)
	if err != nil || len(latest) == 0 {
		return flow.Run{}, cmp.Or(err, errors.New("nothing has run yet"))
	}
	return memory.Run(ctx, latest[0].ID)
}
