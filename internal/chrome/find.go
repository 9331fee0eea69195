// Package chrome finds a browser, starts it, and owns its process and profile.
package chrome

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/pilothouse-dev/pilothouse/internal/getchrome"
)

// ErrNotFound says that the machine has no browser.
var ErrNotFound = errors.New("no Chrome, Edge or Chromium was found; run `pilothouse doctor --fix`, or set PILOTHOUSE_CHROME to its path")

// Find returns the path of the browser to start: the one chosen, else one that was downloaded into home, else one
// that is installed. A download comes first because it is made only when no installed browser works.
func Find(chosen, home string, headless bool) (string, error) {
	if chosen != "" {
		path, err := exec.LookPath(chosen)
		if err != nil {
			return "", fmt.Errorf("PILOTHOUSE_CHROME names no program: %w", err)
		}
		return path, nil
	}
	for _, name := range append(downloads(home, headless), candidates(runtime.GOOS, os.Getenv, headless)...) {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", ErrNotFound
}

func downloads(home string, headless bool) (paths []string) {
	for _, shell := range []bool{true, false} {
		if home != "" && (headless || !shell) {
			paths = append(paths, getchrome.Build{Shell: shell, Platform: getchrome.ThisPlatform()}.Executable(home))
		}
	}
	return paths
}

func candidates(system string, getenv func(string) string, headless bool) []string {
	var names []string
	if headless {
		// A shell starts in a third of the time, with half the memory.
		names = []string{"chrome-headless-shell", "chromium-headless-shell"}
	}
	switch system {
	case "darwin":
		for _, app := range []string{"Chromium", "Google Chrome for Testing", "Google Chrome", "Microsoft Edge"} {
			for _, folder := range []string{"/Applications", filepath.Join(getenv("HOME"), "Applications")} {
				names = append(names, filepath.Join(folder, app+".app", "Contents", "MacOS", app))
			}
		}
	case "windows":
		for _, program := range []string{`Google\Chrome\Application\chrome.exe`, `Chromium\Application\chrome.exe`, `Microsoft\Edge\Application\msedge.exe`} {
			for _, variable := range []string{"ProgramFiles", "ProgramFiles(x86)", "LocalAppData"} {
				if folder := getenv(variable); folder != "" {
					names = append(names, folder+`\`+program)
				}
			}
		}
	}
	// Some clients start their servers with a bare PATH.
	return slices.Concat(names, []string{
		"google-chrome", "google-chrome-stable", "chromium", "chromium-browser", "microsoft-edge", "microsoft-edge-stable",
		"/opt/google/chrome/chrome", "/usr/bin/chromium", "/opt/microsoft/msedge/msedge", "/snap/bin/chromium",
	})
}
