package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pilothouse-dev/pilothouse/internal/app"
	"github.com/pilothouse-dev/pilothouse/internal/ask"
	"github.com/pilothouse-dev/pilothouse/internal/batch"
	"github.com/pilothouse-dev/pilothouse/internal/flow"
	"github.com/pilothouse-dev/pilothouse/internal/guard/hosts"
	"github.com/pilothouse-dev/pilothouse/internal/queue"
	"github.com/pilothouse-dev/pilothouse/internal/rows"
)

// defaultRate is in rows a minute.
const defaultRate = 600

type batchOptions struct {
	workerOptions
	queue.Submission
	reading                      rows.Options
	results                      batch.Results
	inputs, out, site, delimiter string
	rerun                        []string
	yes, dryRun                  bool
}

func batchCommand() *cobra.Command {
	var o batchOptions
	cmd := &cobra.Command{
		Use:   "batch FLOW --inputs FILE --out FILE",
		Short: "Run a flow for every row of a file, and never twice",
		Long: "Run a saved flow, or an exported one, for each row of a CSV or JSON Lines file. The same command picks up where it\n" +
			"stopped, and repeats no row that may have written. The exit status is 0 only when every row is done.",
		Example: `  pilothouse batch invoice --inputs march.csv --out results.csv
  pilothouse batch invoice --inputs march.csv --dry-run
  pilothouse batch invoice --inputs march.csv --out results.csv --rerun 18,24
  pilothouse batch invoice.json --inputs march.csv --out results.csv --database postgres://db/jobs`,
		ValidArgsFunction: completeFlow,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := o.parse(cmd); err != nil {
				return usageError{err}
			}
			return withApp(cmd, func(a *app.App) error { return o.run(cmd, a, args[0]) })
		},
	}
	flags, plan := cmd.Flags(), &o.Plan
	flags.StringVar(&o.inputs, "inputs", "", "the rows, as CSV or JSON Lines; - reads standard input")
	flags.StringVarP(&o.out, "out", "o", "-", "the results, as .csv, .tsv, .jsonl or .json; - prints JSON Lines")
	flags.BoolVar(&o.dryRun, "dry-run", false, "print the rows as they are read, and run none")
	flags.BoolVarP(&o.yes, "yes", "y", false, "take the flow's irreversible steps, for every row")
	flags.Float64Var(&plan.Rate, "rate", defaultRate, "the most rows that start in a minute on a host; 0 is no limit, the default on loopback")
	flags.IntVar(&plan.PauseAfter, "pause-after", 5, "pause when this many rows in a row stop at the same step; 0 never pauses")
	flags.DurationVar(&plan.Task.Timeout, "timeout", flow.DefaultTimeout, "each row's time limit")
	flags.IntVar(&plan.Task.RetryLimit, "retry-limit", flow.DefaultRetryLimit, "the most recoveries for each step, and retries of a row that wrote nothing")
	flags.IntVar(&plan.Task.Priority, "priority", 0, "from -1 to 2: workers take the highest first")
	flags.BoolVar(&plan.ShareStorage, "share-storage", false, "run all rows with the profile's own cookies and storage, not with copies")
	flags.StringVar(&o.site, "site", "", "aim the flow at this origin")
	flags.StringVar(&o.Name, "name", "", "what makes it the same batch as before (default the path of the inputs)")
	flags.StringSliceVar(&o.rerun, "rerun", nil, `run once more these lines, or all that are "unknown", though they may have written`)
	flags.BoolVar(&o.Again, "again", false, "forget the earlier runs, and run every row")
	flags.BoolVar(&o.Edited, "edited", false, "take a much changed file for the same batch, and run its new rows")
	flags.StringVar(&o.reading.Encoding, "encoding", "", "that of the inputs (default UTF-8, or what a byte-order mark says)")
	flags.StringVar(&o.delimiter, "delimiter", "", `between cells: one character, or "tab" (default the header's)`)
	flags.BoolVar(&o.reading.AllRows, "all-rows", false, "take a row that looks like totals, units or a header for data")
	o.addFlags(flags)
	return cmd
}

func (o *batchOptions) parse(cmd *cobra.Command) (err error) {
	task, delimiter := &o.Plan.Task, []rune(strings.NewReplacer("tab", "\t", `\t`, "\t").Replace(o.delimiter))
	switch {
	case o.inputs == "":
		return errors.New("name the file of rows with --inputs")
	case task.Timeout <= 0 || task.RetryLimit < 0 || o.Plan.PauseAfter < 0:
		return errors.New("--timeout is positive, and --retry-limit and --pause-after are 0 or more")
	case o.Plan.Rate != 0 && !(o.Plan.Rate >= 0.01 && o.Plan.Rate <= 60_000):
		return errors.New("--rate is 0, or from 0.01 to 60000 rows a minute")
	case task.Priority < -1 || task.Priority > 2:
		return errors.New("--priority is from -1 to 2")
	case o.Again && (o.Edited || len(o.rerun) > 0):
		return errors.New("--again runs every row, so it goes with neither --edited nor --rerun")
	case o.database != "" && cmd.Flags().Changed("concurrency"):
		return errors.New("with --database the workers run the rows, so give --concurrency to them")
	case len(delimiter) > 1:
		return errors.New(`--delimiter is one character, or "tab"`)
	case len(delimiter) == 1:
		o.reading.Delimiter = delimiter[0]
	}
	for _, which := range o.rerun {
		if line, err := strconv.Atoi(which); err == nil {
			o.Rerun = append(o.Rerun, line)
		} else if o.RerunUnknown = which == string(queue.Unknown); !o.RerunUnknown {
			return fmt.Errorf(`--rerun takes numbers of lines, or "unknown", not %q`, which)
		}
	}
	if task.RetryLimit == 0 {
		task.RetryLimit = -1
	}
	if o.results.Format, err = rows.FormatOf(o.out); err != nil {
		return err
	}
	return o.check(cmd)
}

func (o *batchOptions) run(cmd *cobra.Command, a *app.App, name string) error {
	f, err := o.loadFlow(cmd, a, name)
	if err != nil {
		return err
	}
	o.Plan.Task.Definition, o.Plan.Private = &f, o.database == ""
	if host, _ := hosts.FromURL(f.Origin); host.IsLoopback() && !cmd.Flags().Changed("rate") {
		o.Plan.Rate = 0
	}
	if err := o.readRows(cmd, f); err != nil {
		return fmt.Errorf("%s: %w", o.inputs, err)
	}
	o.results.Flow, o.results.Inputs, o.results.Marked = f, o.Table.Columns, o.Table.Marked
	if err := batch.Check(o.Submission, a.Acts.Masker); err != nil {
		return err
	}
	if len(o.Table.Ignored) > 0 {
		fmt.Fprintf(cmd.ErrOrStderr(), "The flow has no input for these columns: %s\n", printable(strings.Join(o.Table.Ignored, ", ")))
	}
	if o.dryRun {
		return o.results.Preview(cmd.OutOrStdout(), o.Table)
	}
	if err := errors.Join(o.checkOut(), o.nameBatch(f)); err != nil {
		return err
	}
	if err := o.obtainYes(cmd.Context(), a, f); err != nil {
		return err
	}
	q, err := o.open(cmd.Context(), a)
	if err != nil {
		return err
	}
	defer q.Close()
	b, err := q.Submit(cmd.Context(), o.Submission)
	if errors.Is(err, queue.ErrAmbiguous) {
		return fmt.Errorf("%s: %w. Give --edited to run only the new rows, or --again to run them all", o.inputs, err)
	} else if err != nil {
		return err
	}
	o.Table = rows.Table{}
	return o.see(cmd, a, b)
}

func (o *batchOptions) loadFlow(cmd *cobra.Command, a *app.App, name string) (flow.Flow, error) {
	saved, err := a.Memory().Flow(cmd.Context(), name, 0)
	f := saved.Flow
	if errors.Is(err, flow.ErrNotFound) && strings.EqualFold(filepath.Ext(name), ".json") {
		f, err = readFlowFile(cmd, name)
	} else if errors.Is(err, flow.ErrNotFound) {
		err = fmt.Errorf("there is no flow %q; `pilothouse flow list` shows the saved ones", name)
	}
	if err != nil || o.site == "" {
		return f, err
	}
	return f.AimedAt(o.site)
}

func (o *batchOptions) readRows(cmd *cobra.Command, f flow.Flow) (err error) {
	source := cmd.InOrStdin()
	if o.inputs != "-" {
		file, err := os.Open(o.inputs)
		if err != nil {
			return errors.Unwrap(err)
		}
		defer file.Close()
		source = file
	}
	o.Table, err = rows.Read(source, f.InputsInOrder(), o.reading)
	return err
}

// nameBatch tells this batch from those of other flows, sites and files.
func (o *batchOptions) nameBatch(f flow.Flow) (err error) {
	if info, unseen := os.Stat(o.inputs); o.Name == "" && (unseen != nil || !info.Mode().IsRegular()) {
		o.Name = "-" // A pipe has another path each time.
	} else if o.Name == "" {
		if o.Name, err = filepath.Abs(o.inputs); err == nil {
			o.Name, err = filepath.EvalSymlinks(o.Name)
		}
	}
	o.Name = fmt.Sprintf("batch %q %s %q", f.Name, f.Origin, o.Name)
	return err
}

// checkOut finds out before the first row that the results can be written.
func (o *batchOptions) checkOut() error {
	out, err := os.Stat(o.out)
	switch in, _ := os.Stat(o.inputs); {
	case o.out == "-":
		return nil
	case err == nil && out.IsDir():
		return fmt.Errorf("--out %s is a folder", o.out)
	case err == nil && in != nil && os.SameFile(in, out):
		return errors.New("--out would overwrite the inputs")
	case err == nil && !out.Mode().IsRegular():
		return nil
	}
	trial, err := os.CreateTemp(filepath.Dir(o.out), ".pilothouse-*")
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", o.out, errors.Unwrap(err))
	}
	return errors.Join(trial.Close(), os.Remove(trial.Name()))
}

// obtainYes asks once for all the rows.
func (o *batchOptions) obtainYes(ctx context.Context, a *app.App, f flow.Flow) error {
	steps := f.IrreversibleSteps()
	if o.yes || len(steps) == 0 || o.database == "" && a.Settings.PreapprovedHosts.MatchURL(f.Origin) {
		o.Plan.Approve(o.yes)
		return nil
	}
	var message strings.Builder
	fmt.Fprintf(&message, "For each of %s on %s, this cannot be taken back:", countRows(len(o.Table.Rows)), hosts.Label(f.Origin))
	for i, line := range f.Outline() {
		if slices.Contains(steps, i+1) {
			fmt.Fprintf(&message, "\n  step %d: %s", i+1, printable(line))
		}
	}
	yes, err := ask.User(ask.AtTerminal(ctx), ask.Question{Kind: ask.Confirm, Message: message.String(), Label: "Go ahead"})
	if errors.Is(err, ask.ErrCannotAsk) {
		return fmt.Errorf("the batch needs confirmation, and no row was run. %s\nGive --yes to go ahead", &message)
	} else if !yes {
		return errors.Join(errors.New("no row was run"), err)
	}
	o.Plan.Approve(true)
	return nil
}
