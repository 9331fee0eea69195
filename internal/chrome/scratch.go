package chrome

import (
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

const (
	scratchPattern = "pilothouse-browser-*"
	// A folder this young may be one whose owner has not locked it yet.
	scratchGrace = 2 * time.Second
)

// scratch is a temporary folder that is locked while its owner lives, so that a killed owner's can be told.
type scratch struct {
	dir   string
	lock  *flock.Flock
	swept chan struct{}
}

func newScratch() (*scratch, error) {
	dir, err := os.MkdirTemp("", scratchPattern)
	if err != nil {
		return nil, err
	}
	s := &scratch{dir: dir, lock: lockOf(dir), swept: make(chan struct{})}
	if err := s.lock.Lock(); err != nil {
		return nil, errors.Join(err, os.RemoveAll(dir))
	}
	go s.sweep()
	return s, nil
}

func lockOf(dir string) *flock.Flock { return flock.New(filepath.Join(dir, "owner.lock")) }

func profileIn(dir string) string { return filepath.Join(dir, "profile") }

// sweep removes what killed processes have left. Another user's folders cannot be locked, and so stay.
func (s *scratch) sweep() {
	defer close(s.swept)
	dirs, _ := filepath.Glob(filepath.Join(os.TempDir(), scratchPattern))
	for _, dir := range dirs {
		info, err := os.Lstat(dir)
		if err != nil || !info.IsDir() || time.Since(info.ModTime()) < scratchGrace {
			continue
		}
		lock := lockOf(dir)
		if free, _ := lock.TryLock(); free {
			removeSocket(profileIn(dir))
			_ = errors.Join(lock.Close(), os.RemoveAll(dir)) // The next start tries again.
		}
	}
}

func (s *scratch) remove() error {
	<-s.swept
	err := s.lock.Close()
	// A helper process that is just exiting may still write, or hold a file open.
	for range 20 {
		if err = os.RemoveAll(s.dir); err == nil {
			break
		}
		time.Sleep(50 * time.Millisecond)
	}
	return err
}
