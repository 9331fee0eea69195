// Package atomicfile replaces a file so that a reader, or a crash, sees either all of the old one or all of the new.
package atomicfile

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Write replaces the file at path, keeping its mode and owner. A new file gets the mode given.
// It replaces a symbolic link instead of following it.
func Write(path string, content []byte, mode fs.FileMode) error {
	return Stream(path, mode, func(file io.Writer) error {
		_, err := file.Write(content)
		return err
	})
}

// Stream is Write for content that a function writes.
func Stream(path string, mode fs.FileMode, write func(io.Writer) error) error {
	temporary, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".*")
	if err != nil {
		return &fs.PathError{Op: "write", Path: path, Err: errors.Unwrap(err)} // The temporary name means nothing to a user.
	}
	defer os.Remove(temporary.Name())
	if old, err := os.Stat(path); err == nil {
		mode = old.Mode()
		keepOwner(temporary, old)
	}
	if err := errors.Join(write(temporary), temporary.Chmod(mode), temporary.Sync(), temporary.Close()); err != nil {
		return err
	}
	return os.Rename(temporary.Name(), path)
}
