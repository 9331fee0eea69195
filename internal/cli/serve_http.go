package cli

import (
	"errors"
	"fmt"
	"net"
	"strconv"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"github.com/pilothouse-dev/pilothouse/internal/app"
	"github.com/pilothouse-dev/pilothouse/internal/mcphttp"
	"github.com/pilothouse-dev/pilothouse/internal/mcpserver"
)

func serveHTTP(cmd *cobra.Command, a *app.App, options *serveOptions) error {
	listener, err := mcphttp.Listen(net.JoinHostPort(options.host, strconv.Itoa(int(options.port))), a.Settings.MCPToken)
	if refused, ok := errors.AsType[*net.OpError](err); ok && refused.Op == "listen" {
		return fmt.Errorf("%w; --host and --port choose another", err)
	} else if err != nil {
		return err
	}
	cmd.PrintErrf("Serving MCP at http://%s%s\n", listener.Addr(), mcphttp.Path)
	return mcphttp.Serve(cmd.Context(), listener, a.Settings.MCPToken, func() (*mcp.Server, func()) {
		client := a.NewClient()
		tools, _ := client.Tools(options.groups...)                // serve has checked the groups
		return mcpserver.New(tools), func() { _ = client.Close() } // a profile that stays is swept at a later start
	})
}
