// Package source finds the file, line and column behind an element or an error. What the page says is only a
// hint: each is checked against the file on disk, and nothing outside a workspace is read.
package source

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
)

// Workspace is a folder that holds an app's source.
type Workspace struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	Root string `json:"rootPath"`
	// From says how the workspace is known, such as "client root".
	From string `json:"from"`
}

// NewWorkspace checks a folder. The name defaults to the folder's own.
func NewWorkspace(folder, name, from string) (Workspace, error) {
	if !filepath.IsAbs(folder) {
		return Workspace{}, fmt.Errorf("%q is not an absolute path", folder)
	}
	root, err := filepath.EvalSymlinks(folder)
	if err != nil {
		return Workspace{}, fmt.Errorf("cannot open the workspace: %w", err)
	}
	if info, err := os.Stat(root); err != nil || !info.IsDir() {
		return Workspace{}, fmt.Errorf("%s is not a folder", folder)
	}
	// Desktop clients start their servers in one of these.
	home, _ := os.UserHomeDir()
	if home, _ = filepath.EvalSymlinks(home); root == home || root == filepath.Dir(root) {
		return Workspace{}, fmt.Errorf("%s is too wide for a workspace: name the project's own folder", folder)
	}
	if name == "" {
		name = filepath.Base(root)
	}
	sum := sha256.Sum256([]byte(root))
	return Workspace{ID: "ws_" + hex.EncodeToString(sum[:4]), Name: name, Root: root, From: from}, nil
}
