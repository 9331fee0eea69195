package mcphttp

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/pilothouse-dev/pilothouse/internal/mcpask"
)

// counter is a client's state. Its one tool asks for a yes, and then says how often it has had one.
func counter(released chan<- struct{}) NewClient {
	return func() (*mcp.Server, func()) {
		var count atomic.Int32
		server := mcp.NewServer(&mcp.Implementation{Name: "counter"}, nil)
		mcp.AddTool(server, &mcp.Tool{Name: "count"}, func(_ context.Context, r *mcp.CallToolRequest, _ struct{}) (*mcp.CallToolResult, any, error) {
			if r.Params.InputResponses["q"] == nil {
				question := &mcp.ElicitParams{Message: "Count?", RequestedSchema: map[string]any{"type": "object", "properties": map[string]any{}}}
				return &mcp.CallToolResult{InputRequests: mcp.InputRequestMap{"q": question}}, nil, nil
			}
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: fmt.Sprint(count.Add(1))}}}, nil, nil
		})
		return server, func() {
			if count.Load() > 0 {
				released <- struct{}{}
			}
		}
	}
}

func serve(t *testing.T, token string) (url string, released chan struct{}) {
	released = make(chan struct{}, 10)
	return serveWith(t, token, counter(released)), released
}

func serveWith(t *testing.T, token string, newClient NewClient) (url string) {
	listener, err := Listen("127.0.0.1:0", token)
	if err != nil {
		t.Fatal(err)
	}
	done := make(chan error)
	go func() { done <- Serve(t.Context(), listener, token, newClient) }()
	t.Cleanup(func() {
		if err := <-done; err != nil {
			t.Error(err)
		}
	})
	return "http://" + listener.Addr().String() + Path
}

func connect(t *testing.T, url string) *mcp.ClientSession {
	client := mcp.NewClient(&mcp.Implementation{Name: "same"}, &mcp.ClientOptions{ElicitationHandler: tickEveryBox})
	session, err := client.Connect(t.Context(), &mcp.StreamableClientTransport{Endpoint: url, MaxRetries: -1}, nil)
	if err != nil {
		t.Fatal(err)
	}
	return session
}

func counts(t *testing.T, sessions ...*mcp.ClientSession) (got string) {
	for _, session := range sessions {
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "count"})
		if err != nil {
			t.Fatal(err)
		}
		got += result.Content[0].(*mcp.TextContent).Text
	}
	return got
}

func TestCopiesOfOneProgramAreKeptApart(t *testing.T) {
	url, released := serve(t, "")
	first, second := connect(t, url), connect(t, url)
	if got := counts(t, first, first, second); got != "121" {
		t.Errorf("got %s", got)
	}
	first.Close()
	<-released
	if got := counts(t, second); got != "2" {
		t.Errorf("after the other left: got %s", got)
	}
}

func TestANamedClientKeepsItsStateWithNoSession(t *testing.T) {
	url, _ := serve(t, "")
	first := connect(t, url+"?client=a")
	got := counts(t, first)
	first.Close()
	got += counts(t, connect(t, url+"?client=a"), connect(t, url+"?client=b"))
	if revision := first.InitializeResult().ProtocolVersion; got != "121" || revision < mcpask.FirstStateless {
		t.Errorf("got %s on revision %s", got, revision)
	}
}

func post(t *testing.T, url, body string, headers ...string) (int, string) {
	request, _ := http.NewRequest(http.MethodPost, url, strings.NewReader(body))
	for _, header := range append([]string{"Content-Type: application/json", "Accept: */*"}, headers...) {
		name, value, _ := strings.Cut(header, ": ")
		request.Header.Set(name, value)
	}
	request.Host = request.Header.Get("Host")
	reply, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer reply.Body.Close()
	text, _ := io.ReadAll(reply.Body)
	return reply.StatusCode, string(text)
}

func TestAStatelessClientThatDoesNotNegotiateIsKnownByItsProgram(t *testing.T) {
	url, _ := serve(t, "")
	for _, c := range []struct{ program, want string }{{"a", "1"}, {"a", "2"}, {"b", "1"}} {
		_, reply := post(t, url, `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"count",
			"inputResponses":{"q":{"action":"accept"}},"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28",
			"io.modelcontextprotocol/clientCapabilities":{},"io.modelcontextprotocol/clientInfo":{"name":"`+c.program+`","version":"1"}}}}`,
			"Mcp-Protocol-Version: 2026-07-28", "Mcp-Method: tools/call", "Mcp-Name: count")
		if !strings.Contains(reply, `"text":"`+c.want+`"`) {
			t.Errorf("%+v: got %s", c, reply)
		}
	}
}

func TestTheGate(t *testing.T) {
	url, _ := serve(t, "t0ken")
	const hello = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"a","version":"1"}}}`
	for header, want := range map[string]int{
		"Host: localhost:1": 200, "Origin: http://localhost:1": 200, "Authorization: bearer t0ken": 200,
		"Host: shop.example": 403, "Host: 127.0.0.1.shop.example": 403, "Origin: https://shop.example": 403, "Origin: null": 403,
		"Authorization: Bearer t0ke": 401, "Authorization: ": 401, "Mcp-Session-Id: unknown": 404,
	} {
		if got, reply := post(t, url, hello, "Authorization: Bearer t0ken", header); got != want {
			t.Errorf("%s: got %d %s", header, got, reply)
		}
	}
	if _, err := Listen("0.0.0.0:0", ""); err == nil || !strings.Contains(err.Error(), "PILOTHOUSE_MCP_TOKEN") {
		t.Errorf("on every address with no token: got %v", err)
	}
}

func TestOnlyIdleClientsAreLetGo(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var released atomic.Int32
		cs := &clients{create: func() (*mcp.Server, func()) {
			return mcp.NewServer(&mcp.Implementation{}, nil), func() { released.Add(1) }
		}}
		expect := func(when string, want int32) {
			if synctest.Wait(); released.Load() != want {
				t.Fatalf("%s: %d released, want %d", when, released.Load(), want)
			}
		}
		busy, _ := cs.enter(identity{name: "busy"})
		cs.leave(busy)
		busy, _ = cs.enter(identity{name: "busy"})
		for i := range maxClients {
			c, _ := cs.enter(identity{name: fmt.Sprint(i)})
			cs.leave(c)
		}
		time.Sleep(idleLimit - time.Second)
		expect("past the limit on clients", 1)
		time.Sleep(2 * time.Second)
		expect("past the idle limit", maxClients)
		cs.leave(busy)
		cs.close()
		expect("at the end", maxClients+1)
	})
}

func TestARefusedRequestTakesNobodysPlace(t *testing.T) {
	h := newHandler(counter(nil))
	defer h.clients.close()
	var first *client
	for i := range maxClients {
		c, _ := h.clients.enter(identity{name: fmt.Sprint(i)})
		h.clients.leave(c)
		first = cmp.Or(first, c)
	}
	request := httptest.NewRequest(http.MethodPost, Path, strings.NewReader(strings.Repeat(" ", 4<<20+1)))
	request.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {"*/*"}}
	reply := httptest.NewRecorder()
	h.ServeHTTP(reply, request)
	if kept := h.clients.all[0] == first; reply.Code != http.StatusRequestEntityTooLarge || !kept {
		t.Errorf("got %d %s; the first client is kept: %t", reply.Code, reply.Body, kept)
	}

	for i := range maxClients {
		_, _ = h.clients.enter(identity{name: fmt.Sprint(i)})
	}
	if _, err := h.clients.enter(identity{}); err == nil || !strings.Contains(err.Error(), "256 clients") {
		t.Errorf("with every client busy: got %v", err)
	}
}
