package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/pilothouse-dev/pilothouse/internal/chrome"
	"github.com/pilothouse-dev/pilothouse/internal/config"
	"github.com/pilothouse-dev/pilothouse/internal/guard/hosts"
	"github.com/pilothouse-dev/pilothouse/internal/guard/network"
	"github.com/pilothouse-dev/pilothouse/internal/profile"
	"github.com/pilothouse-dev/pilothouse/internal/tool/browsing"
)

func loginCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "login URL",
		Short: "Sign in to a site by hand, in a profile that agents can then use",
		Long: "Opens an ordinary window, with no debugger attached, on a profile that keeps its sign-ins.\n" +
			"The profile is called \"default\" unless you name another.",
		Example: "  pilothouse login https://github.com/login\n  pilothouse login mail.example.com --profile work",
		RunE:    func(cmd *cobra.Command, args []string) error { return login(cmd, args[0]) },
	}
	config.AddFlags(cmd.Flags(), "PROFILE", "CHROME", "HOME", "CA_FILE")
	return cmd
}

func login(cmd *cobra.Command, typed string) error {
	url, _ := browsing.CompleteURL(typed)
	if _, err := hosts.FromURL(url); err != nil {
		return usageError{fmt.Errorf("%q is not an http or https address", typed)}
	}
	settings, err := config.Load(cmd.Flags())
	if err != nil {
		return err
	}
	if !config.CanShowWindow() {
		return errors.New("there is no screen here to show a window on; sign in by PILOTHOUSE_SECRETS instead")
	}
	settings.Profile = cmp.Or(settings.Profile, "default")
	var launch chrome.Options
	network.Trust(&launch, settings.Authorities)
	if err := profile.Use(cmd.Context(), settings, &launch); err != nil {
		return err
	}
	if launch.Caveat != "" {
		cmd.PrintErrln(launch.Caveat)
	}
	cmd.PrintErrln("Sign in, then quit that browser or press Enter here.")
	ctx, finish := context.WithCancel(cmd.Context())
	defer finish()
	go func() {
		if _, err := bufio.NewReader(cmd.InOrStdin()).ReadString('\n'); err == nil {
			finish()
		}
	}()
	if err := chrome.ShowPlain(ctx, launch, url); err != nil {
		return err
	}
	fmt.Fprintf(cmd.OutOrStdout(), "The profile is saved. Agents use it with --profile %s, or PILOTHOUSE_PROFILE=%[1]s.\n", settings.Profile)
	return nil
}
