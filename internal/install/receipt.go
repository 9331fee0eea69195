package install

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/pilothouse-dev/pilothouse/internal/atomicfile"
	"github.com/pilothouse-dev/pilothouse/internal/configedit"
)

const receiptVersion = 1

// receipt records what Install made and cannot be told from what the user made: a file, a folder, an empty
// object. Without it Uninstall still removes the entry, and leaves those behind.
type receipt struct {
	Version int `json:"version"`
	// Made lists files and folders, and Traces is by file. Paths are relative to base, so a project can move.
	Made   []string                    `json:"made,omitempty"`
	Traces map[string]configedit.Trace `json:"traces,omitempty"`

	path, base string
	dirMode    fs.FileMode
}

func readReceipt(path, base string, dirMode fs.FileMode) (*receipt, error) {
	r := &receipt{Version: receiptVersion, Traces: map[string]configedit.Trace{}, path: path, base: base, dirMode: dirMode}
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return r, nil
	} else if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(content, r); err != nil || r.Traces == nil {
		return nil, fmt.Errorf("%s is damaged; delete it, and try again", path)
	}
	if r.Version > receiptVersion {
		return nil, fmt.Errorf("%s was written by a newer release of Pilothouse", path)
	}
	return r, nil
}

func (r *receipt) name(path string) string {
	if relative, err := filepath.Rel(r.base, path); err == nil {
		path = relative
	}
	return filepath.ToSlash(path)
}

func (r *receipt) made(path string) bool { return slices.Contains(r.Made, r.name(path)) }

// willMake notes a file that is about to be written, and the folders above it, where they do not exist yet.
func (r *receipt) willMake(path string) {
	for ; !exists(path) && path != filepath.Dir(path); path = filepath.Dir(path) {
		if !r.made(path) {
			r.Made = append(r.Made, r.name(path))
		}
	}
}

// release gives up the claim to a file, and removes the folders that were made for it and are now empty.
func (r *receipt) release(path string) {
	r.forget(path)
	for dir := filepath.Dir(path); r.made(dir) && os.Remove(dir) == nil; dir = filepath.Dir(dir) {
		r.forget(dir)
	}
}

func (r *receipt) forget(path string) {
	delete(r.Traces, r.name(path))
	r.Made = slices.DeleteFunc(r.Made, func(name string) bool { return name == r.name(path) })
}

func (r *receipt) save() error {
	r.willMake(r.path)
	content, err := json.MarshalIndent(r, "", "  ")
	if err != nil {
		return err
	}
	dir := filepath.Dir(r.path)
	if err := errors.Join(os.MkdirAll(filepath.Dir(dir), 0o755), os.MkdirAll(dir, r.dirMode)); err != nil {
		return err
	}
	return atomicfile.Write(r.path, append(content, '\n'), 0o644)
}

// discard removes the receipt, once nothing is installed.
func (r *receipt) discard() error {
	if err := os.Remove(r.path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	r.release(r.path)
	return nil
}
