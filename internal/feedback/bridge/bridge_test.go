package bridge

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/pilothouse-dev/pilothouse/internal/feedback/notes"
	"github.com/pilothouse-dev/pilothouse/internal/store"
)

const app = "http://localhost:5173"

func newBridge(t *testing.T) *Bridge {
	s := store.New(t.TempDir())
	t.Cleanup(func() { _ = s.Close() })
	b, err := New(notes.NewBook(s), []string{"https://Shop.test:443/"})
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func syncOf(origin string) string {
	return `{"version":1,"origin":"` + origin + `","packet":{"schema":"devpilot.task-packet/v2"}}`
}

// ask takes headers as names and values in turn.
func ask(b *Bridge, method, path, body string, headers ...string) *httptest.ResponseRecorder {
	request := httptest.NewRequest(method, "http://127.0.0.1:5213"+path, strings.NewReader(body))
	request.Header.Set("Content-Type", "application/json")
	for i := 0; i < len(headers); i += 2 {
		if request.Header.Set(headers[i], headers[i+1]); headers[i] == "Host" {
			request.Host = headers[i+1]
		}
	}
	response := httptest.NewRecorder()
	b.ServeHTTP(response, request)
	return response
}

func TestStrangersGet403OnEveryPath(t *testing.T) {
	b := newBridge(t)
	strangers := [][]string{{"Host", "rebound.example:5213"}, {"Host", "127.0.0.1.example"}, {"Host", "example.test@localhost"}, {"Host", ""}}
	for _, origin := range []string{
		"https://other.example", "null", "", "file://", "http://localhost.example", "http://127.0.0.1.example", "http://localhost@other.example",
		"http://shop.test", "https://shop.test:8443", "https://www.shop.test", "chrome-extension://abc", "http://192.0.2.1", "http://0.0.0.0:3000",
	} {
		strangers = append(strangers, []string{"Origin", origin})
	}
	for _, stranger := range strangers {
		for _, path := range []string{"/", "/toolbar.js", "/health", "/sync", "/events?origin=" + app, "/nothing", "//sync/../x"} {
			for _, method := range []string{"GET", "POST", "OPTIONS", "HEAD", "DELETE"} {
				response := ask(b, method, path, syncOf(app), stranger...)
				if response.Code != http.StatusForbidden || response.Header().Get("Access-Control-Allow-Origin") != "" {
					t.Errorf("%s %s with %q gave %d", method, path, stranger, response.Code)
				}
			}
		}
	}
}

func TestLoopbackAndListedOriginsAreAnswered(t *testing.T) {
	b := newBridge(t)
	for _, origin := range []string{app, "http://127.0.0.1:3000", "http://[::1]:3000", "https://app.localhost", "https://shop.test"} {
		response := ask(b, "POST", "/sync", syncOf(origin), "Origin", origin, "Host", "localhost:5213")
		if response.Code != http.StatusOK || response.Header().Get("Access-Control-Allow-Origin") != origin {
			t.Errorf("%s gave %d %s", origin, response.Code, response.Body)
		}
	}
}

func TestBadRequestsAreNamed(t *testing.T) {
	b := newBridge(t)
	for want, response := range map[string]*httptest.ResponseRecorder{
		"403 Forbidden: a page may sync only":    ask(b, "POST", "/sync", syncOf("http://localhost:3000"), "Origin", app),
		"403 Forbidden: a page may":              ask(b, "GET", "/events?origin="+app, "", "Sec-Fetch-Site", "cross-site"),
		"403 Forbidden: a page":                  ask(b, "POST", "/sync", syncOf("https://other.example")),
		"415 Unsupported Media Type: send":       ask(b, "POST", "/sync", syncOf(app), "Content-Type", "text/plain"),
		"413 Request Entity Too Large: a reques": ask(b, "POST", "/sync", `{"origin":"`+strings.Repeat("x", notes.MaxRequestBytes)+`"}`),
		"400 Bad Request: this is not":           ask(b, "POST", "/sync", strings.Repeat("[", 100_000)),
		"400 Bad Request: bad request: packet":   ask(b, "POST", "/sync", strings.Replace(syncOf(app), "v2", "v1", 1)),
	} {
		result := response.Result()
		if got := result.Status + ": " + response.Body.String(); !strings.HasPrefix(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
		result.Body.Close()
	}
	for _, origin := range []string{"*", "https://*.test", "shop.test"} {
		if _, err := New(nil, []string{origin}); err == nil {
			t.Errorf("%q was listed", origin)
		}
	}
}
