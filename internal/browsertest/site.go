package browsertest

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

// prelude gives each page hit(x), which records an effect on the server before it returns, and onSignal(f).
const prelude = `<!doctype html><meta charset=utf-8><title>Fixture</title><link rel=icon href="data:,"><script>
const hit = x => { const r = new XMLHttpRequest(); r.open('GET', '/_hit?' + encodeURIComponent(x), false); r.send() };
const onSignal = f => { new EventSource('/_signal').onmessage = () => { try { f() } finally { fetch('/_done') } } };
</script><body>`

// Site is a loopback site that records what really happened. Besides its pages it answers
// /slow?ms=…&status=…&text=…
type Site struct {
	*http.ServeMux
	// URL is its origin. CrossURL is the same server as another site, whose frames run in another process.
	URL, CrossURL string

	mu           sync.Mutex
	hits         []string
	signal, done chan struct{}
}

// NewSite serves pages by path. In a page, {{cross}} stands for CrossURL.
func NewSite(t testing.TB, pages map[string]string) *Site {
	site := &Site{ServeMux: http.NewServeMux(), signal: make(chan struct{}), done: make(chan struct{}, 1)}
	server := httptest.NewServer(site)
	t.Cleanup(func() { server.CloseClientConnections(); go server.Close() })
	site.URL, site.CrossURL = server.URL, strings.Replace(server.URL, "127.0.0.1", "localhost", 1)
	site.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		if body, ok := pages[r.URL.Path]; ok {
			_, _ = io.WriteString(w, prelude+strings.ReplaceAll(body, "{{cross}}", site.CrossURL))
		} else {
			http.NotFound(w, r)
		}
	})
	site.HandleFunc("/slow", slow)
	site.HandleFunc("/_hit", site.record)
	site.HandleFunc("/_done", func(http.ResponseWriter, *http.Request) { site.done <- struct{}{} })
	site.HandleFunc("/_signal", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		select {
		case <-site.signal:
			fmt.Fprint(w, "data: go\n\n")
		case <-r.Context().Done():
		}
	})
	return site
}

func slow(w http.ResponseWriter, r *http.Request) {
	ms, _ := strconv.Atoi(r.FormValue("ms"))
	select {
	case <-time.After(time.Duration(ms) * time.Millisecond):
	case <-r.Context().Done():
	}
	if status, err := strconv.Atoi(r.FormValue("status")); err == nil {
		w.WriteHeader(status)
	}
	_, _ = io.WriteString(w, r.FormValue("text"))
}

func (s *Site) record(_ http.ResponseWriter, r *http.Request) {
	effect, _ := url.PathUnescape(r.URL.RawQuery)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.hits = append(s.hits, effect)
}

// Signal changes the page behind the agent's back, and returns once its onSignal has run.
func (s *Site) Signal() {
	select {
	case s.signal <- struct{}{}:
		<-s.done
	case <-time.After(time.Minute):
		panic("no page listens for the signal")
	}
}

// Saw checks the effects so far.
func (s *Site) Saw(t testing.TB, want ...string) {
	t.Helper()
	s.mu.Lock()
	defer s.mu.Unlock()
	if !slices.Equal(s.hits, want) {
		t.Fatalf("the site saw %q, want %q", s.hits, want)
	}
}
