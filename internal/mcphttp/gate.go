package mcphttp

import (
	"crypto/subtle"
	"net/http"
	"strings"

	"github.com/pilothouse-dev/pilothouse/internal/guard/hosts"
)

// gate keeps out web pages, which can send requests to loopback, and callers that lack the token.
type gate struct {
	token    string
	loopback bool
	next     http.Handler
}

func (g gate) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch origin := r.Header.Get("Origin"); {
	case g.loopback && !hosts.IsLoopback("http://"+r.Host):
		http.Error(w, "the Host header must be localhost or a loopback address", http.StatusForbidden)
	case origin != "" && !hosts.IsLoopback(origin):
		http.Error(w, "web pages may not call this server", http.StatusForbidden)
	case g.token != "" && !g.hasToken(r):
		w.Header().Set("WWW-Authenticate", "Bearer")
		http.Error(w, "send the header Authorization: Bearer, with the value of PILOTHOUSE_MCP_TOKEN", http.StatusUnauthorized)
	default:
		g.next.ServeHTTP(w, r)
	}
}

func (g gate) hasToken(r *http.Request) bool {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	return strings.EqualFold(scheme, "Bearer") && subtle.ConstantTimeCompare([]byte(strings.TrimSpace(token)), []byte(g.token)) == 1
}
