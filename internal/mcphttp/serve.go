// Package mcphttp serves MCP over Streamable HTTP, with a server of its own for each client.
package mcphttp

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/pilothouse-dev/pilothouse/internal/mcpask"
)

// Path is where the server answers.
const Path = "/mcp"

// NewClient makes the server that holds one client's state, and the function that lets go of that state.
type NewClient func() (server *mcp.Server, release func())

// Listen opens the address. Only loopback may be opened with no token.
func Listen(address, token string) (net.Listener, error) {
	resolved, err := net.ResolveTCPAddr("tcp", address)
	if err != nil {
		return nil, err
	}
	if !resolved.IP.IsLoopback() && token == "" {
		return nil, fmt.Errorf("other machines could reach %s: set PILOTHOUSE_MCP_TOKEN, or serve on 127.0.0.1", address)
	}
	return net.ListenTCP("tcp", resolved)
}

// Serve answers on the listener until ctx ends, and then releases every client.
func Serve(ctx context.Context, listener net.Listener, token string, newClient NewClient) error {
	h := newHandler(newClient)
	defer h.clients.close()
	mux := http.NewServeMux()
	mux.Handle(Path, h)
	mux.Handle(Path+"/{$}", h)
	mux.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "Pilothouse serves MCP as Streamable HTTP at "+Path, http.StatusNotFound)
	})
	server := &http.Server{
		Handler:           gate{token: token, loopback: listener.Addr().(*net.TCPAddr).IP.IsLoopback(), next: mux},
		ReadHeaderTimeout: 30 * time.Second,
	}
	defer context.AfterFunc(ctx, func() { server.Close() })()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

type handler struct {
	clients             *clients
	stateful, stateless http.Handler
}

type serverKey struct{}

func newHandler(newClient NewClient) *handler {
	server := func(r *http.Request) *mcp.Server { return r.Context().Value(serverKey{}).(*mcp.Server) }
	// The gate checks the Host header, and clients closes idle sessions.
	return &handler{
		clients:  &clients{create: newClient},
		stateful: mcp.NewStreamableHTTPHandler(server, &mcp.StreamableHTTPOptions{DisableLocalhostProtection: true}),
		stateless: mcp.NewStreamableHTTPHandler(server, &mcp.StreamableHTTPOptions{
			DisableLocalhostProtection: true, Stateless: true, PropagateRequestCancellation: true,
		}),
	}
}

func (h *handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	who, transport := identity{session: r.Header.Get("Mcp-Session-Id"), name: r.URL.Query().Get("client")}, h.stateful
	// With no session, two copies of one program look alike and would fight over a tab. So a client that has no name
	// and asks which revisions there are is offered those with sessions.
	negotiates := who.name == "" && r.Header.Get("Mcp-Method") == "server/discover"
	if r.Header.Get("Mcp-Protocol-Version") >= mcpask.FirstStateless && who.session == "" && !negotiates {
		if transport = h.stateless; who.name == "" {
			who.name = programName(r)
		}
	}
	c, err := h.clients.enter(who)
	if errors.Is(err, errNoSession) {
		http.Error(w, err.Error(), http.StatusNotFound)
		return
	} else if err != nil {
		http.Error(w, err.Error(), http.StatusServiceUnavailable)
		return
	}
	defer h.clients.leave(c)
	transport.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), serverKey{}, c.server)))
}

// programName returns what a request says of the program that sent it, and leaves the body to be read again.
func programName(r *http.Request) string {
	var seen bytes.Buffer
	var message struct {
		Params struct {
			Meta struct {
				Client mcp.Implementation `json:"io.modelcontextprotocol/clientInfo"`
			} `json:"_meta"`
		}
	}
	// The transport reports a body that is malformed or too long.
	_ = json.NewDecoder(io.TeeReader(io.LimitReader(r.Body, mcp.DefaultMaxRequestBodyBytes), &seen)).Decode(&message)
	r.Body = io.NopCloser(io.MultiReader(&seen, r.Body))
	machine, _, _ := net.SplitHostPort(r.RemoteAddr)
	return fmt.Sprintf("%.200s at %s", message.Params.Meta.Client.Name, machine)
}
