// Package network puts the rules on hosts and the ad lists between a browser and the web.
package network

import (
	"context"
	"crypto/x509"
	"net/http"
	"path/filepath"
	"sync"

	"github.com/pilothouse-dev/pilothouse/internal/config"
	"github.com/pilothouse-dev/pilothouse/internal/guard/ads"
	"github.com/pilothouse-dev/pilothouse/internal/guard/hosts"
	"github.com/pilothouse-dev/pilothouse/internal/guard/proxy"
)

// Network is shared by all the sessions of a process. It starts nothing until a browser does.
type Network struct {
	Policy *hosts.Policy
	// Writes returns the URLs of the browser's writes that have no answer yet.
	Writes func() []string

	settings config.Settings
	dialer   func() *proxy.Dialer

	mu     sync.Mutex
	server *proxy.Server
	lists  *ads.Lists
}

// New returns the Network that the settings describe.
func New(settings config.Settings) *Network {
	return NewOn(settings, func(policy *hosts.Policy) *proxy.Dialer {
		return &proxy.Dialer{Policy: policy, Upstream: proxy.UserProxy()}
	})
}

// NewOn is New with a dialer of the caller's, which is made on first use.
func NewOn(settings config.Settings, dialer func(*hosts.Policy) *proxy.Dialer) *Network {
	n := &Network{
		Policy:   &hosts.Policy{Allowed: settings.AllowedHosts, Project: settings.ProjectHosts, AllowPrivate: settings.AllowPrivate},
		settings: settings,
	}
	n.dialer = sync.OnceValue(func() *proxy.Dialer { return dialer(n.Policy) })
	return n
}

// Open lets one origin be loopback or private, for every session, until release is called.
func (n *Network) Open(url string) (release func(), err error) {
	h, err := hosts.FromURL(url)
	if err != nil {
		return nil, err
	}
	shut, err := n.Policy.Open(url)
	return func() {
		shut()
		if server, _ := n.started(); server != nil && n.dialer().Judge(context.Background(), h) != nil {
			server.Drop(h)
		}
	}, err
}

// Close stops the proxy and any fetch of a list.
func (n *Network) Close() {
	n.mu.Lock()
	server, lists := n.server, n.lists
	n.server, n.lists = nil, nil // The next launch starts them again.
	n.mu.Unlock()
	if server != nil {
		server.Close()
	}
	if lists != nil {
		lists.Close()
	}
}

func (n *Network) started() (*proxy.Server, *ads.Lists) {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.server, n.lists
}

func (n *Network) start() (err error) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.lists == nil && len(n.settings.AdblockLists) > 0 {
		n.lists = ads.Load(n.settings.AdblockLists, filepath.Join(n.settings.Home, "cache", "ads"), n.listTransport())
	}
	if n.server == nil && n.settings.Attach == "" {
		n.server, err = proxy.Listen(n.dialer(), n.writing)
	}
	return err
}

// listTransport reaches the lists that the user named, even on a private host, without opening that to pages.
func (n *Network) listTransport() http.RoundTripper {
	policy := &hosts.Policy{}
	for _, source := range n.settings.AdblockLists {
		_, _ = policy.Open(source) // a path has no host to open
	}
	d := n.dialer()
	return proxy.NewTransport(&proxy.Dialer{Policy: policy, Upstream: d.Upstream, Resolve: d.Resolve, Connect: d.Connect}, n.roots())
}

// roots is nil, which means the system's, unless the user has named more authorities.
func (n *Network) roots() *x509.CertPool {
	if len(n.settings.Authorities) == 0 {
		return nil
	}
	roots, err := x509.SystemCertPool()
	if err != nil {
		roots = x509.NewCertPool()
	}
	for _, authority := range n.settings.Authorities {
		roots.AddCert(authority)
	}
	return roots
}
