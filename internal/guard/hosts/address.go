package hosts

import (
	"net"
	"net/netip"
	"slices"
	"strings"
	"sync"
)

// class says how near to the user an address is. Its text completes "… is ".
type class string

const (
	public   class = "a public address"
	loopback class = "this machine"
	private  class = "on a private network"
	// linkLocal also holds the addresses at which clouds hand out a machine's credentials.
	linkLocal class = "a link-local or cloud metadata address"
)

type addressRange struct {
	network netip.Prefix
	class   class
}

// specialRanges follows IANA's special-purpose address registries. The first match counts.
var specialRanges = sync.OnceValue(func() (ranges []addressRange) {
	add := func(c class, networks ...string) {
		for _, network := range networks {
			ranges = append(ranges, addressRange{netip.MustParsePrefix(network), c})
		}
	}
	add(linkLocal, "169.254.0.0/16", "fe80::/10", "fd00:ec2::/32", "fd20:ce::254/128", "100.100.100.200/32", "168.63.129.16/32", "192.0.0.192/32")
	add(loopback, "127.0.0.0/8", "0.0.0.0/8", "::/127")
	add(private, "10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "100.64.0.0/10", "192.0.0.0/24", "198.18.0.0/15", "224.0.0.0/3",
		"::/3", "2001::/32", "4000::/2", "8000::/1") // all of IPv6 but global unicast, and Teredo
	return ranges
})

// ownAddresses reach this machine's servers from inside its firewall, even when they are public.
var ownAddresses = sync.OnceValue(func() (own []netip.Addr) {
	addresses, _ := net.InterfaceAddrs() // without them, the ranges still hold
	for _, address := range addresses {
		if network, err := netip.ParsePrefix(address.String()); err == nil {
			own = append(own, network.Addr())
		}
	}
	return own
})

func classify(ip netip.Addr) class {
	ip = carriedIPv4(ip.WithZone("").Unmap())
	for _, r := range specialRanges() {
		if r.network.Contains(ip) {
			return r.class
		}
	}
	if slices.Contains(ownAddresses(), ip) {
		return loopback
	}
	return public
}

// carriedIPv4 returns the address that a NAT64 or 6to4 address leads to, or else ip.
func carriedIPv4(ip netip.Addr) netip.Addr {
	switch raw := ip.As16(); {
	case [12]byte(raw[:12]) == [12]byte{0, 0x64, 0xff, 0x9b}:
		return netip.AddrFrom4([4]byte(raw[12:]))
	case raw[0] == 0x20 && raw[1] == 0x02:
		return netip.AddrFrom4([4]byte(raw[2:6]))
	}
	return ip
}

// KnownAddresses returns the host's addresses when no lookup is needed: browsers never ask DNS about localhost.
func (h Host) KnownAddresses() []netip.Addr {
	if ip, ok := h.IP(); ok {
		return []netip.Addr{ip}
	}
	if hasDomain(h.Name, "localhost") {
		return []netip.Addr{netip.AddrFrom4([4]byte{127, 0, 0, 1}), netip.IPv6Loopback()}
	}
	return nil
}

// IsLoopback reports a host that can only be this machine.
func (h Host) IsLoopback() bool {
	known := h.KnownAddresses()
	return len(known) > 0 && known[0].IsLoopback()
}

// IsLoopback reports whether a URL is on this machine by its name alone: a name that merely resolves to this
// machine may be a stranger's.
func IsLoopback(address string) bool {
	h, err := FromURL(address)
	return err == nil && h.IsLoopback()
}

// isPrivateName reports a name that public DNS never gives out.
func isPrivateName(name string) bool {
	return hasDomain(name, "localhost", "local", "internal", "home.arpa", "test", "lan", "corp")
}

func hasDomain(name string, domains ...string) bool {
	return slices.ContainsFunc(domains, func(domain string) bool { return strings.HasSuffix("."+name, "."+domain) })
}
