package proxy

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"net"
	"net/http"
	"net/url"
	"time"

	"github.com/pilothouse-dev/pilothouse/internal/guard/hosts"
)

// Transport makes the program's own requests under the same rules on addresses as the browser's.
type Transport struct {
	dialer *Dialer
	pool   *http.Transport
}

type routeKey struct{}

// NewTransport returns a Transport that trusts roots, or the system's certificates when roots is nil.
func NewTransport(d *Dialer, roots *x509.CertPool) *Transport {
	return &Transport{dialer: d, pool: &http.Transport{
		Proxy: func(r *http.Request) (*url.URL, error) { return r.Context().Value(routeKey{}).(route).via, nil },
		DialContext: func(ctx context.Context, network, address string) (net.Conn, error) {
			ctx, cancel := context.WithTimeout(ctx, connectLimit)
			defer cancel()
			r := ctx.Value(routeKey{}).(route)
			if r.via != nil {
				return d.connect(ctx, network, address)
			}
			h, err := hosts.FromAddress(address)
			if err != nil {
				return nil, err
			}
			return d.race(ctx, r.addresses, h.Port)
		},
		TLSClientConfig:     &tls.Config{RootCAs: roots},
		ForceAttemptHTTP2:   true,
		TLSHandshakeTimeout: connectLimit,
		IdleConnTimeout:     time.Minute,
		MaxIdleConnsPerHost: 6,
	}}
}

// RoundTrip judges each request, so a connection that is kept open outlives no permission.
func (t *Transport) RoundTrip(request *http.Request) (*http.Response, error) {
	h, err := hosts.FromURL(request.URL.String())
	var r route
	if err == nil {
		r, err = t.dialer.route(request.Context(), request.URL.Scheme, h)
	}
	if err != nil {
		if request.Body != nil {
			request.Body.Close()
		}
		return nil, err
	}
	return t.pool.RoundTrip(request.WithContext(context.WithValue(request.Context(), routeKey{}, r)))
}

// CloseIdleConnections lets go of the connections that are not in use.
func (t *Transport) CloseIdleConnections() { t.pool.CloseIdleConnections() }
