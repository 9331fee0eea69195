package proxy

import (
	"context"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/internal/guard/hosts"
)

// failureLifetime outlasts any one action.
const failureLifetime = 2 * time.Minute

// Server is the browser's proxy. It speaks SOCKS5, which passes the browser's bytes on as they are.
type Server struct {
	dialer *Dialer
	// writing reports whether the browser awaits the answer to a write on a host.
	writing func(hosts.Host) bool
	socks   net.Listener
	// plain takes http: requests when the user has a proxy, as most of those open tunnels to port 443 only.
	plain    net.Listener
	stop     context.CancelFunc
	running  sync.WaitGroup
	used     atomic.Bool
	failures recent[hosts.Host, error]

	mu      sync.Mutex
	tunnels map[net.Conn]hosts.Host
}

// Listen starts a Server on a free loopback port.
func Listen(d *Dialer, writing func(hosts.Host) bool) (*Server, error) {
	ctx, stop := context.WithCancel(context.Background())
	s := &Server{dialer: d, writing: writing, stop: stop, tunnels: map[net.Conn]hosts.Host{}}
	var err error
	if s.socks, err = listen(ctx); err == nil && d.Upstream != nil {
		s.plain, err = listen(ctx)
	}
	if err != nil {
		stop()
		return nil, err
	}
	s.running.Go(func() { s.serveSOCKS(ctx) })
	if s.plain != nil {
		s.running.Go(s.servePlain)
	}
	return s, nil
}

func listen(ctx context.Context) (net.Listener, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err == nil {
		context.AfterFunc(ctx, func() { listener.Close() })
	}
	return listener, err
}

// Rules is the value of Chromium's --proxy-server.
func (s *Server) Rules() string {
	socks := "socks5://" + s.socks.Addr().String()
	if s.plain == nil {
		return socks
	}
	return "http=" + s.plain.Addr().String() + ";socks=" + socks
}

// Failure returns why the latest connection to h failed, or nil. The browser learns only that it did.
func (s *Server) Failure(h hosts.Host) error {
	err, _ := s.failures.get(h, failureLifetime)
	return err
}

// Used reports whether a browser has ever asked for a connection.
func (s *Server) Used() bool { return s.used.Load() }

// Drop cuts the open connections to h, so that the next request is judged afresh.
func (s *Server) Drop(h hosts.Host) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for conn, to := range s.tunnels {
		if to == h {
			conn.Close()
		}
	}
}

// Close cuts every connection and waits for the server to stop.
func (s *Server) Close() {
	s.stop()
	s.running.Wait()
}

func (s *Server) serveSOCKS(ctx context.Context) {
	for ctx.Err() == nil {
		if browser, err := s.socks.Accept(); err == nil {
			s.running.Go(func() { s.carry(ctx, browser) })
		} else if ctx.Err() == nil {
			time.Sleep(10 * time.Millisecond) // out of file descriptors, until a connection ends
		}
	}
}

func (s *Server) carry(ctx context.Context, browser net.Conn) {
	defer browser.Close()
	defer context.AfterFunc(ctx, func() { browser.Close() })()
	h, err := readSOCKSRequest(browser)
	if err != nil {
		return
	}
	s.used.Store(true)
	defer s.track(browser, h)()
	site, err := s.dialer.Dial(ctx, h)
	s.failures.put(h, err)
	writeSOCKSReply(browser, err == nil)
	if err != nil {
		return
	}
	// Browsers do not half-close, so the end of either direction ends both.
	turns := &exchange{site: site}
	s.running.Go(func() {
		_, _ = io.Copy(turns, browser)
		site.Close()
	})
	defer context.AfterFunc(ctx, func() { site.Close() })()
	s.answer(browser, turns, h)
}

func (s *Server) track(conn net.Conn, h hosts.Host) (forget func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.tunnels[conn] = h
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.tunnels, conn)
	}
}

func (s *Server) servePlain() {
	transport := NewTransport(s.dialer, nil)
	transport.pool.DisableCompression = true
	defer transport.CloseIdleConnections()
	record := func(r *http.Request, failure error) {
		if h, err := hosts.FromURL(r.URL.String()); err == nil {
			s.failures.put(h, failure)
		}
	}
	quiet := log.New(io.Discard, "", 0)
	server := &http.Server{ReadHeaderTimeout: connectLimit, ErrorLog: quiet, Handler: &httputil.ReverseProxy{
		// Out's query has lost the parameters that Go cannot parse.
		Rewrite:       func(r *httputil.ProxyRequest) { r.Out.URL.RawQuery = r.In.URL.RawQuery },
		Transport:     transport,
		FlushInterval: -1,
		ErrorLog:      quiet,
		ModifyResponse: func(reply *http.Response) error {
			if reply.StatusCode == http.StatusProxyAuthRequired {
				return errProxyLogin
			}
			record(reply.Request, nil)
			return nil
		},
		// An error page of ours would pass for the site's own.
		ErrorHandler: func(w http.ResponseWriter, r *http.Request, err error) {
			record(r, err)
			if (action.Request{Method: r.Method}).Writes() {
				answerFaultily(w)
			}
			panic(http.ErrAbortHandler)
		},
	}}
	defer server.Close()
	_ = server.Serve(s.plain) // ends when the listener is closed
}
