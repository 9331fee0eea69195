package chrome

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/chromedp/chromedp/remote"

	"github.com/pilothouse-dev/pilothouse/internal/cdp"
)

// attachLimit leaves time to answer Chrome's own question of whether to allow the connection.
const attachLimit = 45 * time.Second

// Attach connects to a Chrome that the user started, at a ws:// address or at the http:// one of its debugging port.
// Closing the Process leaves that browser running.
func Attach(ctx context.Context, address string) (*Process, error) {
	ctx, cancel := context.WithTimeout(ctx, attachLimit)
	defer cancel()
	socket, err := debuggerSocket(ctx, address)
	var transport *remote.Conn
	if err == nil {
		transport, err = remote.DialContext(ctx, socket)
	}
	if err != nil {
		return nil, fmt.Errorf("no Chrome answers at PILOTHOUSE_ATTACH: %w. Start one with --remote-debugging-port and its own --user-data-dir, or allow debugging at chrome://inspect/#remote-debugging", err)
	}
	return &Process{Conn: cdp.Connect(transport)}, nil
}

// Attached reports whether the browser is the user's own, with tabs that are none of ours.
func (p *Process) Attached() bool { return p.cmd == nil }

func debuggerSocket(ctx context.Context, address string) (string, error) {
	if !strings.HasPrefix(address, "http") {
		return address, nil
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address+"/json/version", nil)
	if err != nil {
		return "", err
	}
	reply, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
	if err != nil {
		return "", err
	}
	defer reply.Body.Close()
	var version struct{ WebSocketDebuggerURL string }
	// A Chrome that was opened for debugging from its settings lists nothing, and takes the bare path.
	_ = json.NewDecoder(io.LimitReader(reply.Body, 1<<16)).Decode(&version)
	_, id, _ := strings.Cut(version.WebSocketDebuggerURL, "/devtools/browser")
	return "ws" + strings.TrimPrefix(address, "http") + "/devtools/browser" + id, nil
}
