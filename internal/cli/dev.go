package cli

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pilothouse-dev/pilothouse/internal/cdp"
	"github.com/pilothouse-dev/pilothouse/internal/chrome"
	"github.com/pilothouse-dev/pilothouse/internal/config"
	"github.com/pilothouse-dev/pilothouse/internal/feedback/dev"
	"github.com/pilothouse-dev/pilothouse/internal/feedback/notes"
	"github.com/pilothouse-dev/pilothouse/internal/guard/network"
	"github.com/pilothouse-dev/pilothouse/internal/profile"
	"github.com/pilothouse-dev/pilothouse/internal/store"
	"github.com/pilothouse-dev/pilothouse/internal/tool/browsing"
)

func devCommand() *cobra.Command {
	var options dev.Options
	cmd := &cobra.Command{
		Use:   "dev URL",
		Short: "Open your app with the feedback toolbar in it",
		Long: "Open a window on a running app, with the feedback toolbar in it. The app is not changed and no port is opened.\n" +
			"Your coding agent reads the notes through the feedback tools, and may visit this one origin while the window is open.",
		Example: "  pilothouse dev localhost:5173\n  pilothouse dev 3000 --stability --profile shop",
		RunE: func(cmd *cobra.Command, args []string) error {
			typed := args[0]
			if port := strings.TrimPrefix(typed, ":"); port != "" && strings.Trim(port, "0123456789") == "" {
				typed = "localhost:" + port
			}
			if options.URL, _ = browsing.CompleteURL(typed); notes.OriginOf(options.URL) == "" {
				return usageError{fmt.Errorf("%q is not an http or https address without a user name", args[0])}
			}
			return runDev(cmd, options)
		},
	}
	cmd.Flags().BoolVar(&options.Stability, "stability", false, "capture script errors and failed requests from the start")
	config.AddFlags(cmd.Flags(), "PROFILE", "CHROME", "HOME", "CA_FILE")
	return cmd
}

func runDev(cmd *cobra.Command, options dev.Options) (err error) {
	ctx := cmd.Context()
	settings, err := config.Load(cmd.Flags())
	if err != nil {
		return err
	}
	// A PILOTHOUSE_HEADLESS that is meant for the agent's browser hides this one only where no window can be shown.
	launch := chrome.Options{Headless: !config.CanShowWindow()}
	if launch.Headless && os.Getenv("PILOTHOUSE_HEADLESS") == "" {
		return errors.New(`there is no screen here to show a window on; run "pilothouse bridge" and use the toolbar in your own browser`)
	}
	db := store.New(settings.Home)
	defer db.Close()
	book := notes.NewBook(db)
	if err := book.Ready(ctx); err != nil {
		return err
	}
	network.Trust(&launch, settings.Authorities)
	if launch.Path, err = chrome.Find(settings.Chrome, settings.Home, launch.Headless); err != nil {
		return err
	}
	if settings.Profile != "" {
		if err := profile.Use(ctx, settings, &launch); err != nil {
			return err
		}
	}
	process, err := chrome.Start(ctx, launch)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, process.Close()) }()
	options.Pictures = settings.AllowScreenshots
	options.Opened = func(_ cdp.Session, landed string) {
		if origin := notes.OriginOf(options.URL); landed != origin {
			cmd.PrintErrf("The app has led on to %s. The toolbar shows only on %s: if that is no sign-in, start again with the new address.\n", landed, origin)
		}
		fmt.Fprintf(cmd.OutOrStdout(), "%s is open with the toolbar in it. Press Alt+A there to add a note,\n"+
			"then ask your agent to \"fix my Pilothouse feedback\". Close the window or press Ctrl-C to stop.\n", notes.OriginOf(options.URL))
	}
	return dev.Run(ctx, process.Conn, book, options)
}
