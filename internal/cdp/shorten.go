package cdp

import (
	"bufio"
	"bytes"
	"io"
	"slices"
	"unicode/utf8"
)

const (
	// wholeBytes of an event are left as they are. That is twice the longest address that Chromium requests.
	wholeBytes = 4 << 20
	// laterStringBytes is what a string may keep after that. Names and ids are shorter.
	laterStringBytes = 1 << 10
)

// reports are the events and domains in which a page can put a text, an address or a body of any length, and of
// which only the start is used.
var reports = []string{
	"Runtime.consoleAPICalled", "Runtime.exceptionThrown", "Browser.downloadWillBegin", "Fetch.", "Network.", "Page.",
}

// Shorten cuts the strings of huge reports as they come out of a browser's pipe, since decoding a message takes many
// times its size. A string that is cut ends with "…". All other messages pass unchanged.
func Shorten(pipe io.ReadCloser) io.ReadCloser {
	return &shortener{Closer: pipe, pipe: bufio.NewReaderSize(pipe, 64<<10)}
}

type shortener struct {
	io.Closer
	pipe   *bufio.Reader
	unread []byte
	// cutter is set within a report that is longer than the buffer.
	cutter     *cutter
	midMessage bool
}

func (s *shortener) Read(into []byte) (int, error) {
	for len(s.unread) == 0 {
		part, err := s.pipe.ReadSlice(0)
		if len(part) == 0 {
			return 0, err
		}
		if !s.midMessage {
			if s.cutter = nil; err != nil && isReport(part) {
				s.cutter = &cutter{}
			}
		}
		if s.unread, s.midMessage = part, err != nil; s.cutter != nil {
			s.unread = s.cutter.cut(part)
		}
	}
	count := copy(into, s.unread)
	s.unread = s.unread[count:]
	return count, nil
}

func isReport(start []byte) bool {
	return slices.ContainsFunc(reports, func(method string) bool {
		return bytes.HasPrefix(start, []byte(`{"method":"`+method))
	})
}

// cutter follows the strings of one message through its parts.
type cutter struct {
	kept                    []byte
	total, stringBytes      int
	inString, escaped, full bool
	// digits counts those still to come of a \uXXXX.
	digits int
}

// cut returns what is kept of a part, which is valid until the next call.
func (c *cutter) cut(part []byte) []byte {
	c.kept = c.kept[:0]
	for _, b := range part {
		c.total++
		c.stringBytes++
		switch {
		case c.escaped:
			if c.escaped = false; b == 'u' {
				c.digits = 4
			}
		case c.digits > 0:
			c.digits--
		case b == '"':
			c.inString, c.stringBytes, c.full = !c.inString, 0, false
		case c.inString:
			if !c.full && c.total > wholeBytes && c.stringBytes > laterStringBytes && utf8.RuneStart(b) {
				c.kept, c.full = append(c.kept, "…"...), true
			}
			c.escaped = b == '\\'
		}
		if !c.full {
			c.kept = append(c.kept, b)
		}
	}
	return c.kept
}
