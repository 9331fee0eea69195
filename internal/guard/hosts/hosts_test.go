package hosts

import (
	"fmt"
	"net/netip"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func list(t testing.TB, text string) List {
	t.Helper()
	l, err := ParseList(text)
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func TestAURLsHostIsTheOneABrowserSees(t *testing.T) {
	for address, want := range map[string]string{
		"HTTPS://Example.COM./100%":         "example.com:443",
		"http://user:p@ss@example.com:81?a": "example.com:81",
		`http://first.test\@second.test/`:   "first.test:80",
		"http://first.test#@second.test/":   "first.test:80",
		"blob:https://example.com/1234":     "example.com:443",
		"http://bücher.example/":            "xn--bcher-kva.example:80",
		"http://my_host.example:/":          "my_host.example:80",
		"http://0x7f.1/":                    "127.0.0.1:80",
		"http://１２７。０。０。１/":                 "127.0.0.1:80",
		"http://[::FFFF:127.0.0.1]:8/":      "127.0.0.1:8",
		"http://[0:0::1]/":                  "[::1]:80",
		"file:///tmp/a":                     "",
		"view-source:http://example.com":    "",
		"blob:null/1234":                    "",
		"javascript:'http://example.com'":   "",
		"http://":                           "",
		"http://a..b/":                      "",
		"http://1.2.3.256/":                 "",
		"http://*.example.com/":             "",
		"http://example.com:65536/":         "",
	} {
		if h, err := FromURL(address); (err == nil) != (want != "") || err == nil && h.Address() != want {
			t.Errorf("%s: got %v, %v; want %q", address, h, err, want)
		}
	}
}

func TestPatterns(t *testing.T) {
	for _, c := range []struct{ pattern, yes, no string }{
		{"example.com", "example.com example.com:8080", "www.example.com badexample.com example.com.test"},
		{"*.example.com", "a.example.com a.b.example.com", "example.com aexample.com"},
		{"https://Example.com/", "example.com", "example.org"},
		{"127.0.0.1:3000", "127.0.0.1:3000 2130706433:3000", "127.0.0.1 localhost:3000"},
		{"localhost:*", "localhost:1", "a.localhost"},
		{"192.168.*.*", "192.168.1.2", "192.168.example.com 192.169.1.2"},
		{"10.1.0.0/16", "10.1.2.3", "10.2.0.1 example.com"},
		{"::1", "[::1]:5", "[::2]"},
		{"[::1]:5", "[::1]:5", "[::1]:6"},
		{"*.bücher.example", "a.xn--bcher-kva.example", "a.bucher.example"},
	} {
		for want, names := range map[bool]string{true: c.yes, false: c.no} {
			for name := range strings.FieldsSeq(names) {
				if list(t, c.pattern).MatchURL("http://"+name) != want {
					t.Errorf("%s on %s: want %v", c.pattern, name, want)
				}
			}
		}
	}
	for _, bad := range []string{"example.com/shop", "ftp://example.com", ".example.com", "a:b", "a[b", "user@example.com", "a;b"} {
		if _, err := ParseList(bad); err == nil || !strings.Contains(err.Error(), bad) {
			t.Errorf("%s: got %v", bad, err)
		}
	}
}

func TestAddressClasses(t *testing.T) {
	for want, addresses := range map[class]string{
		public:    "93.184.216.34 172.32.0.1 100.128.0.1 2606:4700::1 64:ff9b::5db8:d822",
		loopback:  "127.9.9.9 0.0.0.0 :: ::1 ::ffff:127.0.0.1 64:ff9b::7f00:1",
		private:   "10.0.0.1 172.31.0.1 192.168.0.1 100.64.0.1 224.0.0.251 255.255.255.255 fd12::1 ff02::1 ::7f00:1 2002:c0a8:1::1",
		linkLocal: "169.254.0.9 fe80::1%eth0 ::ffff:169.254.0.9 fd00:ec2::9",
	} {
		for address := range strings.FieldsSeq(addresses) {
			if got := classify(netip.MustParseAddr(address)); got != want {
				t.Errorf("%s is %s, want %s", address, got, want)
			}
		}
	}
}

func TestWhatOpensAnAddress(t *testing.T) {
	for _, c := range []struct {
		policy   *Policy
		name, ip string
		want     bool
	}{
		{&Policy{}, "a.example", "93.184.216.34", true},
		{&Policy{}, "a.example", "10.0.0.1", false},
		{&Policy{AllowPrivate: true}, "a.example", "10.0.0.1", true},
		{&Policy{AllowPrivate: true}, "169.254.0.9", "169.254.0.9", false},
		{&Policy{Allowed: list(t, "169.254.0.9")}, "169.254.0.9", "169.254.0.9", true},
		{&Policy{Allowed: list(t, "a.example")}, "a.example", "10.0.0.1", true},
		{&Policy{Allowed: list(t, "a.example")}, "a.example", "169.254.0.9", false},
		{&Policy{Allowed: list(t, "a.example")}, "cdn.example", "93.184.216.34", true},
		{&Policy{Allowed: list(t, "10.0.0.1")}, "rebound.example", "10.0.0.1", false},
		{&Policy{Allowed: list(t, "*.a.example")}, "x.a.example", "10.0.0.1", false},
		{&Policy{Allowed: list(t, "*,*.*.*.*")}, "10.0.0.1", "10.0.0.1", false},
		{&Policy{Allowed: list(t, "*.internal")}, "wiki.internal", "10.0.0.1", true},
		{&Policy{Project: list(t, "10.0.0.1")}, "10.0.0.1", "10.0.0.1", false},
	} {
		if err := c.policy.Dial(Host{c.name, 80}, netip.MustParseAddr(c.ip)); (err == nil) != c.want {
			t.Errorf("%+v, %s at %s: got %v", c.policy, c.name, c.ip, err)
		}
	}
}

func TestOpenHoldsForOneOriginUntilEveryRelease(t *testing.T) {
	const app = "http://localhost:3000/"
	var p Policy
	first, _ := p.Open(app)
	second, _ := p.Open(app)
	first()
	first()
	if p.Visit(app) != nil || p.Visit("http://localhost:3001/") == nil {
		t.Error("only the opened origin should be open")
	}
	if second(); p.Visit(app) == nil {
		t.Error("still open after its release")
	}
}

func TestEverySpellingOfAnAddressIsThatAddress(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		raw := [4]byte(rapid.SliceOfN(rapid.Byte(), 4, 4).Draw(t, "address"))
		var parts []string
		spell := func(n uint32) {
			parts = append(parts, fmt.Sprintf(rapid.SampledFrom([]string{"%d", "0x%x", "0X%X", "0%o"}).Draw(t, "base"), n))
		}
		alone, rest := rapid.IntRange(0, 3).Draw(t, "single bytes"), uint32(0)
		for i, b := range raw {
			if i < alone {
				spell(uint32(b))
			} else {
				rest = rest<<8 | uint32(b)
			}
		}
		spell(rest)
		if h, err := FromURL("http://" + strings.Join(parts, ".")); err != nil || h.Name != netip.AddrFrom4(raw).String() {
			t.Fatalf("%v: got %v, %v", parts, h, err)
		}
	})
}

func TestAProjectsListNeverWidens(t *testing.T) {
	name := rapid.SampledFrom([]string{"a.example", "x.a.example", "localhost", "127.0.0.1", "10.0.0.1"})
	patterns := rapid.SliceOfN(rapid.OneOf(name, rapid.SampledFrom([]string{"*", "*.a.example", "10.0.0.0/8"})), 0, 3)
	rapid.Check(t, func(t *rapid.T) {
		allowed, _ := ParseList(patterns.Draw(t, "allowed")...)
		project, _ := ParseList(patterns.Draw(t, "project")...)
		address := "http://" + name.Draw(t, "host")
		if (&Policy{Allowed: allowed}).Visit(address) != nil && (&Policy{Allowed: allowed, Project: project}).Visit(address) == nil {
			t.Fatal("the project's list opened", address)
		}
	})
}

func FuzzRules(f *testing.F) {
	f.Add("*.example.com,10.0.0.0/8,[::1]:80", "http://a.example.com/")
	f.Add("https://bücher.example/*", `blob:http://u@0x7f.1:80\x`)
	f.Fuzz(func(t *testing.T, patterns, address string) {
		h, err := FromURL(address)
		if l, listErr := ParseList(patterns); listErr == nil && l.MatchURL(address) && err != nil {
			t.Fatal("matched a URL that has no host")
		}
		if err != nil {
			return
		}
		if again, err := FromAddress(h.Address()); err != nil || again != h {
			t.Fatalf("%v reads back as %v, %v", h, again, err)
		}
		if !list(t, h.Address()).Match(h) {
			t.Fatalf("%v does not match itself", h)
		}
		if h.IsLoopback() && new(Policy).Visit(address) == nil {
			t.Fatal("loopback is open by default")
		}
	})
}
