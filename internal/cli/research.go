package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"

	"github.com/pilothouse-dev/pilothouse/internal/app"
	"github.com/pilothouse-dev/pilothouse/internal/ask"
	"github.com/pilothouse-dev/pilothouse/internal/config"
	"github.com/pilothouse-dev/pilothouse/internal/extract/research"
	"github.com/pilothouse-dev/pilothouse/internal/terminal"
	"github.com/pilothouse-dev/pilothouse/internal/tool/browsing"
)

type researchOptions struct {
	request      research.Request
	timeout      time.Duration
	full, asJSON bool
}

// unlimitedBytes stands in for the limit that protects an agent's context, which a shell does not need.
const unlimitedBytes = 1 << 30

func researchCommand() *cobra.Command {
	var o researchOptions
	cmd := &cobra.Command{
		Use:   "research URL [TOPIC...]",
		Short: "Read a site's articles on a topic, with claims and citations",
		Long:  "Open a page that lists articles, read those that best fit the topic, and print them as Markdown or JSON.",
		Example: `  pilothouse research https://go.dev/blog/ generics > generics.md
  pilothouse research https://go.dev/blog/ --limit 10 --full --json`,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			whole, _ := browsing.CompleteURL(args[0])
			o.request.URL, o.request.TimeoutMs = cmp.Or(whole, args[0]), int(o.timeout.Milliseconds())
			o.request.Topic = strings.TrimSpace(o.request.Topic + " " + strings.Join(args[1:], " "))
			if o.full {
				o.request.ResponseMode = research.Full
			}
			if err := o.request.Check(); err != nil {
				return usageError{err}
			}
			return withApp(cmd, func(a *app.App) error { return o.run(cmd, a) })
		},
	}
	flags, r := cmd.Flags(), &o.request
	flags.StringVar(&r.Topic, "topic", "", "what the articles should be about")
	flags.IntVar(&r.Limit, "limit", research.DefaultLimit, "how many articles to read")
	flags.BoolVar(&o.full, "full", false, "include each article's whole text")
	flags.BoolVar(&r.IncludeEvidence, "evidence", false, "quote whole paragraphs, and say in JSON where each field came from")
	r.MaxClaimsPerArticle = flags.Int("claims", research.DefaultClaims, "claims for each article")
	r.MaxCitationsPerArticle = flags.Int("citations", research.DefaultClaims, "citations for each article")
	flags.IntVar(&r.MaxSnippetChars, "snippet-chars", research.DefaultSnippetChars, "the longest claim or citation")
	flags.IntVar(&r.MaxResponseBytes, "max-bytes", 0, "the most bytes of JSON (default no limit)")
	flags.BoolVar(&r.SmokeMode, "smoke", false, "print only counts and checks as JSON, and exit with 1 unless they pass")
	flags.DurationVar(&o.timeout, "timeout", research.DefaultTimeout, "when to stop and print what is done")
	jsonFlag(cmd, &o.asJSON)
	config.AddFlags(flags)
	return cmd
}

func (o *researchOptions) run(cmd *cobra.Command, a *app.App) error {
	asJSON := o.asJSON || o.request.SmokeMode || o.request.MaxResponseBytes != 0
	o.request.MaxResponseBytes = cmp.Or(o.request.MaxResponseBytes, unlimitedBytes)
	bar := progressBar(cmd.ErrOrStderr())
	researcher := research.Researcher{OpenTab: a.ReadingTab, Progress: func(read, wanted int) {
		bar.Describe("Reading articles")
		bar.ChangeMax(wanted)
		_ = bar.Set(read) // A bar that cannot be drawn is no reason to stop.
	}}
	defer a.Browser.Hold()()
	report, err := researcher.Run(ask.AtTerminal(cmd.Context()), o.request)
	_ = bar.Clear()
	if err != nil {
		return err
	}
	status, reason := report.Status()
	if asJSON {
		reply, err := report.JSON()
		if err != nil {
			return err
		}
		fmt.Fprintf(cmd.OutOrStdout(), "%s", reply)
		if len(reply) < o.request.MaxResponseBytes {
			fmt.Fprintln(cmd.OutOrStdout())
		}
	} else if report.Metrics.Candidates > 0 {
		fmt.Fprint(cmd.OutOrStdout(), terminal.Printable(report.Markdown()))
	}
	switch {
	case status == research.Failed:
		return errors.New(reason)
	case o.request.SmokeMode && !report.Smoke().Pass:
		return errReported
	case status == research.Partial:
		fmt.Fprintln(cmd.ErrOrStderr(), "Incomplete:", reason)
	}
	return nil
}

func progressBar(w io.Writer) *progressbar.ProgressBar {
	return progressbar.NewOptions(1, progressbar.OptionSetWriter(w), progressbar.OptionSetVisibility(terminal.Is(w)),
		progressbar.OptionSetDescription("Opening the index"), progressbar.OptionSetRenderBlankState(true),
		progressbar.OptionShowCount(), progressbar.OptionSetPredictTime(false), progressbar.OptionClearOnFinish())
}
