package network_test

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"context"

	"github.com/pilothouse-dev/pilothouse/internal/browsertest"
	"github.com/pilothouse-dev/pilothouse/internal/config"
)

type connKey struct{}

// dropping is a site that acts on each write, and on the first read of /shaky, and then closes the connection.
func dropping(writes, reads *atomic.Int32) *httptest.Server {
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		if r.Method == http.MethodPost && writes.Add(1) > 0 || r.URL.Path == "/shaky" && reads.Add(1) == 1 {
			r.Context().Value(connKey{}).(net.Conn).Close()
			return
		}
		fmt.Fprint(w, `<!doctype html><link rel=icon href="data:,"><h1>Notes</h1><form method=post><button>Save</button></form>
			<button onclick="fetch('/', {method: 'POST', body: 'x'}).catch(() => {})">Store</button>`)
	}))
	server.Config.ConnContext = func(ctx context.Context, conn net.Conn) context.Context {
		return context.WithValue(ctx, connKey{}, conn)
	}
	return server
}

func TestAWriteWhoseConnectionDropsIsNotSentAgain(t *testing.T) {
	for _, way := range []string{"plain", "the user's proxy", "TLS 1.2", "TLS 1.3", "TLS and HTTP/2"} {
		t.Run(way, func(t *testing.T) {
			t.Parallel()
			var writes, reads atomic.Int32
			server, site := dropping(&writes, &reads), "http://example.com"
			var authorities []*x509.Certificate
			if strings.HasPrefix(way, "TLS") {
				browsertest.NeedsFullBrowser(t)
				server.EnableHTTP2, server.TLS = way == "TLS and HTTP/2", &tls.Config{MaxVersion: map[string]uint16{"TLS 1.2": tls.VersionTLS12}[way]}
				server.StartTLS()
				site, authorities = "https://example.com", []*x509.Certificate{server.Certificate()}
			} else {
				server.Start()
			}
			t.Cleanup(server.Close)
			var upstream []*url.URL
			if way == "the user's proxy" {
				upstream = append(upstream, &url.URL{Scheme: "http", Host: "10.9.9.9:3128"})
			}
			w := newWorld(t, server.URL, func(s *config.Settings) { s.Authorities = authorities }, upstream...)

			for sent, button := range []string{"Store", "Save"} {
				w.Open(site + "/")
				w.Try("click", args{"ref": w.Ref(button)})
				w.Sees("POST .*(closed the connection|EOF)")
				if got := int(writes.Load()); got != sent+1 {
					t.Fatalf("after %s the site has had %d writes, want %d", button, got, sent+1)
				}
			}
			w.Open(site + "/")
			w.Open(site + "/shaky")
			w.Sees("Notes")
		})
	}
}
