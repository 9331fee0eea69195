package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/pilothouse-dev/pilothouse/internal/app"
	"github.com/pilothouse-dev/pilothouse/internal/config"
	"github.com/pilothouse-dev/pilothouse/internal/install"
)

const foundClients = "those found on this machine"

var errNoClient = errors.New("found no AI client on this machine; name one with --target, or get an entry to paste with `pilothouse install --print-config claude`")

func installCommand() *cobra.Command {
	var flags clientFlags
	var printFor string
	cmd := &cobra.Command{
		Use:   "install [flags] [-- serve flags]",
		Short: "Add Pilothouse to AI clients",
		Long: "Add Pilothouse to AI clients: an MCP entry, short instructions and a skill.\n" +
			"Everything else in their files stays as it is, and running it again is safe.",
		Example: `  pilothouse install
  pilothouse install --target=claude,codex --location=local
  pilothouse install --target=cursor -- --allowed-hosts=localhost:3000
  pilothouse install --print-config vscode`,
		Args: onlyServeFlags,
		RunE: func(cmd *cobra.Command, args []string) error {
			m, err := thisMachine()
			if err != nil {
				return err
			}
			launch, err := flags.launch(cmd, m, args)
			if err != nil {
				return err
			}
			if cmd.Flags().Changed("print-config") {
				return flags.printConfig(cmd, m, printFor, launch)
			}
			results, err := flags.install(cmd, m, launch)
			if err != nil {
				return err
			}
			return flags.report(cmd, m, results, nil)
		},
	}
	flags.addTarget(cmd, foundClients)
	flags.addLocation(cmd, "global", "local")
	flags.addVia(cmd)
	flags.addDryRun(cmd)
	jsonFlag(cmd, &flags.asJSON)
	cmd.Flags().StringVar(&printFor, "print-config", "", "print the entry for one `client`, and change nothing")
	_ = cmd.RegisterFlagCompletionFunc("print-config", cobra.FixedCompletions(install.Names(), cobra.ShellCompDirectiveNoFileComp))
	return cmd
}

func onlyServeFlags(cmd *cobra.Command, args []string) error {
	if len(args) > 0 && cmd.ArgsLenAtDash() != 0 {
		return fmt.Errorf("%q is not expected here; clients are named with --target", args[0])
	}
	return nil
}

// launch returns how clients will start the server. It checks the server's flags now, where a mistake can be seen.
func (f *clientFlags) launch(cmd *cobra.Command, m install.Machine, serveArgs []string) (install.Launch, error) {
	launch, err := m.Launch(f.via)
	if err != nil || len(serveArgs) == 0 {
		return launch, err
	}
	serve, _, err := cmd.Root().Find([]string{"serve"})
	if err != nil {
		return launch, err
	}
	flags := serve.Flags()
	if err := flags.Parse(serveArgs); err != nil {
		return launch, usageError{fmt.Errorf("after --: %w", err)}
	}
	if flags.NArg() > 0 || slices.ContainsFunc([]string{"http", "host", "port"}, flags.Changed) {
		return launch, usageError{errors.New("only flags of serve may follow --, and not those for HTTP: clients start the server on stdio")}
	}
	groups, _ := flags.GetStringSlice("tools")
	if len(groups) == 0 || slices.ContainsFunc(groups, func(group string) bool { return !slices.Contains(app.Groups, group) }) {
		return launch, usageError{fmt.Errorf("--tools picks among %s", strings.Join(app.Groups, ", "))}
	}
	// A client starts the server in a folder of its own choice. Only a file that a team shares keeps relative paths.
	isShared := f.location == string(install.Local) && f.via != "path"
	flags.Visit(func(flag *pflag.Flag) {
		value := flag.Value.String()
		if list, ok := flag.Value.(pflag.SliceValue); ok {
			value = strings.Join(list.GetSlice(), ",")
		} else if !isShared {
			value = config.Anchored(flag.Name, value)
		}
		launch.Flags = append(launch.Flags, "--"+flag.Name+"="+value)
	})
	_, err = config.Load(flags)
	return launch, err
}

func (f *clientFlags) install(cmd *cobra.Command, m install.Machine, launch install.Launch) ([]install.Result, error) {
	clients, err := f.clients(cmd, m.Found)
	if err != nil {
		return nil, err
	} else if len(clients) == 0 {
		return nil, errNoClient
	}
	results, err := m.Install(install.Request{Clients: clients, Location: install.Location(f.location), Launch: launch, DryRun: f.dryRun})
	if err == nil && !failed(results) && !slices.ContainsFunc(results, func(r install.Result) bool { return len(r.Files) > 0 }) {
		err = fmt.Errorf("%s; use --location=global", results[0].Notes[0])
	}
	return results, err
}

func (f *clientFlags) printConfig(cmd *cobra.Command, m install.Machine, name string, launch install.Launch) error {
	clients, err := install.Select(name)
	if err != nil || len(clients) != 1 {
		return usageError{fmt.Errorf("--print-config takes one of %s", strings.Join(install.Names(), ", "))}
	}
	text, path, err := m.Snippet(clients[0], install.Location(f.location), launch)
	if err != nil {
		return err
	}
	fmt.Fprintln(cmd.ErrOrStderr(), "Merge this into", path)
	_, err = fmt.Fprint(cmd.OutOrStdout(), text)
	return err
}
