package cli

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pilothouse-dev/pilothouse/internal/app"
	"github.com/pilothouse-dev/pilothouse/internal/ask"
	"github.com/pilothouse-dev/pilothouse/internal/config"
	"github.com/pilothouse-dev/pilothouse/internal/extract"
	"github.com/pilothouse-dev/pilothouse/internal/flow"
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
		Use:   "run [FLOW | FILE.json | GOAL] [NAME=VALUE...]",
		Short: "Run a saved flow, or a task by its goal",
		Long:  "Run a task in a browser of its own. The exit status is 0 only when the task is done.",
		Example: `  pilothouse run invoice customer=Cy amount=75
  pilothouse run "Draft an invoice for Cy over 75"
  pilothouse run invoice.json --site https://staging.example.com customer=Cy amount=75
  pilothouse run "Read https://example.com/post" --article --json`,
		Args:              cobra.ArbitraryArgs,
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
	eitherFlag(cmd, "flow", "file")
	jsonFlag(cmd, &o.asJSON)
	config.AddFlags(flags)
	return cmd
}

func (o *runOptions) parse(cmd *cobra.Command, args []string) error {
	if o.task.Flow == "" && o.task.Goal == "" && o.file == "" {
		if len(args) == 0 {
			return usageError{errors.New("name a flow, or give a goal")}
		}
		if strings.Contains(args[0], "=") && !strings.ContainsAny(args[0], " /") {
			return usageError{errors.New("name the flow before its inputs")}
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
	if err := o.interpret(cmd, a.Memory()); err != nil {
		return err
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

// interpret takes a bare argument for a file or a goal when it reads as one, and no flow has that name.
func (o *runOptions) interpret(cmd *cobra.Command, memory flow.Memory) error {
	name := o.task.Flow
	isFile := strings.EqualFold(filepath.Ext(name), ".json") && !strings.Contains(name, "://")
	if cmd.Flags().Changed("flow") || !isFile && !strings.ContainsAny(name, " /:") {
		return nil
	}
	if _, err := memory.Flow(cmd.Context(), name, 0); !errors.Is(err, flow.ErrNotFound) {
		return nil
	}
	if _, unseen := os.Stat(name); !isFile || unseen != nil && strings.Contains(name, " ") {
		o.task.Goal, o.task.Flow = name, ""
		return nil
	}
	f, err := readFlowFile(cmd, name)
	o.task.Definition, o.task.Flow = &f, ""
	return err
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
