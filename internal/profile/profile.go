// Package profile keeps named browser profiles, whose sign-ins last from one start to the next.
package profile

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/pilothouse-dev/pilothouse/internal/atomicfile"
)

const (
	recordVersion = 1
	// handoverLimit lets an owner that is on its way out finish writing its cookies.
	handoverLimit = 2 * time.Second
	pollEvery     = 50 * time.Millisecond
)

// profile is a named profile that this process holds.
type profile struct {
	name, folder string
	lock         *flock.Flock
}

// record is what is stored beside the browser's own data.
type record struct {
	Version int `json:"version"`
	// Browser is the one that wrote the data. Another build may be unable to read the cookies, and then drops them.
	Browser string `json:"browser"`
	// Owner describes the latest process to take the lock.
	Owner string `json:"owner"`
}

// open takes the profile of that name under home, and makes it when it is new. The system frees the lock of a
// process that dies; the error for one that is held names its owner.
func open(ctx context.Context, home, name string) (*profile, error) {
	folder := filepath.Join(home, "profiles", name)
	p := &profile{name: name, folder: folder, lock: flock.New(filepath.Join(folder, "lock"))}
	if err := os.MkdirAll(p.dataDir(), 0o700); err != nil {
		return nil, err
	}
	for deadline := time.Now().Add(handoverLimit); ; {
		owner, err := p.take()
		switch {
		case err != nil:
			return nil, errors.Join(err, p.close())
		case owner == "":
			return p, nil
		case time.Now().After(deadline):
			return nil, fmt.Errorf("the profile %q is in use by %s. Close that, or use another profile; agents can share one through `pilothouse serve --http`", name, owner)
		}
		select {
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		case <-time.After(pollEvery):
		}
	}
}

// take returns who holds the profile, or "" once this process does.
func (p *profile) take() (owner string, err error) {
	locked, err := p.lock.TryLock()
	if err != nil {
		return "", err
	}
	if !locked {
		if r, err := p.read(); err == nil && r.Owner != "" {
			return r.Owner, nil
		}
		return "another process", nil
	}
	if owner := p.runningBrowser(); owner != "" {
		return owner, p.close()
	}
	// Chromium keeps a dead lock when the machine's name has changed, as it does in every new container.
	// Without Sessions, it keeps session cookies and opens none of the old tabs.
	for _, stale := range []string{"SingletonLock", "SingletonSocket", "SingletonCookie", "Default/Sessions"} {
		if err := os.RemoveAll(filepath.Join(p.dataDir(), stale)); err != nil {
			return "", err
		}
	}
	return "", p.update(func(r *record) {
		r.Owner = fmt.Sprintf("%s (process %d, since %s)", command(), os.Getpid(), time.Now().Format("Jan 2 15:04"))
	})
}

// command names the program and its subcommand, and leaves out arguments, which may be private.
func command() string {
	name := filepath.Base(os.Args[0])
	if len(os.Args) > 1 && strings.Trim(os.Args[1], "abcdefghijklmnopqrstuvwxyz") == "" {
		return name + " " + os.Args[1]
	}
	return name
}

// runningBrowser describes a browser that has the data open without the lock, such as one whose starter was killed.
func (p *profile) runningBrowser() string {
	socket, _ := os.Readlink(filepath.Join(p.dataDir(), "SingletonSocket"))
	conn, err := net.DialTimeout("unix", socket, time.Second)
	if err != nil {
		return ""
	}
	conn.Close()
	machineAndProcess, _ := os.Readlink(filepath.Join(p.dataDir(), "SingletonLock"))
	return fmt.Sprintf("a browser (process %s)", machineAndProcess[strings.LastIndexByte(machineAndProcess, '-')+1:])
}

// dataDir is the browser's --user-data-dir.
func (p *profile) dataDir() string { return filepath.Join(p.folder, "data") }

// browser returns the browser that the profile belongs to. A new profile takes the one that find returns, as does
// a profile whose browser is gone; lost then says so. chosen means that the user named what find returns.
func (p *profile) browser(find func() (string, error), chosen bool) (path, lost string, err error) {
	r, err := p.read()
	if err != nil {
		return "", "", err
	}
	own, missing := os.Stat(r.Browser)
	if missing == nil && !chosen {
		return r.Browser, "", nil
	}
	if path, err = find(); err != nil {
		return "", "", err
	}
	if found, err := os.Stat(path); missing == nil && (err != nil || !os.SameFile(own, found)) {
		return "", "", fmt.Errorf("the profile %q belongs to %s, and %s could lose its sign-ins. Unset PILOTHOUSE_CHROME, or use another profile", p.name, r.Browser, path)
	}
	if missing != nil && r.Browser != "" {
		lost = fmt.Sprintf("The profile %q was made by %s, which is gone, so its sign-ins may be lost.", p.name, r.Browser)
	}
	return path, lost, p.update(func(r *record) { r.Browser = path })
}

// close frees the profile. The browser must have ended.
func (p *profile) close() error { return p.lock.Unlock() }

func (p *profile) recordPath() string { return filepath.Join(p.folder, "profile.json") }

func (p *profile) read() (r record, err error) {
	data, err := os.ReadFile(p.recordPath())
	if errors.Is(err, fs.ErrNotExist) {
		return record{Version: recordVersion}, nil
	} else if err != nil {
		return r, err
	}
	if json.Unmarshal(data, &r) != nil || r.Version != recordVersion {
		return r, fmt.Errorf("%s is damaged, or was written by a later release", p.recordPath())
	}
	return r, nil
}

func (p *profile) update(change func(*record)) error {
	r, err := p.read()
	if err != nil {
		return err
	}
	change(&r)
	data, err := json.Marshal(r)
	if err != nil {
		return err
	}
	return atomicfile.Write(p.recordPath(), data, 0o600)
}
