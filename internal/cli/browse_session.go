package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync/atomic"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/pilothouse-dev/pilothouse/internal/app"
	"github.com/pilothouse-dev/pilothouse/internal/ask"
	"github.com/pilothouse-dev/pilothouse/internal/config"
	"github.com/pilothouse-dev/pilothouse/internal/shell"
	"github.com/pilothouse-dev/pilothouse/internal/shell/shortcut"
	"github.com/pilothouse-dev/pilothouse/internal/terminal"
	"github.com/pilothouse-dev/pilothouse/internal/tool"
	"github.com/pilothouse-dev/pilothouse/internal/version"
)

// holdCommand is the background process.
func holdCommand(o *browseOptions) *cobra.Command {
	return &cobra.Command{
		Use: "hold", Hidden: true,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return withApp(cmd, func(a *app.App) error {
				address, terms, err := o.locate(cmd, a.Settings)
				if err != nil {
					return err
				}
				client := a.NewClient()
				tools, err := client.Tools(app.Groups...)
				if err != nil {
					return err
				}
				a.Browser.NumberAfter(address.LastRef())
				var kept atomic.Int64 // Most calls give out no ref, and need not wait for the disk.
				server := shell.Server{Tools: tools, Terms: terms, Idle: o.idle, AfterCall: func() {
					if last := a.Browser.LastRef(); kept.Swap(last) != last {
						address.KeepLastRef(last)
					}
				}}
				return errors.Join(server.Serve(cmd.Context(), address), client.Close())
			})
		},
	}
}

// workspace is the folder that a browser belongs to. Moving about inside a repository does not lose it.
func workspace(settings config.Settings) string {
	home, _ := os.UserHomeDir()
	for dir := settings.ProjectDir; settings.ProjectFile == "" && dir != home && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil {
			return dir
		}
	}
	return settings.ProjectDir
}

// locate returns the session's address, and the terms on which this command would have started it.
func (o *browseOptions) locate(cmd *cobra.Command, settings config.Settings) (shell.Address, map[string]string, error) {
	terms := config.Given(cmd.Flags())
	delete(terms, "PILOTHOUSE_HOME") // It is part of the address.
	projectFile, _ := os.ReadFile(settings.ProjectFile)
	terms["the project's file"], terms["the release of Pilothouse"] = fmt.Sprintf("%x", projectFile), version.String()
	address, err := shell.AddressOf(settings.Home, workspace(settings), o.session)
	return address, terms, err
}

// call runs a tool in the background process. needsNoPage says that it may be the first in a session.
func (o *browseOptions) call(cmd *cobra.Command, name string, arguments map[string]any, needsNoPage bool) (tool.Reply, error) {
	if o.idle <= 0 {
		return tool.Reply{}, usageError{errors.New("--idle must be more than 0")}
	}
	settings, err := config.Load(cmd.Flags())
	if err != nil {
		return tool.Reply{}, err
	}
	address, terms, err := o.locate(cmd, settings)
	if err != nil {
		return tool.Reply{}, err
	}
	request := shell.Request{Tool: name, Terms: terms, Last: name == "browser_close"}
	// A ticket stands for the settings and the session that a command without flags gets.
	flagged := false
	cmd.InheritedFlags().VisitAll(func(flag *pflag.Flag) { flagged = flagged || flag.Changed })
	if !flagged {
		request.Ticket = shortcut.Ticket()
	}
	if request.Arguments, err = json.Marshal(arguments); err != nil {
		return tool.Reply{}, err
	}
	ctx := ask.AtTerminal(cmd.Context())
	if terminal.Is(os.Stderr) {
		ctx = ask.WithProgress(ctx, func(message string) { fmt.Fprintln(os.Stderr, terminal.StyleFor(os.Stderr).Faint(message)) })
	}
	reply, err := address.Call(ctx, request)
	switch {
	case !errors.Is(err, shell.ErrNotRunning):
		return reply, err
	case request.Last:
		return tool.Reply{Text: "No browser is open."}, nil
	case !needsNoPage && name != "browser_navigate" && name != "browser_tabs" && settings.Attach == "":
		return reply, shell.Failure("REFUSED (no browser): none is open for " + workspace(settings) +
			"; an unused one closes by itself. Start with `pilothouse browse navigate URL`.")
	}
	if err := o.startHolder(cmd, address); err != nil {
		return reply, err
	}
	return address.Call(ctx, request)
}

func (o *browseOptions) startHolder(cmd *cobra.Command, address shell.Address) error {
	program, err := os.Executable()
	if err != nil {
		return err
	}
	holder := exec.Command(program, "browse", "hold", "--session="+o.session, "--idle="+o.idle.String())
	holder.Env = os.Environ()
	for variable, value := range config.Given(cmd.Flags()) {
		holder.Env = append(holder.Env, variable+"="+value)
	}
	return address.Start(cmd.Context(), holder)
}
