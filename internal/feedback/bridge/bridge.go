// Package bridge serves the toolbar to apps that mount it themselves, and takes their notes. What it accepts
// becomes a prompt for an agent with a shell, so it answers this machine's own pages and no others.
package bridge

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime"
	"net"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/pilothouse-dev/pilothouse/internal/feedback/notes"
	"github.com/pilothouse-dev/pilothouse/internal/feedback/toolbar"
	"github.com/pilothouse-dev/pilothouse/internal/guard/hosts"
)

// DefaultPort is where toolbars look for the bridge.
const DefaultPort = 5213

const maxStreams = 200

// Bridge is the HTTP handler.
type Bridge struct {
	book    *notes.Book
	listed  []string
	routes  *http.ServeMux
	streams chan struct{}
}

// New returns a bridge that answers pages on loopback, and on the origins listed.
func New(book *notes.Book, origins []string) (*Bridge, error) {
	b := &Bridge{book: book, routes: http.NewServeMux(), streams: make(chan struct{}, maxStreams)}
	for _, given := range origins {
		origin := notes.OriginOf(strings.TrimSpace(given))
		if origin == "" || strings.Contains(origin, "*") {
			return nil, fmt.Errorf("%q is not an origin: give a scheme and one host, as in https://app.test:3000", given)
		}
		b.listed = append(b.listed, origin)
	}
	b.routes.HandleFunc("GET /toolbar.js", serveToolbar)
	b.routes.HandleFunc("GET /health", func(w http.ResponseWriter, _ *http.Request) {
		writeJSON(w, map[string]any{"name": "pilothouse bridge", "ok": true})
	})
	b.routes.HandleFunc("GET /events", b.events)
	b.routes.HandleFunc("POST /sync", b.sync)
	return b, nil
}

// Serve answers on a listener until the context ends.
func (b *Bridge) Serve(ctx context.Context, listener net.Listener) error {
	server := &http.Server{
		Handler:           b,
		BaseContext:       func(net.Listener) context.Context { return ctx },
		ReadHeaderTimeout: 10 * time.Second,
		IdleTimeout:       time.Minute,
		MaxHeaderBytes:    64 << 10,
	}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(listener); ctx.Err() == nil {
		return err
	}
	return nil
}

func (b *Bridge) allows(origin string) bool {
	return notes.OriginOf(origin) == origin && (hosts.IsLoopback(origin) || slices.Contains(b.listed, origin))
}

func (b *Bridge) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Cache-Control", "no-store")
	if !hosts.IsLoopback(notes.OriginOf("http://" + r.Host)) {
		http.Error(w, "the bridge answers only to localhost and loopback addresses", http.StatusForbidden)
		return
	}
	if origins := r.Header.Values("Origin"); len(origins) > 0 {
		if len(origins) > 1 || !b.allows(origins[0]) {
			http.Error(w, "this origin is neither loopback nor listed with --allow-origin", http.StatusForbidden)
			return
		}
		header.Set("Access-Control-Allow-Origin", origins[0])
	}
	if r.Method == http.MethodOptions {
		header.Set("Access-Control-Allow-Headers", "Content-Type")
		header.Set("Access-Control-Allow-Private-Network", "true")
		header.Set("Access-Control-Max-Age", "600")
		w.WriteHeader(http.StatusNoContent)
		return
	}
	b.routes.ServeHTTP(w, r)
}

func serveToolbar(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "text/javascript; charset=utf-8")
	w.Header().Set("Cross-Origin-Resource-Policy", "cross-origin")
	_, _ = io.WriteString(w, toolbar.Script)
}

// speaksFor refuses a request about any origin but the sender's own.
func (b *Bridge) speaksFor(w http.ResponseWriter, r *http.Request, origin string) bool {
	sender := r.Header.Get("Origin")
	// A browser leaves Origin out when another site's page embeds an address, but says so in Sec-Fetch-Site.
	embedded := sender == "" && strings.HasSuffix(r.Header.Get("Sec-Fetch-Site"), "-site")
	if embedded || !b.allows(origin) || (sender != "" && sender != origin) {
		http.Error(w, "a page may sync only the notes of its own origin", http.StatusForbidden)
		return false
	}
	return true
}

func (b *Bridge) sync(w http.ResponseWriter, r *http.Request) {
	if kind, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); kind != "application/json" {
		http.Error(w, "send application/json", http.StatusUnsupportedMediaType)
		return
	}
	_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(20 * time.Second))
	var request notes.Request
	err := json.NewDecoder(http.MaxBytesReader(w, r.Body, notes.MaxRequestBytes)).Decode(&request)
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge || r.ContentLength > notes.MaxRequestBytes {
		http.Error(w, fmt.Sprintf("a request may hold at most %d MB", notes.MaxRequestBytes>>20), http.StatusRequestEntityTooLarge)
		return
	} else if err != nil {
		http.Error(w, "this is not a sync request: "+err.Error(), http.StatusBadRequest)
		return
	}
	if !b.speaksFor(w, r, request.Origin) {
		return
	}
	switch answer, err := b.book.Sync(r.Context(), request); {
	case errors.Is(err, notes.ErrBadRequest):
		http.Error(w, err.Error(), http.StatusBadRequest)
	case err != nil:
		http.Error(w, err.Error(), http.StatusInternalServerError)
	default:
		writeJSON(w, answer)
	}
}

// events tells a toolbar when to sync. It carries nothing else.
func (b *Bridge) events(w http.ResponseWriter, r *http.Request) {
	origin := r.URL.Query().Get("origin")
	if !b.speaksFor(w, r, origin) {
		return
	}
	select {
	case b.streams <- struct{}{}:
		defer func() { <-b.streams }()
	default:
		http.Error(w, fmt.Sprintf("%d toolbars are already connected", maxStreams), http.StatusTooManyRequests)
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	// The toolbar connects again whatever ends the stream.
	_ = b.book.Follow(r.Context(), origin, func() error {
		_, _ = io.WriteString(w, "data: changed\n\n")
		return http.NewResponseController(w).Flush()
	})
}

func writeJSON(w http.ResponseWriter, value any) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(value)
}
