package ads

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/pilothouse-dev/pilothouse/internal/atomicfile"
)

const (
	listLifetime = 7 * 24 * time.Hour
	checkEvery   = time.Hour
	fetchLimit   = 2 * time.Minute
	maxListBytes = 64 << 20
)

// Lists keeps a Matcher up to date with the user's lists.
type Lists struct {
	sources  []string
	cacheDir string
	client   *http.Client

	matcher atomic.Pointer[Matcher]
	loaded  chan struct{}
	stop    context.CancelFunc
	stopped chan struct{}
}

// Load reads sources, which are paths and URLs, in the background. It uses the copies in cacheDir at once, and
// fetches those that are missing or a week old.
func Load(sources []string, cacheDir string, transport http.RoundTripper) *Lists {
	ctx, stop := context.WithCancel(context.Background())
	l := &Lists{
		sources: sources, cacheDir: cacheDir, client: &http.Client{Transport: transport, Timeout: fetchLimit},
		loaded: make(chan struct{}), stop: stop, stopped: make(chan struct{}),
	}
	go l.keepFresh(ctx)
	return l
}

// Blocks reports whether the lists block the request. It waits for the disk, and never for the network.
func (l *Lists) Blocks(r Request) bool {
	<-l.loaded
	return l.matcher.Load().Blocks(r)
}

// Close ends any fetch and waits for that.
func (l *Lists) Close() {
	l.stop()
	<-l.stopped
}

func (l *Lists) keepFresh(ctx context.Context) {
	defer close(l.stopped)
	read := l.read()
	close(l.loaded)
	for {
		for _, source := range l.sources {
			if err := l.refresh(ctx, source); err != nil && ctx.Err() == nil {
				slog.Warn("could not fetch an ad list", "list", redacted(source), "error", err)
			}
		}
		// Another process may have fetched them, or the user may have edited a file.
		if l.versions() != read {
			read = l.read()
		}
		// Parsing leaves several times the matcher's size behind, which an idle server would keep.
		debug.FreeOSMemory()
		select {
		case <-ctx.Done():
			return
		case <-time.After(checkEvery):
		}
	}
}

// read parses what is on the disk, and returns the versions that it saw.
func (l *Lists) read() (versions string) {
	versions = l.versions()
	var texts []string
	for _, source := range l.sources {
		if text, err := readFile(l.path(source)); err == nil {
			texts = append(texts, text)
		} else if !isURL(source) {
			slog.Warn("could not read an ad list", "error", err)
		}
	}
	l.matcher.Store(Parse(texts...))
	return versions
}

func (l *Lists) versions() (versions string) {
	for _, source := range l.sources {
		if info, err := os.Stat(l.path(source)); err == nil {
			versions += fmt.Sprintln(source, info.ModTime())
		}
	}
	return versions
}

func isURL(source string) bool { return strings.Contains(source, "://") }

// redacted leaves out a login and a query, either of which may hold a key.
func redacted(source string) string {
	source, _, _ = strings.Cut(source, "?")
	return source[strings.LastIndexByte(source, '@')+1:]
}

func (l *Lists) path(source string) string {
	if !isURL(source) {
		return source
	}
	return filepath.Join(l.cacheDir, fmt.Sprintf("%.8x.txt", sha256.Sum256([]byte(source))))
}

func (l *Lists) refresh(ctx context.Context, source string) error {
	path := l.path(source)
	if info, err := os.Stat(path); !isURL(source) || err == nil && time.Since(info.ModTime()).Abs() < listLifetime {
		return nil
	}
	text, err := l.fetch(ctx, source)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(l.cacheDir, 0o700); err != nil {
		return err
	}
	return atomicfile.Write(path, []byte(text), 0o600)
}

func (l *Lists) fetch(ctx context.Context, source string) (string, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, source, nil)
	if err != nil {
		return "", err
	}
	reply, err := l.client.Do(request)
	if err != nil {
		return "", errors.Unwrap(err) // without the URL
	}
	defer reply.Body.Close()
	if reply.StatusCode != http.StatusOK {
		return "", fmt.Errorf("status %d", reply.StatusCode)
	}
	text, err := readText(reply.Body, reply.ContentLength)
	// A hotel's sign-in page must not take the place of a good copy.
	if err == nil && (strings.HasPrefix(strings.TrimSpace(text), "<") || Parse(text).Empty()) {
		err = errors.New("the reply is not a filter list")
	}
	return text, err
}

func readFile(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return "", err
	}
	return readText(file, info.Size())
}

func readText(from io.Reader, sizeHint int64) (string, error) {
	var text strings.Builder
	text.Grow(int(min(max(sizeHint, 0), maxListBytes)))
	size, err := io.Copy(&text, io.LimitReader(transform.NewReader(from, unicode.BOMOverride(transform.Nop)), maxListBytes+1))
	if size > maxListBytes {
		return "", fmt.Errorf("the list is over %d MiB", maxListBytes>>20)
	}
	return text.String(), err
}
