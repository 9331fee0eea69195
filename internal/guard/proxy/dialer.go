// Package proxy carries every connection of the browser and of the program itself, and judges the address that
// is really dialled. A name is looked up once, so it cannot be public when judged and private when used.
package proxy

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/pilothouse-dev/pilothouse/internal/guard/hosts"
)

const (
	connectLimit = 30 * time.Second
	// headStart is how long one address is tried alone before the next joins it (RFC 8305).
	headStart = 250 * time.Millisecond
	// Behind a company's proxy, outside names often cannot be looked up at all.
	proxiedLookupLimit = 2 * time.Second
	lookupLifetime     = 30 * time.Second
	maxRemembered      = 1024
)

// Dialer makes the connections that a policy allows.
type Dialer struct {
	Policy *hosts.Policy
	// Upstream is the user's own proxy. Nil means none.
	Upstream Upstream
	// Resolve and Connect stand in for the system's resolver and network when they are set.
	Resolve func(ctx context.Context, name string) ([]netip.Addr, error)
	Connect func(ctx context.Context, network, address string) (net.Conn, error)

	lookups recent[string, []netip.Addr]
}

// route is a way to a host that the policy has allowed: the user's proxy, or else addresses to dial.
type route struct {
	via       *url.URL
	addresses []netip.Addr
}

// Judge returns the policy's refusal of a connection to h, or the error of its lookup.
func (d *Dialer) Judge(ctx context.Context, h hosts.Host) error {
	_, err := d.route(ctx, "https", h)
	return err
}

// Dial connects to h, through the user's proxy where there is one.
func (d *Dialer) Dial(ctx context.Context, h hosts.Host) (net.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, connectLimit)
	defer cancel()
	r, err := d.route(ctx, "https", h)
	if err != nil {
		return nil, err
	}
	if r.via != nil {
		return d.tunnel(ctx, r.via, h)
	}
	return d.race(ctx, r.addresses, h.Port)
}

func (d *Dialer) route(ctx context.Context, scheme string, h hosts.Host) (r route, err error) {
	if strings.HasSuffix(h.Name, ".invalid") { // RFC 6761: never to be looked up
		return r, &net.DNSError{Name: h.Name, Err: "no such host", IsNotFound: true}
	}
	if d.Upstream != nil {
		if r.via, err = d.Upstream(&url.URL{Scheme: scheme, Host: h.Address()}); err != nil {
			return r, err
		}
	}
	addresses, err := d.lookUp(ctx, h, r.via != nil)
	if err != nil {
		return r, err
	}
	if len(addresses) == 0 {
		return r, d.Policy.DialUnresolved(h)
	}
	var refusal error
	for _, ip := range addresses {
		if err := d.Policy.Dial(h, ip); err == nil {
			r.addresses = append(r.addresses, ip)
		} else {
			refusal = cmp.Or(refusal, err)
		}
	}
	// The user's proxy picks among the addresses by itself, so there all of them must pass.
	if len(r.addresses) == 0 || r.via != nil {
		return r, refusal
	}
	return r, nil
}

// lookUp returns no address and no error for a name that is left to the user's proxy.
func (d *Dialer) lookUp(ctx context.Context, h hosts.Host, proxied bool) ([]netip.Addr, error) {
	if known := h.KnownAddresses(); known != nil {
		return known, nil
	}
	if addresses, ok := d.lookups.get(h.Name, lookupLifetime); ok && (proxied || len(addresses) > 0) {
		return addresses, nil
	}
	lookup := ctx
	if proxied {
		var cancel context.CancelFunc
		lookup, cancel = context.WithTimeout(ctx, proxiedLookupLimit)
		defer cancel()
	}
	addresses, err := d.resolve(lookup, h.Name)
	if err != nil && (!proxied || ctx.Err() != nil) {
		return nil, err
	}
	d.lookups.put(h.Name, addresses)
	return addresses, nil
}

func (d *Dialer) resolve(ctx context.Context, name string) ([]netip.Addr, error) {
	if d.Resolve != nil {
		return d.Resolve(ctx, name)
	}
	return net.DefaultResolver.LookupNetIP(ctx, "ip", name)
}

func (d *Dialer) connect(ctx context.Context, network, address string) (net.Conn, error) {
	if d.Connect != nil {
		return d.Connect(ctx, network, address)
	}
	return new(net.Dialer).DialContext(ctx, network, address)
}

// race returns the first connection that is made, so a network with broken IPv6 costs only a head start.
func (d *Dialer) race(ctx context.Context, addresses []netip.Addr, port uint16) (net.Conn, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	won, lost := make(chan net.Conn), make(chan error, len(addresses))
	attempt := func(ip netip.Addr) {
		conn, err := d.connect(ctx, "tcp", netip.AddrPortFrom(ip.Unmap(), port).String())
		if err != nil {
			lost <- err
			return
		}
		select {
		case won <- conn:
		case <-ctx.Done():
			conn.Close()
			lost <- ctx.Err()
		}
	}
	var firstErr error
	waiting := otherFamilySecond(addresses)
	for failed := 0; failed < len(addresses); {
		var next <-chan time.Time
		if len(waiting) > 0 {
			go attempt(waiting[0])
			waiting, next = waiting[1:], time.After(headStart)
		}
		select {
		case conn := <-won:
			return conn, nil
		case err := <-lost:
			firstErr = cmp.Or(firstErr, err)
			failed++
		case <-next:
		}
	}
	return nil, cmp.Or(firstErr, fmt.Errorf("no address to dial on port %d", port))
}

func otherFamilySecond(addresses []netip.Addr) []netip.Addr {
	ordered := slices.Clone(addresses)
	if i := slices.IndexFunc(ordered, func(ip netip.Addr) bool { return ip.Unmap().Is4() != ordered[0].Unmap().Is4() }); i > 1 {
		ordered[1], ordered[i] = ordered[i], ordered[1]
	}
	return ordered
}

// recent is a small map whose entries are dated. It starts afresh when it is full.
type recent[K comparable, V any] struct {
	mu      sync.Mutex
	entries map[K]dated[V]
}

type dated[V any] struct {
	value V
	at    time.Time
}

func (r *recent[K, V]) put(key K, value V) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.entries == nil || len(r.entries) >= maxRemembered {
		r.entries = map[K]dated[V]{}
	}
	r.entries[key] = dated[V]{value, time.Now()}
}

func (r *recent[K, V]) get(key K, maxAge time.Duration) (value V, ok bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if entry, found := r.entries[key]; found && time.Since(entry.at) <= maxAge {
		return entry.value, true
	}
	return value, false
}
