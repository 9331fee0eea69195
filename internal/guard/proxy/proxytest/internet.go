// Package proxytest stands in for DNS and the network, so that a test of any address reaches only its own server.
package proxytest

import (
	"context"
	"net"
	"net/netip"
	"slices"
	"strings"
	"sync"

	"github.com/pilothouse-dev/pilothouse/internal/guard/hosts"
	"github.com/pilothouse-dev/pilothouse/internal/guard/proxy"
)

// Internet is a made-up network, in which one loopback server answers for every address.
type Internet struct {
	// Names gives each name its addresses, between spaces.
	Names  map[string]string
	Server net.Addr

	mu                sync.Mutex
	lookedUp, dialled []string
}

// Dialer returns a Dialer that knows no other network.
func (n *Internet) Dialer(policy *hosts.Policy) *proxy.Dialer {
	return &proxy.Dialer{Policy: policy, Resolve: n.resolve, Connect: n.connect}
}

// Seen returns the names that were looked up and the addresses that were dialled.
func (n *Internet) Seen() (lookedUp, dialled []string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	return slices.Clone(n.lookedUp), slices.Clone(n.dialled)
}

func (n *Internet) resolve(_ context.Context, name string) (addresses []netip.Addr, err error) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.lookedUp = append(n.lookedUp, name)
	for address := range strings.FieldsSeq(n.Names[name]) {
		addresses = append(addresses, netip.MustParseAddr(address))
	}
	if addresses == nil {
		err = &net.DNSError{Name: name, Err: "no such host", IsNotFound: true}
	}
	return addresses, err
}

func (n *Internet) connect(ctx context.Context, network, address string) (net.Conn, error) {
	n.mu.Lock()
	n.dialled = append(n.dialled, address)
	n.mu.Unlock()
	return new(net.Dialer).DialContext(ctx, network, n.Server.String())
}
