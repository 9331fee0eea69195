package proxy_test

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/internal/guard/hosts"
	"github.com/pilothouse-dev/pilothouse/internal/guard/proxy"
	"github.com/pilothouse-dev/pilothouse/internal/guard/proxy/proxytest"
)

func internet(t *testing.T, handler http.HandlerFunc) *proxytest.Internet {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return &proxytest.Internet{Server: server.Listener.Addr(), Names: map[string]string{
		"shop.example": "203.0.113.1", "inside.example": "10.0.0.1", "both.example": "10.0.0.1 203.0.113.2",
		"dual.example": "2001:db8::1 2001:db8::2 203.0.113.3",
	}}
}

func echo(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, r.RequestURI) }

// browse starts a Server, and returns a client of the first proxy in its rules.
func browse(t *testing.T, d *proxy.Dialer) (*proxy.Server, http.RoundTripper) {
	server, err := proxy.Listen(d, func(hosts.Host) bool { return false })
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Close)
	first, _, _ := strings.Cut(strings.Replace(server.Rules(), "http=", "http://", 1), ";")
	via, _ := url.Parse(first)
	return server, &http.Transport{Proxy: http.ProxyURL(via)}
}

func get(transport http.RoundTripper, address string) (string, error) {
	reply, err := (&http.Client{Transport: transport}).Get(address)
	if err != nil {
		return "", err
	}
	defer reply.Body.Close()
	body, err := io.ReadAll(reply.Body)
	return string(body), err
}

func TestOnlyPublicAddressesAreDialled(t *testing.T) {
	network := internet(t, echo)
	server, browser := browse(t, network.Dialer(&hosts.Policy{}))
	for name, reached := range map[string]bool{"shop.example": true, "both.example": true, "inside.example": false, "app.localhost": false, "0x7f.1": false} {
		h, _ := hosts.FromURL("http://" + name)
		body, err := get(browser, "http://"+name+"/a")
		if refused := action.RefusalReason(server.Failure(h)) == action.NotAllowed; (body == "/a") != reached || refused == reached {
			t.Errorf("%s: got %q, %v; failure %v", name, body, err, server.Failure(h))
		}
	}
	if _, dialled := network.Seen(); !slices.Equal(slices.Sorted(slices.Values(dialled)), []string{"203.0.113.1:80", "203.0.113.2:80"}) {
		t.Errorf("dialled %v", dialled)
	}
}

func TestARedirectOfOurOwnRequestIsJudged(t *testing.T) {
	network := internet(t, http.RedirectHandler("http://inside.example/", http.StatusFound).ServeHTTP)
	_, err := get(proxy.NewTransport(network.Dialer(&hosts.Policy{}), nil), "http://shop.example/")
	if action.RefusalReason(err) != action.NotAllowed {
		t.Errorf("got %v", err)
	}
}

func TestAKeptConnectionOutlivesNoPermission(t *testing.T) {
	const app = "http://inside.example/"
	d := internet(t, echo).Dialer(&hosts.Policy{})
	server, browser := browse(t, d)
	for _, client := range []http.RoundTripper{browser, proxy.NewTransport(d, nil)} {
		release, _ := d.Policy.Open(app)
		if _, err := get(client, app); err != nil {
			t.Fatal(err)
		}
		release()
		server.Drop(hosts.Host{Name: "inside.example", Port: 80})
		if _, err := get(client, app); err == nil {
			t.Errorf("%T still gets through", client)
		}
	}
}

func TestBrokenIPv6FallsBack(t *testing.T) {
	d := internet(t, echo).Dialer(&hosts.Policy{})
	connect := d.Connect
	d.Connect = func(ctx context.Context, network, address string) (net.Conn, error) {
		if strings.HasPrefix(address, "[") {
			<-ctx.Done()
			return nil, ctx.Err()
		}
		return connect(ctx, network, address)
	}
	if _, err := get(proxy.NewTransport(d, nil), "http://dual.example/"); err != nil {
		t.Error(err)
	}
}

func TestTheUsersProxyIsUsedWithItsLogin(t *testing.T) {
	network := internet(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Proxy-Authorization") != "Basic YWRhOnBAc3M=" {
			w.WriteHeader(http.StatusProxyAuthRequired)
		} else if r.Method != http.MethodConnect {
			echo(w, r)
		}
	})
	behind := func(address string) *proxy.Dialer {
		for _, name := range []string{"HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY"} {
			t.Setenv(name, "")
			t.Setenv(strings.ToLower(name), "")
		}
		t.Setenv("ALL_PROXY", address)
		t.Setenv("NO_PROXY", "shop.example")
		d := network.Dialer(&hosts.Policy{})
		d.Upstream = proxy.UserProxy()
		return d
	}
	d := behind("http://ada:p%40ss@10.9.9.9:3128")
	_, browser := browse(t, d)
	for address, want := range map[string]string{
		"http://unresolved.example/a?b;c": "http://unresolved.example/a?b;c",
		"http://inside.example/":          "", "http://both.example/": "", "http://wiki/": "",
	} {
		if body, err := get(browser, address); body != want {
			t.Errorf("%s: got %q, %v", address, body, err)
		}
	}
	secure := hosts.Host{Name: "unresolved.example", Port: 443}
	for _, h := range []hosts.Host{secure, {Name: "shop.example", Port: 443}} {
		conn, err := d.Dial(t.Context(), h)
		if err != nil {
			t.Fatal(err)
		}
		conn.Close()
	}
	if _, dialled := network.Seen(); !slices.Equal(dialled, []string{"10.9.9.9:3128", "10.9.9.9:3128", "203.0.113.1:443"}) {
		t.Errorf("dialled %v", dialled)
	}
	_, err := behind("http://ada:mistyped@10.9.9.9:3128").Dial(t.Context(), secure)
	if err == nil || !strings.Contains(err.Error(), "wants a login") || strings.Contains(err.Error(), "mistyped") {
		t.Errorf("got %v", err)
	}
}
