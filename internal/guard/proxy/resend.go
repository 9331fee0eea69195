package proxy

import (
	"bytes"
	"errors"
	"io"
	"net"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/pilothouse-dev/pilothouse/internal/guard/hosts"
)

// When a connection that it has used before ends without an answer, Chromium sends the request again, even a POST
// that the site has acted on. It does not after a faulty answer, so the proxy gives it one: this is invalid as
// HTTP, and as TLS.
const faultyAnswer = "HTTP/1.1 502 Dropped\r\nContent-Length: 1\r\nContent-Length: 2\r\n\r\n"

const (
	// newsLimit is how long the browser is given to announce a request, or its answer.
	newsLimit = 200 * time.Millisecond
	// maxChatter is the most bytes that TLS and HTTP/2 are taken to send of their own, short of an answer.
	maxChatter   = 128
	tlsHandshake = 0x16
)

var errDropped = errors.New("the site closed the connection without an answer, and may have acted on the request")

// exchange passes the browser's bytes on to a site, and keeps count of whose turn it is.
type exchange struct {
	site net.Conn
	tls  atomic.Bool
	// asked counts the browser's writes, and heard the site's bytes since the latest.
	asked, heard atomic.Int64
}

func (e *exchange) Write(data []byte) (int, error) {
	if e.asked.Add(1) == 1 {
		e.tls.Store(data[0] == tlsHandshake)
	}
	e.heard.Store(0)
	return e.site.Write(data)
}

func (e *exchange) unanswered() bool {
	return e.asked.Load() > 0 && (e.heard.Load() == 0 || e.tls.Load() && e.heard.Load() <= maxChatter)
}

// answer passes the site's bytes on to the browser, until either of them ends the connection.
func (s *Server) answer(browser io.Writer, e *exchange, h hosts.Host) {
	buffer := make([]byte, 32<<10)
	for {
		n, err := e.site.Read(buffer)
		data, goodbye := buffer[:n], []byte(nil)
		if e.tls.Load() {
			data, goodbye = cutAlert(data)
		}
		e.heard.Add(int64(len(data)))
		if _, err := browser.Write(data); err != nil {
			return
		}
		if (len(goodbye) > 0 || err != nil && !errors.Is(err, net.ErrClosed)) && s.dropsWrite(e, h) {
			s.failures.put(h, errDropped)
			_, _ = io.WriteString(browser, faultyAnswer)
			return
		}
		if len(goodbye) > 0 {
			_, err = browser.Write(goodbye)
		}
		if err != nil {
			return
		}
	}
}

// dropsWrite reports whether a connection that the site is ending may hold a write with no answer. One that the
// browser starts meanwhile has not reached the site.
func (s *Server) dropsWrite(e *exchange, h hosts.Host) bool {
	asked := e.asked.Load()
	if !e.unanswered() {
		return false
	}
	time.Sleep(newsLimit)
	return e.asked.Load() == asked && s.writing(h)
}

func answerFaultily(w http.ResponseWriter) {
	if browser, _, err := http.NewResponseController(w).Hijack(); err == nil {
		_, _ = io.WriteString(browser, faultyAnswer)
		browser.Close()
	}
}

// cutAlert splits off a last record with the type and size of the alert that ends a TLS connection: in TLS 1.3,
// and in TLS 1.2 with AES-GCM or ChaCha20.
func cutAlert(data []byte) (before, alert []byte) {
	for _, header := range []string{"\x17\x03\x03\x00\x13", "\x15\x03\x03\x00\x1a", "\x15\x03\x03\x00\x12"} {
		if at := len(data) - len(header) - int(header[4]); at >= 0 && bytes.HasPrefix(data[at:], []byte(header)) {
			return data[:at], data[at:]
		}
	}
	return data, nil
}
