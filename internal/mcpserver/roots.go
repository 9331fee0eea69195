package mcpserver

import (
	"context"
	"net/url"
	"path/filepath"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/pilothouse-dev/pilothouse/internal/mcpask"
	"github.com/pilothouse-dev/pilothouse/internal/tool"
)

const (
	rootsKey = "roots"
	// rootsLimit is how long a client that offers roots and then does not answer can hold a call up.
	rootsLimit = 2 * time.Second
)

// withRoots asks the client for its roots first. They are asked for each time, since they may change.
//
//nolint:staticcheck // Roots are deprecated from 2026-07-28 on, but clients still offer them.
func withRoots(next mcp.ToolHandler) mcp.ToolHandler {
	return func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		listed, answered := request.Params.InputResponses[rootsKey].(*mcp.ListRootsResult)
		switch capabilities := request.ClientCapabilities(); {
		case answered || capabilities == nil || capabilities.RootsV2 == nil || request.Params.RequestState != "":
		case request.ProtocolVersion() >= mcpask.FirstStateless:
			return &mcp.CallToolResult{InputRequests: mcp.InputRequestMap{rootsKey: &mcp.ListRootsParams{}}}, nil
		default:
			limited, cancel := context.WithTimeout(ctx, rootsLimit)
			defer cancel()
			listed, _ = request.Session.ListRoots(limited, nil) // The working folder remains.
		}
		var folders []string
		for i := 0; listed != nil && i < len(listed.Roots); i++ {
			if root := listed.Roots[i]; root != nil {
				folders = append(folders, folderOf(root.URI))
			}
		}
		return next(tool.WithRoots(ctx, folders), request)
	}
}

// folderOf returns the path of a file URI on this machine, or "".
func folderOf(uri string) string {
	u, err := url.Parse(uri)
	if err != nil || u.Scheme != "file" || (u.Host != "" && u.Host != "localhost") || u.Path == "" {
		return ""
	}
	if filepath.VolumeName(u.Path[1:]) != "" {
		return filepath.FromSlash(u.Path[1:])
	}
	return filepath.FromSlash(u.Path)
}
