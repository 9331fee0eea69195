// Package link gives each page one address, however a site spells the links to it.
package link

import (
	"net/url"
	"slices"
	"strings"

	"github.com/pilothouse-dev/pilothouse/internal/extract/prose"
)

var isTracking = prose.SetOf("fbclid gclid dclid gbraid wbraid msclkid yclid twclid igshid mc_cid mc_eid _ga _gl _hsenc _hsmi mkt_tok ref_src cmpid ocid smid xtor")

// Normalize drops tracking parameters, a default port, credentials and a fragment that is no route. The rest is left
// as it is, since a server may depend on it. It reports false for anything but an http(s) URL.
func Normalize(address string) (string, bool) {
	u, err := url.Parse(address)
	if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return "", false
	}
	u.User, u.ForceQuery = nil, false
	u.Host = strings.TrimSuffix(strings.ToLower(u.Host), map[string]string{"http": ":80", "https": ":443"}[u.Scheme])
	if u.Path == "" {
		u.Path = "/"
	}
	if !strings.HasPrefix(u.Fragment, "/") && !strings.HasPrefix(u.Fragment, "!") {
		u.Fragment, u.RawFragment = "", ""
	}
	u.RawQuery = strings.Join(slices.DeleteFunc(strings.Split(u.RawQuery, "&"), func(pair string) bool {
		name, _, _ := strings.Cut(strings.ToLower(pair), "=")
		return name == "" || strings.HasPrefix(name, "utm_") || isTracking(name)
	}), "&")
	return u.String(), true
}

// Key is the same for addresses that as a rule show the same page. It is no address itself.
func Key(address string) string {
	normal, ok := Normalize(address)
	if !ok {
		return address
	}
	u, _ := url.Parse(normal) // Normalize has just written it.
	path := strings.TrimSuffix(u.Path, "/")
	for _, variant := range []string{"/index.html", "/index.php", "/amp"} {
		path = strings.TrimSuffix(path, variant)
	}
	return strings.TrimPrefix(u.Host, "www.") + path + "?" + u.Query().Encode() + "#" + u.Fragment
}

// Host returns an address's host and port without "www.", or "" when it has none.
func Host(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return strings.TrimPrefix(strings.ToLower(u.Host), "www.")
}

// SameSite reports whether the hosts of two addresses are the same, or one is under the other.
func SameSite(a, b string) bool {
	a, b = "."+Host(a), "."+Host(b)
	return a != "." && (strings.HasSuffix(a, b) || strings.HasSuffix(b, a))
}
