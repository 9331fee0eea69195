package profile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/pilothouse-dev/pilothouse/internal/chrome"
	"github.com/pilothouse-dev/pilothouse/internal/config"
	"github.com/pilothouse-dev/pilothouse/internal/spelling"
)

// Use takes the profile that the settings name for a browser that is about to start, until that has exited.
func Use(ctx context.Context, settings config.Settings, launch *chrome.Options) error {
	news := newBeside(settings.Home, settings.Profile)
	p, err := open(ctx, settings.Home, settings.Profile)
	if err != nil {
		return err
	}
	launch.Path, launch.Caveat, err = p.browser(func() (string, error) {
		// A full browser comes first even when hidden, so that the profile can later be shown for a sign-in.
		if path, err := chrome.Find(settings.Chrome, settings.Home, false); err == nil {
			return path, nil
		}
		return chrome.Find(settings.Chrome, settings.Home, launch.Headless)
	}, settings.Chrome != "")
	if err != nil {
		return errors.Join(err, p.close())
	}
	launch.Profile, launch.Caveat = p.dataDir(), cmp.Or(launch.Caveat, news)
	launch.AfterExit = func() { _ = p.close() } // the system frees the lock at the latest when we exit
	// Many sign-ins are session cookies, which Chromium keeps only for a session that is to be restored.
	launch.Flags = append(launch.Flags, "--restore-last-session")
	return nil
}

// newBeside tells of a new profile whose name may be a slip for another's, which would look like a lost sign-in.
func newBeside(home, name string) string {
	var names []string
	folders, _ := os.ReadDir(filepath.Join(home, "profiles"))
	for _, folder := range folders {
		names = append(names, folder.Name())
	}
	if near := spelling.Nearest(name, names); near != "" && !slices.Contains(names, name) {
		return fmt.Sprintf("The profile %q is new, so it has no sign-ins. There is also one called %q.", name, near)
	}
	return ""
}
