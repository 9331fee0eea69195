//go:build unix

package getchrome

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestInstallPackageUsesTheManagerOnThePath(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("PATH", dir)
	var log strings.Builder
	if err := InstallPackage(t.Context(), &log); err == nil {
		t.Error("there was no package manager")
	}
	for _, name := range []string{"dnf", "sudo"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte("#!/bin/sh\necho \"$* ran\""), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	if err := InstallPackage(t.Context(), &log); err != nil || !strings.HasSuffix(log.String(), "install -y chromium ran\n") {
		t.Errorf("got %q, %v", log.String(), err)
	}
}
