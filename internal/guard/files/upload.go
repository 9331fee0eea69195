// Package files decides which files a page may be given, and what the files that it sends are called.
package files

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/adapter"
	"github.com/pilothouse-dev/pilothouse/internal/step"
)

// Uploads says where uploaded files may come from. Its paths are absolute.
type Uploads struct {
	// Project is also where a relative path starts.
	Project string
	// Named are the further folders that the user has named.
	Named []string
	// Closed are files and folders that are refused even in the project: they hold cookies, runs and inputs.
	Closed []string
}

// Guard refuses an upload of any other file. The browser gets the real paths that were checked.
func (u Uploads) Guard(ctx context.Context, _ adapter.Adapter, s *step.Step, next step.Perform) error {
	if s.Action.Kind != action.Upload {
		return next(ctx, s)
	}
	paths := make([]string, len(s.Action.Values))
	for i, path := range s.Action.Values {
		var err error
		if paths[i], err = u.resolve(path); err != nil {
			return action.Refuse(action.NotAllowed, "%.300q cannot be uploaded: %v", path, err)
		}
	}
	s.Action.Values = paths
	return next(ctx, s)
}

func (u Uploads) resolve(path string) (string, error) {
	if strings.HasPrefix(filepath.ToSlash(path), "~/") {
		home, _ := os.UserHomeDir()
		path = filepath.Join(home, path[1:])
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(u.Project, path)
	}
	// The path is judged before the disk is touched, so that a refusal says nothing of what exists outside.
	folders := u.folders()
	if err := checkPlace(path, folders); err != nil {
		return "", err
	}
	target, err := filepath.EvalSymlinks(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("there is no file %s", path)
	} else if err != nil {
		return "", err
	}
	if err := checkPlace(target, folders); err != nil {
		return "", fmt.Errorf("it is reached through a link, and %w", err)
	}
	for _, closed := range withTargets(u.Closed) {
		if _, inside := within(strings.ToLower(closed), strings.ToLower(target)); inside {
			return "", errors.New("it is part of Pilothouse's own data")
		}
	}
	if info, err := os.Stat(target); err != nil || !info.Mode().IsRegular() {
		return "", errors.New("it is not a plain file")
	}
	file, err := os.Open(target)
	if err != nil {
		return "", err
	}
	return target, file.Close()
}

// folders leaves out a project's folder that holds the user's home: some clients start their servers in "/" or "~".
func (u Uploads) folders() []string {
	home, _ := os.UserHomeDir()
	tooWide := slices.ContainsFunc(withTargets([]string{u.Project}), func(project string) bool {
		_, holdsHome := within(project, home)
		return holdsHome || filepath.Dir(project) == project
	})
	// Codex starts them in ~/.codex, which holds its sign-in.
	if tooWide || filepath.Dir(u.Project) == home && strings.HasPrefix(filepath.Base(u.Project), ".") {
		return withTargets(u.Named)
	}
	return withTargets(append([]string{u.Project}, u.Named...))
}

// withTargets adds the real place of each folder that is reached through a link.
func withTargets(folders []string) []string {
	all := slices.Clone(folders)
	for _, folder := range folders {
		if target, err := filepath.EvalSymlinks(folder); err == nil && target != folder {
			all = append(all, target)
		}
	}
	return all
}

func checkPlace(path string, folders []string) error {
	err := fmt.Errorf("it lies outside the folders that uploads may come from (%s). The user can name more in PILOTHOUSE_UPLOAD_DIRS", strings.Join(folders, ", "))
	if len(folders) == 0 {
		return errors.New("the server was not started in a project's folder. The user can name the folders that uploads may come from in PILOTHOUSE_UPLOAD_DIRS")
	}
	for _, folder := range folders {
		parts, inside := within(folder, path)
		if !inside {
			continue
		}
		if !slices.ContainsFunc(parts, func(part string) bool { return part != "." && strings.HasPrefix(part, ".") }) {
			return nil
		}
		err = errors.New("it is a dot-file or lies in a dot-folder, where keys and settings are kept")
	}
	return err
}

// within returns the parts of a path below a folder.
func within(folder, path string) (parts []string, inside bool) {
	relative, err := filepath.Rel(folder, path)
	return strings.Split(relative, string(filepath.Separator)), err == nil && filepath.IsLocal(relative)
}
