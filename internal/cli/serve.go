package cli

import (
	"context"
	"errors"
	"log"
	"os"
	"os/signal"
	"syscall"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/pilothouse-dev/pilothouse/internal/app"
	"github.com/pilothouse-dev/pilothouse/internal/config"
	"github.com/pilothouse-dev/pilothouse/internal/mcphttp"
	"github.com/pilothouse-dev/pilothouse/internal/mcpserver"
	"github.com/pilothouse-dev/pilothouse/internal/terminal"
)

type serveOptions struct {
	stdio, http bool
	host        string
	port        uint16
	groups      []string
}

func serveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "serve",
		Short:   "Serve the tools to an agent over MCP",
		Example: "  pilothouse serve\n  pilothouse serve --tools browser\n  pilothouse serve --http --port 8931",
	}
	options := addServeFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error { return serve(cmd, options) }
	return cmd
}

// serveWhenPiped makes the bare program serve when a client has started it, and show its help to a person.
func serveWhenPiped(root *cobra.Command) {
	options := addServeFlags(root)
	root.RunE = func(cmd *cobra.Command, _ []string) error {
		if !options.stdio && !options.http && terminal.Is(os.Stdin) {
			return cmd.Help()
		}
		return serve(cmd, options)
	}
	root.Flags().VisitAll(func(flag *pflag.Flag) { flag.Hidden = true })
}

func addServeFlags(cmd *cobra.Command) *serveOptions {
	var options serveOptions
	cmd.Flags().BoolVar(&options.stdio, "mcp", false, "serve on standard input and output, which is the default")
	cmd.Flags().BoolVar(&options.http, "http", false, "serve Streamable HTTP at "+mcphttp.Path+", with one browser for all clients")
	cmd.Flags().StringVar(&options.host, "host", "127.0.0.1", "the address for --http; any but loopback needs PILOTHOUSE_MCP_TOKEN")
	cmd.Flags().Uint16Var(&options.port, "port", 8931, "the port for --http")
	eitherFlag(cmd, "mcp", "http")
	cmd.Flags().StringSliceVar(&options.groups, "tools", app.Groups, "the groups of tools to offer")
	config.AddFlags(cmd.Flags())
	return &options
}

func serve(cmd *cobra.Command, options *serveOptions) error {
	if !options.http && (cmd.Flags().Changed("port") || cmd.Flags().Changed("host")) {
		return usageError{errors.New("--port and --host go with --http")}
	}
	if len(options.groups) == 0 {
		return usageError{errors.New("--tools names no group")}
	}
	return withApp(cmd, func(a *app.App) error {
		client := a.NewClient()
		tools, err := client.Tools(options.groups...)
		if err != nil {
			return usageError{err}
		}
		if options.http {
			return errors.Join(client.Close(), serveHTTP(cmd, a, options))
		}
		if terminal.Is(os.Stdin) {
			cmd.PrintErrln("Waiting for MCP on standard input. AI clients start this themselves, after `pilothouse setup`. Press Ctrl-C to stop.")
		}
		// A client that has stopped reading must fail a write, not end the process before it has tidied up.
		signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
		// The server itself would wait for its calls to finish.
		defer context.AfterFunc(cmd.Context(), func() { _ = client.Close() })()
		return errors.Join(mcpserver.New(tools).Run(cmd.Context(), &mcp.StdioTransport{}), client.Close())
	})
}

// withApp runs a command's work with the app that its settings describe, and closes that afterwards.
func withApp(cmd *cobra.Command, work func(*app.App) error) error {
	settings, err := config.Load(cmd.Flags())
	if err != nil {
		return err
	}
	a, err := app.New(settings)
	if err != nil {
		return err
	}
	log.SetOutput(a.Acts.Masker.Writer(os.Stderr)) // slog writes through it too.
	return a.Acts.Masker.Error(errors.Join(work(a), a.Close()))
}
