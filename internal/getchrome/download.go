// Package getchrome gets a browser onto a machine that has none.
package getchrome

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"time"
)

// Index lists the current builds of Chrome for Testing (https://github.com/GoogleChromeLabs/chrome-for-testing).
const Index = "https://googlechromelabs.github.io/chrome-for-testing/last-known-good-versions-with-downloads.json"

const (
	maxIndexBytes   = 4 << 20
	maxArchiveBytes = 1 << 30
	stallLimit      = 30 * time.Second
)

// Build is one download of Chrome for Testing.
type Build struct {
	// Shell asks for the headless shell, which is smaller and faster, and has no window.
	Shell bool
	// Platform is the service's name for a system and processor.
	Platform string
}

// ThisPlatform returns the Platform of this machine, or "" when there is none.
func ThisPlatform() string {
	return map[string]string{
		"linux/amd64": "linux64", "linux/arm64": "linux-arm64", "darwin/amd64": "mac-x64", "darwin/arm64": "mac-arm64",
		"windows/amd64": "win64", "windows/arm64": "win64", // Windows on Arm emulates it.
	}[runtime.GOOS+"/"+runtime.GOARCH]
}

func (b Build) product() string {
	if b.Shell {
		return "chrome-headless-shell"
	}
	return "chrome"
}

// Dir returns the build's folder below Pilothouse's home. It has the name of the folder in the archive.
func (b Build) Dir(home string) string {
	return filepath.Join(home, "browser", b.product()+"-"+b.Platform)
}

// Executable returns where the build's program is, once it has been downloaded.
func (b Build) Executable(home string) string {
	name := b.product()
	switch {
	case b.Platform == "win64":
		name += ".exe"
	case !b.Shell && (b.Platform == "mac-x64" || b.Platform == "mac-arm64"):
		name = "Google Chrome for Testing.app/Contents/MacOS/Google Chrome for Testing"
	}
	return filepath.Join(b.Dir(home), name)
}

// Progress hears how many bytes have arrived. total is -1 when the server does not say.
type Progress func(done, total int64)

// Download puts the current stable release of a build below home, and returns its version.
// A download that fails leaves nothing behind, and an earlier one as it was.
func (b Build) Download(ctx context.Context, index, home string, progress Progress) (string, error) {
	version, address, err := b.lookUp(ctx, index)
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(filepath.Dir(b.Dir(home)), 0o700); err != nil {
		return "", err
	}
	staging, err := os.MkdirTemp(filepath.Dir(b.Dir(home)), ".download-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(staging)
	archive, err := os.Create(filepath.Join(staging, "archive.zip"))
	if err != nil {
		return "", err
	}
	if err := errors.Join(fetch(ctx, address, archive, maxArchiveBytes, progress), archive.Close()); err != nil {
		return "", err
	}
	if err := unzip(ctx, archive.Name(), filepath.Dir(b.Dir(staging))); err != nil {
		return "", fmt.Errorf("unpacking %s: %w", address, err)
	}
	if _, err := os.Stat(b.Executable(staging)); err != nil {
		return "", fmt.Errorf("%s does not hold %s", address, filepath.Base(b.Executable(staging)))
	}
	if err := os.RemoveAll(b.Dir(home)); err != nil {
		return "", err
	}
	return version, os.Rename(b.Dir(staging), b.Dir(home))
}

func (b Build) lookUp(ctx context.Context, index string) (version, address string, err error) {
	var body bytes.Buffer
	if err := fetch(ctx, index, &body, maxIndexBytes, func(int64, int64) {}); err != nil {
		return "", "", err
	}
	var listing struct {
		Channels map[string]struct {
			Version   string
			Downloads map[string][]struct{ Platform, URL string }
		}
	}
	if err := json.Unmarshal(body.Bytes(), &listing); err != nil {
		return "", "", fmt.Errorf("%s is not a list of Chrome for Testing builds: %w", index, err)
	}
	stable := listing.Channels["Stable"]
	for _, download := range stable.Downloads[b.product()] {
		if download.Platform == b.Platform {
			return stable.Version, download.URL, nil
		}
	}
	return "", "", fmt.Errorf("there is no Chrome for Testing for %s/%s", runtime.GOOS, runtime.GOARCH)
}

// checkSecure insists on TLS, which is all that vouches for the program: the service publishes no checksums.
func checkSecure(address *url.URL) error {
	if ip, err := netip.ParseAddr(address.Hostname()); address.Scheme == "https" || address.Hostname() == "localhost" || err == nil && ip.IsLoopback() {
		return nil
	}
	return fmt.Errorf("%s is not an https address", address.Redacted())
}

// secureTransport checks every request, so redirects too.
type secureTransport struct{}

func (secureTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	if err := checkSecure(request.URL); err != nil {
		return nil, err
	}
	return http.DefaultTransport.RoundTrip(request)
}

func fetch(ctx context.Context, address string, into io.Writer, limit int64, progress Progress) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stall := time.AfterFunc(stallLimit, func() { cancel(fmt.Errorf("nothing arrived for %s", stallLimit)) })
	defer stall.Stop()

	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return err
	}
	client := http.Client{Transport: secureTransport{}}
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s answered %s", request.URL.Redacted(), response.Status)
	}
	var done int64
	total := response.ContentLength
	counter := writerFunc(func(chunk []byte) (int, error) {
		if done += int64(len(chunk)); max(done, total) > limit {
			return 0, fmt.Errorf("it is larger than %d MiB", limit>>20)
		}
		stall.Reset(stallLimit)
		progress(done, total)
		return into.Write(chunk)
	})
	if _, err := io.Copy(counter, response.Body); err != nil {
		return fmt.Errorf("downloading %s: %w", request.URL.Redacted(), err)
	}
	return nil
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(chunk []byte) (int, error) { return f(chunk) }
