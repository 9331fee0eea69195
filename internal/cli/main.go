package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/pilothouse-dev/pilothouse/internal/config"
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

// Main runs the program and returns its exit status.
func Main() int {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // As under nohup.
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), signals...)
	defer stop()
	// The first signal starts an orderly exit; a second one then ends the process at once.
	context.AfterFunc(ctx, stop)

	root := Root()
	root.Version = version.String()
	root.SetVersionTemplate("pilothouse {{.Version}}\n")
	root.SetFlagErrorFunc(flagError)
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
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
	fmt.Fprintln(os.Stderr, terminal.StyleFor(os.Stderr).Bad("pilothouse:"), terminal.Printable(err.Error()))
	_, badSetting := errors.AsType[config.FlagError](err)
	if _, misused := errors.AsType[usageError](err); misused || badSetting {
		fmt.Fprintf(os.Stderr, "Usage: %s\nRun `%s --help` for more.\n", cmd.UseLine(), cmd.CommandPath())
		return exitUsage
	}
	return exitFailure
}
