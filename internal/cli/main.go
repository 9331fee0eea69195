package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/pilothouse-dev/pilothouse/internal/terminal"
	"github.com/pilothouse-dev/pilothouse/internal/version"
)

// The exit statuses besides 0.
const (
	exitFailure     = 1
	exitUsage       = 2
	exitInterrupted = 130
)

// errReported fails a command that has already said what is wrong.
var errReported = errors.New("the command failed")

// usageError is a mistake in the command line.
type usageError struct{ error }

// Main runs the program and returns its exit status.
func Main() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// The first signal starts an orderly exit; a second one then ends the process at once.
	context.AfterFunc(ctx, stop)

	root := Root()
	root.Version = version.String()
	root.SetVersionTemplate("pilothouse {{.Version}}\n")
	root.SetFlagErrorFunc(flagError)
	checkArguments(root)
	arrangeHelp(root)

	cmd, err := root.ExecuteContextC(ctx)
	switch {
	case err == nil:
		return 0
	case ctx.Err() != nil:
		return exitInterrupted
	case errors.Is(err, errReported):
		return exitFailure
	}
	fmt.Fprintln(os.Stderr, terminal.StyleFor(os.Stderr).Bad("pilothouse:"), err)
	if _, ok := errors.AsType[usageError](err); ok {
		fmt.Fprintf(os.Stderr, "Usage: %s\nRun `%s --help` for more.\n", cmd.UseLine(), cmd.CommandPath())
		return exitUsage
	}
	return exitFailure
}

// checkArguments makes every mistake in arguments a usageError. Left alone, cobra answers a mistyped subcommand
// with the help and a status of 0.
func checkArguments(cmd *cobra.Command) {
	check := cmd.Args
	if cmd.HasSubCommands() {
		if check == nil || !cmd.HasParent() {
			check = noUnknownCommand
		}
		if !cmd.Runnable() {
			cmd.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
		}
	}
	if check != nil {
		cmd.Args = func(cmd *cobra.Command, args []string) error {
			if err := check(cmd, args); err != nil {
				return usageError{err}
			}
			return nil
		}
	}
	for _, sub := range cmd.Commands() {
		checkArguments(sub)
	}
}

// flagError blames a mistyped command instead of the flags that it would have had.
func flagError(cmd *cobra.Command, err error) error {
	if cmd.HasSubCommands() && cmd.Flags().NArg() > 0 {
		err = noUnknownCommand(cmd, cmd.Flags().Args())
	}
	return usageError{err}
}

func noUnknownCommand(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	cmd.SuggestionsMinimumDistance = 2
	if near := cmd.SuggestionsFor(args[0]); len(near) > 0 {
		return fmt.Errorf("there is no command %q; did you mean %q?", args[0], near[0])
	}
	return fmt.Errorf("there is no command %q", args[0])
}
