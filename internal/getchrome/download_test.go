package getchrome

import (
	"bytes"
	"context"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pilothouse-dev/pilothouse/internal/getchrome/getchrometest"
)

type file = getchrometest.File

func quiet(int64, int64) {}

func TestDownloadUnpacksEachLayout(t *testing.T) {
	const app = "chrome-mac-arm64/Google Chrome for Testing.app/Contents/"
	for build, files := range map[Build][]file{
		{false, "linux64"}: {{Name: "chrome-linux64/", Mode: fs.ModeDir}, {Name: "chrome-linux64/chrome", Content: "program", Mode: 0o755}},
		{true, "win64"}:    {{Name: "chrome-headless-shell-win64/chrome-headless-shell.exe", Content: "program", Mode: 0o755}},
		{false, "mac-arm64"}: {
			{Name: app + "Versions/1/Google Chrome for Testing", Content: "program", Mode: 0o755},
			{Name: app + "MacOS", Content: "Versions/1", Mode: fs.ModeSymlink | 0o777},
		},
	} {
		archive, home := getchrometest.Zip(files...), t.TempDir()
		var done, total int64
		version, err := build.Download(t.Context(), getchrometest.Serve(t, func(string) []byte { return archive }), home, func(d, n int64) { done, total = d, n })
		if err != nil || version != getchrometest.Version {
			t.Fatalf("%v: got %q, %v", build, version, err)
		}
		content, _ := os.ReadFile(build.Executable(home))
		if info, err := os.Stat(build.Executable(home)); err != nil || info.Mode()&0o100 == 0 || string(content) != "program" {
			t.Errorf("%v: got %q, %v", build, content, err)
		}
		if done != int64(len(archive)) || total != done {
			t.Errorf("progress ended at %d of %d", done, total)
		}
	}
}

func TestAFailedDownloadKeepsTheEarlierOne(t *testing.T) {
	build, home := Build{Platform: "linux64"}, t.TempDir()
	good := getchrometest.Zip(file{Name: "chrome-linux64/chrome", Content: "program", Mode: 0o755})
	serve := func(archive []byte) string { return getchrometest.Serve(t, func(string) []byte { return archive }) }
	if _, err := build.Download(t.Context(), serve(good), home, quiet); err != nil {
		t.Fatal(err)
	}
	for want, index := range map[string]string{
		"not a valid zip": serve(good[:len(good)/2]),
		"checksum":        serve(bytes.Replace(good, []byte("program"), []byte("pr0gram"), 1)),
		"does not hold":   serve(getchrometest.Zip(file{Name: "other"})),
		"escapes":         serve(getchrometest.Zip(file{Name: "../../outside"})),
		"404":             serve(good) + "x",
	} {
		if _, err := build.Download(t.Context(), index, home, quiet); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	if _, err := build.Download(ctx, serve(good), home, func(int64, int64) { interrupt() }); err == nil {
		t.Error("an interrupted download succeeded")
	}
	if _, err := (Build{Platform: "plan9"}).Download(t.Context(), serve(good), home, quiet); err == nil || !strings.Contains(err.Error(), "there is no Chrome") {
		t.Errorf("got %v", err)
	}
	left, _ := filepath.Glob(filepath.Join(home, "*", "*"))
	if content, _ := os.ReadFile(build.Executable(home)); len(left) != 1 || string(content) != "program" {
		t.Errorf("left %v, with %q", left, content)
	}
}

func TestOnlyLoopbackMayDoWithoutTLS(t *testing.T) {
	for address, want := range map[string]bool{"https://mirror.example/a": true, "http://[::1]:8/a": true, "http://mirror.example/a": false} {
		if parsed, _ := url.Parse(address); (checkSecure(parsed) == nil) != want {
			t.Errorf("%s: want %v", address, want)
		}
	}
}
