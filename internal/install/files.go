package install

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/pilothouse-dev/pilothouse/internal/atomicfile"
)

const (
	maxFileBytes  = 256 << 20
	byteOrderMark = "\uFEFF"
)

// file is one of the user's files, with the edits that are yet to be saved.
type file struct {
	// path is the name that the client uses, and target the file itself, behind any links.
	path, target string
	existed      bool
	mode         fs.FileMode
	// saved is what the disk holds, and text what it is to hold, both after the mark.
	mark, saved, text string
	// disposable files are removed instead of being left empty.
	disposable bool
}

func (f *file) edit(change func(text string) (string, error)) error {
	text, err := change(f.text)
	if err != nil {
		return fmt.Errorf("%s: %w", f.path, err)
	}
	f.text = text
	return nil
}

// fileSet opens each file once, however many clients or links lead to it.
type fileSet struct {
	// within is the folder that no link may lead out of, or "".
	within string
	opened map[string]*file
}

func (s *fileSet) open(path string) (*file, error) {
	target, err := resolve(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if f := s.opened[target]; f != nil {
		return f, nil
	}
	if relative, _ := filepath.Rel(s.within, target); s.within != "" && !filepath.IsLocal(relative) {
		return nil, fmt.Errorf("%s links to %s, which is outside the project", path, target)
	}
	f := &file{path: path, target: target}
	if err := f.read(); err != nil {
		return nil, err
	}
	s.opened[target] = f
	return f, nil
}

// resolve follows the links in a path whose end need not exist. Dotfile managers link both files and folders.
func resolve(path string) (string, error) {
	target, err := filepath.EvalSymlinks(path)
	if !errors.Is(err, fs.ErrNotExist) || filepath.Dir(path) == path {
		return target, err
	}
	if link, err := os.Readlink(path); err == nil {
		return "", fmt.Errorf("it links to %s, which does not exist", link)
	}
	dir, err := resolve(filepath.Dir(path))
	return filepath.Join(dir, filepath.Base(path)), err
}

func (f *file) read() error {
	info, err := os.Stat(f.target)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	if !info.Mode().IsRegular() || info.Size() > maxFileBytes {
		return fmt.Errorf("%s is not a plain file of at most %d MiB", f.path, maxFileBytes>>20)
	}
	content, err := os.ReadFile(f.target)
	if err != nil {
		return err
	}
	text, marked := strings.CutPrefix(string(content), byteOrderMark)
	if strings.ContainsRune(text, 0) {
		return fmt.Errorf("%s is not UTF-8 text (it may be UTF-16); save it as UTF-8", f.path)
	}
	if marked {
		f.mark = byteOrderMark
	}
	f.existed, f.mode, f.saved, f.text = true, info.Mode(), text, text
	return nil
}

// pending says what saving the file would do.
func (f *file) pending() Verb {
	switch {
	case f.text == f.saved:
		return Unchanged
	case !f.existed:
		return Created
	case f.text == "" && f.disposable:
		return Removed
	}
	return Updated
}

func (f *file) checkWritable() error {
	if f.existed && f.pending() != Unchanged && f.mode&0o200 == 0 {
		return fmt.Errorf("%s is read-only", f.path)
	}
	return nil
}

func (f *file) save(newMode fs.FileMode) error {
	// A running client may write to its own file at any time.
	now := file{path: f.path, target: f.target}
	if err := now.read(); err != nil {
		return err
	}
	if now.saved != f.saved {
		return fmt.Errorf("%s was changed by another program just now; try again", f.path)
	}
	if f.pending() == Removed {
		return os.Remove(f.target)
	}
	if err := os.MkdirAll(filepath.Dir(f.target), 0o755); err != nil {
		return err
	}
	return atomicfile.Write(f.target, []byte(f.mark+f.text), newMode)
}
