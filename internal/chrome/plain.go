package chrome

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
)

// ShowPlain shows a URL in an ordinary window on a lasting profile, and returns once the browser has exited.
// No debugger is attached, since some sites refuse a sign-in then. When ctx ends, the browser is asked to exit.
func ShowPlain(ctx context.Context, options Options, url string) error {
	if options.AfterExit != nil {
		defer options.AfterExit()
	}
	if err := options.writePreferences(options.Profile); err != nil {
		return err
	}
	args := []string{
		"--user-data-dir=" + options.Profile, "--no-first-run", "--no-default-browser-check", "--disable-search-engine-choice-screen",
		"--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-background-mode",
		"--disable-features=AutofillServerCommunication,OptimizationHints,Translate," + timeService,
		// The cookies must be sealed as the agent's browser will look for them.
		"--password-store=basic", "--use-mock-keychain",
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	cmd := exec.CommandContext(ctx, options.Path, slices.Concat(args, quietFlags(), options.Flags, []string{url})...)
	var output tail
	cmd.Env, cmd.Stdout, cmd.Stderr = environment(options.Profile), &output, &output
	cmd.Cancel, cmd.WaitDelay = func() error { return askToExit(cmd) }, savingLimit
	standApart(cmd)
	if err := cmd.Run(); err != nil && ctx.Err() == nil && (cmd.ProcessState == nil || !cmd.ProcessState.Success()) {
		return fmt.Errorf("the browser %s failed: %w\n%s", options.Path, err, strings.TrimSpace(string(output)))
	}
	return nil
}
