package cli

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pilothouse-dev/pilothouse/internal/app"
	"github.com/pilothouse-dev/pilothouse/internal/ask"
	"github.com/pilothouse-dev/pilothouse/internal/config"
	"github.com/pilothouse-dev/pilothouse/internal/extract"
	"github.com/pilothouse-dev/pilothouse/internal/flow"
	"github.com/pilothouse-dev/pilothouse/internal/snapshot"
	"github.com/pilothouse-dev/pilothouse/internal/terminal"
	"github.com/pilothouse-dev/pilothouse/internal/tool/tasks"
)

type runOptions struct {
	task     flow.Task
	file     string
	inputs   []string
	pictures string
	read     extract.Options
	asJSON   bool
}

func runCommand() *cobra.Command {
	var o runOptions
	cmd := &cobra.Command{
		Use:   "run [FLOW | GOAL] [NAME=VALUE...]",
		Short: "Run a saved flow, or a task by its goal",
		Long:  "Run a task in a browser of its own. The exit status is 0 only when the task is done.",
		Example: `  pilothouse run invoice customer=Cy amount=75
  pilothouse run "Draft an invoice for Cy over 75"
  pilothouse run --file invoice.json --site https://staging.example.com customer=Cy amount=75
  pilothouse run "Read https://example.com/post" --article --json`,
		ValidArgsFunction: completeFlow,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := o.parse(cmd, args); err != nil {
				return err
			}
			return withApp(cmd, func(a *app.App) error { return o.run(cmd, a) })
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&o.task.Flow, "flow", "", "the saved flow to run")
	flags.StringVar(&o.task.Goal, "goal", "", "what to do, in a sentence")
	flags.StringVar(&o.file, "file", "", "run an exported flow without importing it")
	flags.StringArrayVarP(&o.inputs, "input", "i", nil, "NAME=VALUE, or a JSON object of them")
	flags.StringVar(&o.task.Site, "site", "", "aim the flow at this origin, or look for a goal's flow on this site only")
	flags.DurationVar(&o.task.Timeout, "timeout", flow.DefaultTimeout, "the task's time limit")
	flags.IntVar(&o.task.RetryLimit, "retry-limit", flow.DefaultRetryLimit, "the most recoveries for each step")
	flags.StringVar(&o.pictures, "pictures", string(flow.EveryPicture), "which steps get a picture in the report: all, few or none")
	flags.BoolVar(&o.read.Text, "text", false, "also print the last page's text")
	flags.BoolVar(&o.read.Article, "article", false, "also print the last page's article")
	flags.BoolVar(&o.read.Evidence, "evidence", false, "say in JSON where the article's fields and claims came from")
	cmd.MarkFlagsMutuallyExclusive("flow", "file")
	jsonFlag(cmd, &o.asJSON)
	config.AddFlags(flags)
	return cmd
}

func (o *runOptions) parse(cmd *cobra.Command, args []string) error {
	if o.task.Flow == "" && o.task.Goal == "" && o.file == "" {
		if len(args) == 0 {
			return usageError{errors.New("name a flow, or give a goal")}
		}
		o.task.Flow, args = args[0], args[1:]
	}
	o.task.Input = map[string]string{}
	for _, input := range slices.Concat(o.inputs, args) {
		if err := addInput(o.task.Input, input); err != nil {
			return usageError{err}
		}
	}
	pictures, known := map[string]flow.Pictures{"all": flow.EveryPicture, "few": "", "none": flow.NoPictures}[o.pictures]
	if !known || o.task.Timeout <= 0 || o.task.RetryLimit < 0 {
		return usageError{errors.New("--pictures is all, few or none, --timeout is positive, and --retry-limit is 0 or more")}
	}
	if o.task.Pictures = pictures; o.task.RetryLimit == 0 {
		o.task.RetryLimit = -1
	}
	if o.file == "" {
		return nil
	}
	f, err := readFlowFile(cmd, o.file)
	o.task.Definition = &f
	return err
}

func addInput(inputs map[string]string, input string) error {
	if strings.HasPrefix(strings.TrimSpace(input), "{") {
		var given tasks.Inputs
		if err := given.UnmarshalJSON([]byte(input)); err != nil {
			return fmt.Errorf("the inputs in JSON: %w", err)
		}
		maps.Copy(inputs, given)
		return nil
	}
	name, value, found := strings.Cut(input, "=")
	if _, twice := inputs[name]; twice {
		return fmt.Errorf("input %q is given twice", name)
	}
	if !found || name == "" {
		return fmt.Errorf("%q is no input, which is written NAME=VALUE; put a goal in quotes", input)
	}
	inputs[name] = value
	return nil
}

func (o *runOptions) run(cmd *cobra.Command, a *app.App) error {
	// A bare argument is a flow's name, unless it reads as a goal and no flow has that name.
	if !cmd.Flags().Changed("flow") && strings.ContainsAny(o.task.Flow, " /") {
		if _, err := a.Memory().Flow(cmd.Context(), o.task.Flow, 0); errors.Is(err, flow.ErrNotFound) {
			o.task.Goal, o.task.Flow = o.task.Flow, ""
		}
	}
	reply := a.NewTasks(a.OpenTab()).Run(ask.AtTerminal(cmd.Context()), o.task, o.read)
	if o.asJSON {
		if err := printJSON(cmd, reply); err != nil {
			return err
		}
	} else {
		printReply(cmd.OutOrStdout(), reply)
	}
	if reply.Status != flow.Done {
		return errReported
	}
	return nil
}

// printable keeps a page's text from steering the terminal.
func printable(text string) string { return snapshot.Inline(text, 1000) }

func styledStatus(style terminal.Style, status flow.Status) string {
	if status == flow.Done {
		return style.Good(string(status))
	}
	return style.Bad(string(status))
}

func printReply(w io.Writer, reply tasks.Reply) {
	style := terminal.StyleFor(w)
	fmt.Fprintf(w, "%s after %d actions in %d ms\n", styledStatus(style, reply.Status), reply.Metrics.Actions, reply.Metrics.DurationMs)
	field := func(name, value string) {
		if value != "" {
			fmt.Fprintf(w, "  %s %s\n", style.Faint(fmt.Sprintf("%-8s", name)), printable(value))
		}
	}
	field("reason", reply.Reason)
	if reply.Step > 0 {
		field("step", fmt.Sprintf("%d: %s", reply.Step, reply.Action))
	}
	field("expected", reply.Expected)
	field("seen", reply.Seen)
	if reply.Wrote {
		field("wrote", "the run may have changed something; check the site before you run it again")
	}
	for _, healed := range reply.Healed {
		field("healed", healed)
	}
	for _, note := range reply.Notes {
		field("note", note)
	}
	field("page", reply.Result.URL)
	for _, name := range slices.Sorted(maps.Keys(reply.Result.Data)) {
		field(name, string(reply.Result.Data[name]))
	}
	if reply.Run != 0 {
		field("report", fmt.Sprint("pilothouse report ", reply.Run))
	}
	if article := reply.Result.Article; article != nil {
		fmt.Fprintf(w, "\n%s\n", snapshot.Plain(article.Body))
	} else if reply.Result.Text != nil {
		fmt.Fprintf(w, "\n%s\n", snapshot.Plain(*reply.Result.Text))
	}
}

// readFlowFile reads a flow from a path, or from standard input for "-".
func readFlowFile(cmd *cobra.Command, path string) (flow.Flow, error) {
	source := cmd.InOrStdin()
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return flow.Flow{}, err
		}
		defer file.Close()
		source = file
	}
	f, err := flow.Decode(source)
	if err != nil {
		return flow.Flow{}, fmt.Errorf("%s: %w", path, err)
	}
	return f, nil
}
