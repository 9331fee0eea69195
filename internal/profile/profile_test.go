package profile

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"testing/synctest"
)

func hold(t *testing.T, home string) *profile {
	t.Helper()
	p, err := open(t.Context(), home, "work")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = p.close() })
	return p
}

func TestAHeldProfileNamesItsOwner(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		home := t.TempDir()
		first := hold(t, home)
		if _, err := open(t.Context(), home, "work"); err == nil || !strings.Contains(err.Error(), fmt.Sprint("process ", os.Getpid())) {
			t.Errorf("got %v", err)
		}
		_ = first.close()
		hold(t, home)
	})
}

func TestADeadBrowsersLockIsCleared(t *testing.T) {
	home := t.TempDir()
	p := hold(t, home)
	lock := filepath.Join(p.dataDir(), "SingletonLock")
	if err := os.Symlink("another-machine-1", lock); err != nil {
		t.Skip("no links here:", err)
	}
	_ = p.close()
	hold(t, home)
	if _, err := os.Lstat(lock); err == nil {
		t.Error("the lock is still there")
	}
}

func TestAProfileKeepsToOneBrowser(t *testing.T) {
	p := hold(t, t.TempDir())
	browser := func() (string, func() (string, error)) {
		path := filepath.Join(t.TempDir(), "chrome")
		return path, func() (string, error) { return path, os.WriteFile(path, nil, 0o700) }
	}
	first, findFirst := browser()
	second, findSecond := browser()
	for _, find := range []func() (string, error){findFirst, findSecond} {
		if path, lost, err := p.browser(find, false); path != first || lost != "" || err != nil {
			t.Errorf("got %s, %q, %v", path, lost, err)
		}
	}
	if _, _, err := p.browser(findSecond, true); err == nil {
		t.Error("another browser was let in")
	}
	os.Remove(first)
	if path, lost, err := p.browser(findSecond, false); path != second || !strings.Contains(lost, "may be lost") || err != nil {
		t.Errorf("once the first is gone: got %s, %q, %v", path, lost, err)
	}
}

func TestAReleasedProfileKeepsItsBrowser(t *testing.T) {
	const released = `{"version":1,"browser":"/usr/bin/chromium","owner":"pilothouse browse (process 12219, since Jan 2 08:38)"}`
	home := t.TempDir()
	if err := os.CopyFS(home, fstest.MapFS{"profiles/work/profile.json": {Data: []byte(released)}}); err != nil {
		t.Fatal(err)
	}
	p := hold(t, home)
	if r, err := p.read(); r.Browser != "/usr/bin/chromium" || p.dataDir() != filepath.Join(home, "profiles", "work", "data") {
		t.Errorf("got %+v in %s, %v", r, p.dataDir(), err)
	}
}
