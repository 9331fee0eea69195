package cli

import (
	"fmt"
	"net"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/pilothouse-dev/pilothouse/internal/config"
	"github.com/pilothouse-dev/pilothouse/internal/feedback/bridge"
	"github.com/pilothouse-dev/pilothouse/internal/feedback/notes"
	"github.com/pilothouse-dev/pilothouse/internal/store"
)

func bridgeCommand() *cobra.Command {
	var port uint16
	var origins []string
	cmd := &cobra.Command{
		Use:   "bridge",
		Short: "Take notes from toolbars that apps mount themselves",
		Long: "Serve the feedback toolbar on this machine's loopback address, and store its notes where every " +
			"\"pilothouse serve\" sees them. Only pages on localhost may connect, unless you list others.",
		Example: `  pilothouse bridge
  pilothouse bridge --port 5300 --allow-origin https://shop.test`,
		RunE: func(cmd *cobra.Command, _ []string) error {
			settings, err := config.Load(cmd.Flags())
			if err != nil {
				return err
			}
			db := store.New(settings.Home)
			defer db.Close()
			book := notes.NewBook(db)
			server, err := bridge.New(book, origins)
			if err != nil {
				return usageError{fmt.Errorf("--allow-origin: %w", err)}
			}
			if err := book.Ready(cmd.Context()); err != nil {
				return err
			}
			listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(int(port))))
			if err != nil {
				return fmt.Errorf("%w; if a bridge is already running, use that one, or else choose another --port", err)
			}
			fmt.Fprintf(cmd.OutOrStdout(), "The bridge is on http://%s. Add this to your app's page in development:\n\n"+
				"  <script src=\"http://%[1]s/toolbar.js\" data-mcp></script>\n\nPress Ctrl-C to stop.\n", listener.Addr())
			return server.Serve(cmd.Context(), listener)
		},
	}
	cmd.Flags().Uint16Var(&port, "port", bridge.DefaultPort, "the port on 127.0.0.1")
	cmd.Flags().StringSliceVar(&origins, "allow-origin", nil, "an origin other than localhost whose pages may send notes")
	config.AddFlags(cmd.Flags(), "HOME")
	return cmd
}
