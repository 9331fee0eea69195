package network_test

import (
	"context"
	"crypto/x509"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/internal/app"
	"github.com/pilothouse-dev/pilothouse/internal/browsertest"
	"github.com/pilothouse-dev/pilothouse/internal/config"
	"github.com/pilothouse-dev/pilothouse/internal/guard/hosts"
	"github.com/pilothouse-dev/pilothouse/internal/guard/network"
	"github.com/pilothouse-dev/pilothouse/internal/guard/proxy"
	"github.com/pilothouse-dev/pilothouse/internal/guard/proxy/proxytest"
	"github.com/pilothouse-dev/pilothouse/internal/step"
)

type args = browsertest.Args

// world is an agent with the default rules, on a made-up network in which one server answers for every host.
type world struct {
	*browsertest.Agent
	app      *app.App
	internet *proxytest.Internet
}

func newWorld(t *testing.T, serverURL string, adjust func(*config.Settings), upstream ...*url.URL) world {
	server, _ := hosts.FromURL(serverURL)
	internet := &proxytest.Internet{Server: &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: int(server.Port)}, Names: map[string]string{
		"shop.example": "203.0.113.1", "other.example": "203.0.113.2", "ads.example": "203.0.113.3", "example.com": "203.0.113.4",
		"inside.example": "10.0.0.1",
	}}
	settings := browsertest.Settings(t.TempDir())
	settings.AllowPrivate = false
	adjust(&settings)
	a, err := app.NewOn(settings, network.NewOn(settings, func(policy *hosts.Policy) *proxy.Dialer {
		d := internet.Dialer(policy)
		for _, via := range upstream {
			d.Upstream = func(*url.URL) (*url.URL, error) { return via, nil }
		}
		return d
	}))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = a.Close() })
	return world{browsertest.NewAgent(t, a), a, internet}
}

// dialledOnly also checks that the browser has looked up no name of its own.
func (w world) dialledOnly(addresses ...string) {
	w.Helper()
	lookedUp, dialled := w.internet.Seen()
	if other := slices.DeleteFunc(dialled, func(a string) bool { return slices.Contains(addresses, a) }); len(other) > 0 {
		w.Errorf("dialled %v", other)
	}
	if other := slices.DeleteFunc(lookedUp, func(name string) bool { return strings.HasSuffix(name, ".example") }); len(other) > 0 {
		w.Errorf("looked up %v", other)
	}
}

func redirects(site *browsertest.Site) *browsertest.Site {
	site.HandleFunc("/to/{host}", func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, "http://"+r.PathValue("host")+"/_hit?redirected", http.StatusFound)
	})
	return site
}

func TestPrivateAddressesAreClosed(t *testing.T) {
	stun, err := net.ListenPacket("udp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer stun.Close()
	site := redirects(browsertest.NewSite(t, map[string]string{
		"/": `<h1>Shop</h1><a href="http://inside.example/">Inside</a> <a href="http://inside.example/" target=_blank>Popup</a>
			<button onclick="fetch('http://inside.example/').catch(() => {})">Load</button><form><input name=city><input name=email></form>`,
		"/call": fmt.Sprintf(`<script>const c = new RTCPeerConnection({iceServers: [{urls: 'stun:%s'},
			{urls: 'turn:inside.example:80?transport=tcp', username: 'a', credential: 'b'}]});
			c.onicegatheringstatechange = () => document.body.append(c.iceGatheringState, ' '); c.createDataChannel(''); c.setLocalDescription()</script>`, stun.LocalAddr()),
	}))
	w := newWorld(t, site.URL, func(*config.Settings) {})
	const refusal = `inside\.example is on a private network.*PILOTHOUSE_ALLOW_PRIVATE`

	w.Fails("navigate", args{"url": "http://inside.example/"}, "REFUSED.*"+refusal)
	w.Fails("navigate", args{"url": "http://shop.example/to/inside.example"}, "REFUSED.*"+refusal)
	w.Fails("navigate", args{"url": "http://unknown.example/"}, "no such host")
	for _, link := range []string{"Inside", "Popup"} {
		w.Open("http://shop.example/")
		w.Fails("click", args{"ref": w.Ref(link)}, refusal)
	}
	w.Open("http://shop.example/")
	w.Click("Load")
	w.Sees(refusal)

	w.Open("http://shop.example/call")
	w.Call("wait", args{"seconds": 10, "text": "complete"})
	_ = stun.SetReadDeadline(time.Now().Add(10 * time.Millisecond))
	if _, _, err := stun.ReadFrom(make([]byte, 100)); err == nil {
		t.Error("WebRTC sent a packet around the proxy")
	}
	w.dialledOnly("203.0.113.1:80")

	release, _ := w.app.Network.Open("http://inside.example")
	w.Open("http://inside.example/")
	ref := w.Ref("Load")
	release()
	w.Call("click", args{"ref": ref})
	w.Sees(refusal)
}

func TestUnlistedHostsAreNotVisited(t *testing.T) {
	site := redirects(browsertest.NewSite(t, map[string]string{
		"/": `<h1>Shop</h1><a href="/to/other.example">Link</a> <a href="http://other.example/_hit?popup" target=_blank>Popup</a>
			<form method=post action="http://other.example/_hit?posted"><button>Form</button></form>
			<script src="http://other.example/slow?text=document.body.append('Library')"></script>`,
		"/framed":  `<h1>Framed</h1><iframe src="http://other.example/_hit?framed"></iframe>`,
		"/refresh": `<h1>Moving</h1><meta http-equiv=refresh content="0; http://other.example/_hit?refreshed">`,
	}))
	w := newWorld(t, site.URL, func(s *config.Settings) { s.AllowedHosts, _ = hosts.ParseList("shop.example") })
	const refusal = `other\.example is not among.*PILOTHOUSE_ALLOWED_HOSTS`

	w.Open("http://shop.example/")
	w.Sees("Library")
	for _, name := range []string{"Link", "Popup", "Form"} {
		w.Fails("click", args{"ref": w.Ref(name)}, refusal)
	}
	w.Fails("navigate", args{"url": "http://shop.example/to/other.example"}, "REFUSED.*"+refusal)
	w.Call("tabs", args{})
	w.Lacks(`other|about:blank`)
	w.Open("http://shop.example/framed")
	w.Sees(refusal)
	w.Try("navigate", args{"url": "http://shop.example/refresh"})
	w.Call("wait", args{"seconds": 0.5})
	site.Saw(t)
}

func TestAdsAreBlockedQuietly(t *testing.T) {
	site := browsertest.NewSite(t, map[string]string{
		"/": `<h1>News</h1><script src="http://ads.example/slow?text=hit('ad')"></script><iframe src="http://ads.example/_hit?frame"></iframe>
			<script src="/slow?text=hit('own')"></script><img src="/_hit?pixel">
			<button onclick="fetch('/_hit?pixel').catch(() => {})">Count</button>`,
	})
	list := filepath.Join(t.TempDir(), "list.txt")
	if err := os.WriteFile(list, []byte("||ads.example^\n/_hit?pixel\n/slow?$third-party"), 0o600); err != nil {
		t.Fatal(err)
	}
	w := newWorld(t, site.URL, func(s *config.Settings) { s.AdblockLists = []string{list} })
	w.Open("http://shop.example/")
	w.Lacks(`(?i)block|fail`)
	w.Click("Count")
	w.Sees("PILOTHOUSE_ADBLOCK_LISTS")
	site.Saw(t, "own")
	w.dialledOnly("203.0.113.1:80")
	w.Open("http://ads.example/")
	w.Sees("News")
}

func TestAnExtraAuthorityIsTrusted(t *testing.T) {
	browsertest.NeedsFullBrowser(t)
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "Inspected") }))
	t.Cleanup(server.Close)
	w := newWorld(t, server.URL, func(s *config.Settings) { s.Authorities = []*x509.Certificate{server.Certificate()} })
	w.Open("https://example.com/")
	w.Sees("Inspected")
	w.Fails("navigate", args{"url": "https://shop.example/"}, "ERR_CERT")
}

func TestTheBrowserGoesThroughTheUsersProxy(t *testing.T) {
	company := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Header.Get("Proxy-Authorization") == "" || r.Method == http.MethodConnect:
			w.WriteHeader(http.StatusProxyAuthRequired)
		case r.URL.Path == "/away":
			http.Redirect(w, r, "http://inside.example/", http.StatusFound)
		default:
			fmt.Fprint(w, "Fetched ", r.RequestURI)
		}
	}))
	t.Cleanup(company.Close)
	w := newWorld(t, company.URL, func(*config.Settings) {}, &url.URL{Scheme: "http", User: url.UserPassword("ada", "pw"), Host: "10.9.9.9:3128"})
	w.Open("http://unresolved.example/a?b")
	w.Sees(`Fetched http://unresolved\.example/a\?b`)
	w.Fails("navigate", args{"url": "http://shop.example/away"}, "REFUSED.*inside.example")
	w.Fails("navigate", args{"url": "https://shop.example/"}, "10.9.9.9:3128.*wants a login")
	w.dialledOnly("10.9.9.9:3128")
}

func TestTheListHoldsForAnotherAdapter(t *testing.T) {
	settings := config.Defaults(t.TempDir())
	settings.AllowedHosts, _ = hosts.ParseList("shop.example")
	for address, want := range map[string]action.Reason{"http://shop.example/": "", "http://other.example/": action.NotAllowed} {
		s := &step.Step{Action: action.Action{Kind: action.Navigate, URL: address}}
		err := network.ListGuard(settings)(t.Context(), nil, s, func(context.Context, *step.Step) error { return nil })
		if action.RefusalReason(err) != want {
			t.Errorf("%s: got %v", address, err)
		}
	}
}
