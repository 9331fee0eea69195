// Package hosts decides which hosts may be visited and which addresses may be dialled.
package hosts

import (
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/idna"
)

// Host is a name and a port, spelled as a browser spells them.
type Host struct {
	// Name is a lower-case ASCII name with no final dot, or an IP address with no brackets.
	Name string
	Port uint16
}

// String leaves out the ports of HTTP and HTTPS.
func (h Host) String() string {
	return strings.TrimSuffix(strings.TrimSuffix(h.Address(), ":80"), ":443")
}

// Address is the host in the form that net.Dial takes.
func (h Host) Address() string { return net.JoinHostPort(h.Name, strconv.Itoa(int(h.Port))) }

// IP returns the address when the name is one.
func (h Host) IP() (netip.Addr, bool) {
	ip, err := netip.ParseAddr(h.Name)
	return ip, err == nil
}

// FromAddress reads "host:port".
func FromAddress(address string) (Host, error) {
	name, port, err := net.SplitHostPort(address)
	if err != nil {
		return Host{}, err
	}
	var h Host
	if h.Port, err = parsePort(port); err != nil {
		return Host{}, err
	}
	h.Name, err = canonical(name)
	return h, err
}

// FromURL returns the host of an http or https URL, or of the origin of a blob: URL.
func FromURL(address string) (Host, error) {
	// Only the origin is parsed, since Go refuses paths that browsers take, such as "/100%".
	scheme, rest, _ := strings.Cut(strings.TrimPrefix(strings.TrimSpace(address), "blob:"), "://")
	var port string
	switch strings.ToLower(scheme) {
	case "http":
		port = "80"
	case "https":
		port = "443"
	default:
		return Host{}, fmt.Errorf("%.80q is not an http or https address", address)
	}
	if end := strings.IndexAny(rest, `/\?#`); end >= 0 {
		rest = rest[:end]
	}
	origin, err := url.Parse("//" + rest[strings.LastIndexByte(rest, '@')+1:])
	if err != nil {
		return Host{}, fmt.Errorf("%.80q has no valid host", address)
	}
	if origin.Port() != "" {
		port = origin.Port()
	}
	return FromAddress(net.JoinHostPort(origin.Hostname(), port))
}

// Label names the site of an address for a person to read.
func Label(address string) string {
	host, err := FromURL(address)
	if err != nil {
		return "this page"
	}
	return host.String()
}

func parsePort(text string) (uint16, error) {
	port, err := strconv.ParseUint(text, 10, 16)
	if err != nil || port == 0 {
		return 0, fmt.Errorf("%.20q is not a port", text)
	}
	return uint16(port), nil
}

// canonical gives every spelling of a host one form.
func canonical(name string) (string, error) {
	if ip, err := netip.ParseAddr(name); err == nil && ip.Zone() == "" {
		return ip.Unmap().String(), nil
	}
	ascii, ok := asciiName(name)
	if !ok || strings.Contains(ascii, "*") {
		return "", fmt.Errorf("%.80q is not a host name", name)
	}
	labels := strings.Split(ascii, ".")
	if !isNumber(labels[len(labels)-1]) {
		return ascii, nil
	}
	ip, ok := numericIPv4(labels)
	if !ok {
		return "", fmt.Errorf("%.80q is not an IP address", name)
	}
	return ip.String(), nil
}

// asciiName maps a name as browsers do, which allows underscores, and lets stars through.
func asciiName(name string) (string, bool) {
	ascii, err := idna.New(idna.MapForLookup(), idna.StrictDomainName(false), idna.CheckHyphens(false)).ToASCII(name)
	ascii = strings.TrimSuffix(ascii, ".")
	wellFormed := err == nil && utf8.ValidString(name) && len(ascii) <= 253 && !strings.Contains("."+ascii+".", "..")
	return ascii, wellFormed && strings.Trim(ascii, "abcdefghijklmnopqrstuvwxyz0123456789.-_*") == ""
}

func isNumber(label string) bool {
	if hex, ok := strings.CutPrefix(label, "0x"); ok {
		return strings.Trim(hex, "0123456789abcdef") == ""
	}
	return strings.Trim(label, "0123456789") == ""
}

// numericIPv4 reads the old spellings that browsers still take, such as 2130706433 and 0x7f.1:
// https://url.spec.whatwg.org/#concept-ipv4-parser.
func numericIPv4(labels []string) (netip.Addr, bool) {
	if len(labels) > 4 {
		return netip.Addr{}, false
	}
	var address uint64
	for i, label := range labels {
		bits := 8
		if i == len(labels)-1 {
			bits = 8 * (4 - i)
		}
		if label == "0x" {
			label = "0"
		}
		part, err := strconv.ParseUint(label, 0, bits)
		if err != nil || !isNumber(label) {
			return netip.Addr{}, false
		}
		address = address<<bits | part
	}
	return netip.AddrFrom4([4]byte{byte(address >> 24), byte(address >> 16), byte(address >> 8), byte(address)}), true
}
