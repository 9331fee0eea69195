package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pilothouse-dev/pilothouse/internal/config"
	"github.com/pilothouse-dev/pilothouse/internal/doctor"
	"github.com/pilothouse-dev/pilothouse/internal/install"
	"github.com/pilothouse-dev/pilothouse/internal/smoke"
)

func smokeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "smoke",
		Short: "Check that reading a site works, here and in each client",
		Example: `  pilothouse smoke run --real
  pilothouse smoke prompt --target=claude
  pilothouse smoke record --target=claude --status=pass --articles=3 --used-shell=false
  pilothouse smoke matrix`,
	}
	cmd.AddCommand(smokeRunCommand(), smokePromptCommand(), smokeRecordCommand(), smokeMatrixCommand())
	return cmd
}

func smokeRunCommand() *cobra.Command {
	var inBrowser, asJSON bool
	cmd := &cobra.Command{
		Use:     "run",
		Short:   "Read a built-in site, from its index to its articles, with no network",
		Example: "  pilothouse smoke run\n  pilothouse smoke run --real",
		RunE: func(cmd *cobra.Command, _ []string) error {
			run := smoke.OnMock
			if inBrowser {
				settings, err := config.Load(cmd.Flags())
				if err != nil {
					return err
				}
				run = smoke.InBrowser(settings)
			}
			outcome, err := run(cmd.Context())
			if err != nil {
				return err
			}
			if asJSON {
				err = printJSON(cmd, outcome)
			} else {
				for _, check := range outcome.Checks {
					status := map[bool]doctor.Status{true: doctor.OK, false: doctor.Failed}[check.Pass]
					printCheck(cmd.OutOrStdout(), doctor.Check{Name: check.Name, Status: status, Detail: check.Detail})
				}
			}
			if err == nil && !outcome.Pass {
				return errReported
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&inBrowser, "real", false, "use a real browser instead of the mock")
	jsonFlag(cmd, &asJSON)
	config.AddFlags(cmd.Flags(), "CHROME", "HEADLESS")
	return cmd
}

func smokePromptCommand() *cobra.Command {
	var flags clientFlags
	var address, topic string
	cmd := &cobra.Command{
		Use:     "prompt --target=CLIENT",
		Short:   "Print a prompt that has a real agent try research_site",
		Example: "  pilothouse smoke prompt --target=codex --url=https://example.com/news",
		RunE: func(cmd *cobra.Command, _ []string) error {
			client, err := flags.oneClient(cmd)
			if err != nil {
				return err
			}
			_, err = fmt.Fprint(cmd.OutOrStdout(), smoke.Prompt(client.Name, client.Title, address, topic))
			return err
		},
	}
	flags.addOneTarget(cmd)
	cmd.Flags().StringVar(&address, "url", "https://go.dev/blog/", "a page that lists articles")
	cmd.Flags().StringVar(&topic, "topic", "", "what the articles should be about")
	return cmd
}

func (f *clientFlags) addOneTarget(cmd *cobra.Command) {
	f.addTarget(cmd, "")
	cmd.Flag("target").Usage = "the `client`: " + strings.Join(install.Names(), ", ")
}

func (f *clientFlags) oneClient(cmd *cobra.Command) (install.Client, error) {
	clients, err := f.clients(cmd, func() []install.Client { return nil })
	if err != nil {
		return install.Client{}, err
	} else if len(clients) != 1 {
		return install.Client{}, usageError{fmt.Errorf("--target must be one of %s", strings.Join(install.Names(), ", "))}
	}
	return clients[0], nil
}
