package cli

import (
	"errors"
	"fmt"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/pilothouse-dev/pilothouse/internal/install"
	"github.com/pilothouse-dev/pilothouse/internal/smoke"
	"github.com/pilothouse-dev/pilothouse/internal/terminal"
	"github.com/pilothouse-dev/pilothouse/internal/version"
)

func smokeRecordCommand() *cobra.Command {
	var flags clientFlags
	var result smoke.Result
	cmd := &cobra.Command{
		Use:     "record --target=CLIENT --status=STATUS",
		Short:   "Keep an agent's result in .pilothouse/smoke-matrix.json",
		Example: "  pilothouse smoke record --target=codex --status=pass --articles=3 --selected-links=3 --failures=0 --used-shell=false",
	}
	set := cmd.Flags()
	flags.addOneTarget(cmd)
	choiceFlag(cmd, &result.Status, "status", "how it went", "pass", "partial", "fail", "blocked")
	cmd.Flag("status").DefValue = ""
	size := set.Uint("response-bytes", 0, "the size of research_site's reply")
	articles := set.Uint("articles", 0, "how many articles were read")
	links := set.Uint("selected-links", 0, "how many links were opened")
	failures := set.Uint("failures", 0, "how many pages failed")
	usedShell := set.Bool("used-shell", false, "the agent ran a shell command")
	readResults := set.Bool("read-tool-results", false, "the agent had to read the reply from a file that its client saved")
	set.StringVar(&result.Notes, "notes", "", "anything else")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		client, err := flags.oneClient(cmd)
		if err != nil {
			return err
		} else if !set.Changed("status") {
			return usageError{errors.New("--status is missing")}
		}
		m, err := thisMachine()
		if err != nil {
			return err
		}
		result.Target, result.RecordedAt, result.Release = client.Name, time.Now().UTC().Truncate(time.Second), version.String()
		result.ResponseBytes, result.Articles = ifGiven(cmd, "response-bytes", size), ifGiven(cmd, "articles", articles)
		result.SelectedLinks, result.Failures = ifGiven(cmd, "selected-links", links), ifGiven(cmd, "failures", failures)
		result.UsedShell, result.ReadToolResults = ifGiven(cmd, "used-shell", usedShell), ifGiven(cmd, "read-tool-results", readResults)
		if err := smoke.Record(m.Project, m.Data, result); err != nil {
			return err
		}
		_, err = fmt.Fprintln(cmd.OutOrStdout(), "Recorded in", shorten(m, install.Local, smoke.MatrixFile(m.Project)))
		return err
	}
	return cmd
}

func ifGiven[T any](cmd *cobra.Command, flag string, value *T) *T {
	if !cmd.Flags().Changed(flag) {
		return nil
	}
	return value
}

func smokeMatrixCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "matrix",
		Short:   "Show each client's latest recorded result",
		Example: "  pilothouse smoke matrix\n  pilothouse smoke matrix --json   # every result",
		RunE: func(cmd *cobra.Command, _ []string) error {
			m, err := thisMachine()
			if err != nil {
				return err
			}
			matrix, err := smoke.ReadMatrix(m.Project)
			if err != nil {
				return err
			} else if asJSON {
				return printJSON(cmd, matrix)
			}
			table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
			fmt.Fprintln(table, "CLIENT\tSTATUS\tBYTES\tARTICLES\tLINKS\tFAILURES\tSHELL\tREAD FILE\tDATE\tNOTES")
			for _, name := range install.Names() {
				r, recorded := matrix.Latest(name)
				date := r.RecordedAt.Format(time.DateOnly)
				if !recorded {
					r.Status, date = "not run", "-"
				}
				fmt.Fprintln(table, terminal.Printable(strings.Join([]string{
					name, r.Status, orDash(r.ResponseBytes), orDash(r.Articles), orDash(r.SelectedLinks), orDash(r.Failures),
					orDash(r.UsedShell), orDash(r.ReadToolResults), date, strings.Join(strings.Fields(r.Notes), " "),
				}, "\t")))
			}
			return table.Flush()
		},
	}
	jsonFlag(cmd, &asJSON)
	return cmd
}

func orDash[T any](value *T) string {
	if value == nil {
		return "-"
	}
	return fmt.Sprint(*value)
}
