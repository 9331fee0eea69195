package proxy

import (
	"bufio"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/base64"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"

	"golang.org/x/net/http/httpproxy"
	socks "golang.org/x/net/proxy"

	"github.com/pilothouse-dev/pilothouse/internal/guard/hosts"
)

// Upstream returns the user's proxy for a URL, or nil to connect directly.
type Upstream func(*url.URL) (*url.URL, error)

// UserProxy reads the proxy variables or, when none is set, the system's settings. It is nil when there is no proxy.
func UserProxy() Upstream {
	settings := *httpproxy.FromEnvironment()
	all := cmp.Or(os.Getenv("ALL_PROXY"), os.Getenv("all_proxy"))
	settings.HTTPProxy, settings.HTTPSProxy = cmp.Or(settings.HTTPProxy, all), cmp.Or(settings.HTTPSProxy, all)
	if settings.HTTPProxy == "" && settings.HTTPSProxy == "" {
		settings = systemProxy()
	}
	if settings.HTTPProxy == "" && settings.HTTPSProxy == "" {
		return nil
	}
	return settings.ProxyFunc()
}

// tunnel connects to h through the user's proxy.
func (d *Dialer) tunnel(ctx context.Context, via *url.URL, h hosts.Host) (conn net.Conn, err error) {
	switch via.Scheme {
	case "http", "https":
		conn, err = d.httpTunnel(ctx, via, h)
	default:
		var dialer socks.Dialer
		if dialer, err = socks.FromURL(via, dialFunc(d.connect)); err == nil {
			conn, err = dialer.(socks.ContextDialer).DialContext(ctx, "tcp", h.Address())
		}
	}
	if err != nil {
		return nil, fmt.Errorf("the proxy at %s: %w", via.Host, err)
	}
	return conn, nil
}

func (d *Dialer) httpTunnel(ctx context.Context, via *url.URL, h hosts.Host) (net.Conn, error) {
	proxy, err := hosts.FromURL(via.Scheme + "://" + via.Host)
	if err != nil {
		return nil, err
	}
	raw, err := d.connect(ctx, "tcp", proxy.Address())
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, func() { raw.Close() })()
	conn := raw
	if via.Scheme == "https" {
		conn = tls.Client(raw, &tls.Config{ServerName: proxy.Name})
	}
	if err := requestTunnel(conn, via.User, h); err != nil {
		conn.Close()
		return nil, err
	}
	return conn, nil
}

func requestTunnel(conn net.Conn, login *url.Userinfo, h hosts.Host) error {
	request := &http.Request{Method: http.MethodConnect, URL: &url.URL{Opaque: h.Address()}, Host: h.Address(), Header: http.Header{}}
	if login != nil {
		password, _ := login.Password()
		request.Header.Set("Proxy-Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(login.Username()+":"+password)))
	}
	if err := request.Write(conn); err != nil {
		return err
	}
	// The browser speaks first in a tunnel, so the reader cannot have taken anything past the reply.
	reply, err := http.ReadResponse(bufio.NewReader(conn), request) //nolint:bodyclose // the body is the tunnel
	if err != nil {
		return err
	}
	switch reply.StatusCode {
	case http.StatusOK:
		return nil
	case http.StatusProxyAuthRequired:
		return errProxyLogin
	}
	return fmt.Errorf("status %d", reply.StatusCode)
}

var errProxyLogin = errors.New("the proxy wants a login; give it in HTTPS_PROXY and HTTP_PROXY, as http://user:password@host:port")

type dialFunc func(ctx context.Context, network, address string) (net.Conn, error)

func (f dialFunc) DialContext(ctx context.Context, network, address string) (net.Conn, error) {
	return f(ctx, network, address)
}

func (f dialFunc) Dial(network, address string) (net.Conn, error) {
	return f(context.Background(), network, address)
}
