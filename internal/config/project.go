package config

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	projectVersion  = 1
	maxProjectBytes = 1 << 20
)

// ProjectFile returns the path of the settings file of the project in dir.
func ProjectFile(dir string) string { return filepath.Join(dir, ".pilothouse", "config.json") }

// InitProject creates the settings file of the project in dir. It leaves one that is already there as it is.
func InitProject(dir string) (path string, created bool, err error) {
	path = ProjectFile(dir)
	if err := os.Mkdir(filepath.Dir(path), 0o755); err != nil && !errors.Is(err, fs.ErrExist) {
		return path, false, err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if errors.Is(err, fs.ErrExist) {
		return path, false, nil
	} else if err != nil {
		return path, false, err
	}
	_, err = fmt.Fprintf(file, "{\n  \"version\": %d\n}\n", projectVersion)
	return path, true, errors.Join(err, file.Close())
}

// findProject looks upwards for a project's file. It stops at the root of a repository and below the user's
// home, because the project's folder is also the one that files may be uploaded from.
func findProject(workDir string) string {
	home, _ := os.UserHomeDir()
	for dir := workDir; dir != home && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(ProjectFile(dir)); err == nil {
			return dir
		}
		if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil {
			break
		}
	}
	return workDir
}

// applyProjectFile reads the project's file, if it has one. given holds the names that the user set.
func (s *Settings) applyProjectFile(given map[string]bool) error {
	path := ProjectFile(s.ProjectDir)
	entries, err := readProjectFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	s.ProjectFile = path
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		if err := s.applyEntry(key, entries[key], given); err != nil {
			return fmt.Errorf("%s: %.40q: %w", path, key, err)
		}
	}
	return nil
}

func (s *Settings) applyEntry(key string, entry any, given map[string]bool) error {
	all := definitions()
	at := slices.IndexFunc(all, func(d definition) bool { return d.key() == key })
	if at < 0 {
		return fmt.Errorf("no such setting; a project may set %s", strings.Join(projectKeys(), ", "))
	}
	d := all[at]
	if !d.shared && d.narrow == nil {
		return fmt.Errorf("a project's file cannot set this; set %s yourself", d.variable())
	}
	text, err := entryText(entry)
	switch {
	case err != nil:
		return err
	case d.narrow != nil:
		if err = d.narrow(s, text); errors.Is(err, errWidens) {
			err = fmt.Errorf("%w; set %s yourself", err, d.variable())
		}
		return err
	case given[d.name]:
		return d.value.set(&Settings{}, text) // overruled, and still checked
	}
	return d.value.set(s, text)
}

func projectKeys() (keys []string) {
	for _, d := range definitions() {
		if d.shared || d.narrow != nil {
			keys = append(keys, d.key())
		}
	}
	return keys
}

// entryText spells a JSON value as it would be spelled in the environment.
func entryText(entry any) (string, error) {
	switch entry := entry.(type) {
	case string:
		return strings.TrimSpace(entry), nil
	case bool:
		return strconv.FormatBool(entry), nil
	case float64:
		return strconv.FormatFloat(entry, 'f', -1, 64), nil
	case []any:
		items := make([]string, len(entry))
		for i, item := range entry {
			var ok bool
			if items[i], ok = item.(string); !ok {
				return "", errors.New("a list may hold only strings")
			}
		}
		return strings.Join(items, ","), nil
	}
	return "", errors.New("expected a string, a number, true, false or a list of strings")
}

// readProjectFile returns the file's settings. It takes comments, trailing commas and a byte order mark.
func readProjectFile(path string) (map[string]any, error) {
	if info, err := os.Stat(path); err != nil {
		return nil, err
	} else if !info.Mode().IsRegular() || info.Size() > maxProjectBytes {
		return nil, errors.New("not a plain file of at most 1 MiB")
	}
	raw, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	decoded, err := io.ReadAll(transform.NewReader(bytes.NewReader(raw), unicode.BOMOverride(unicode.UTF8.NewDecoder())))
	if err != nil {
		return nil, err
	}
	if len(bytes.TrimSpace(decoded)) == 0 {
		return nil, errors.New("the file is empty; delete it, or write {} in it")
	}
	standard, err := hujson.Standardize(append(decoded, '\n'))
	if err != nil {
		return nil, errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
	}
	var entries map[string]any
	if json.Unmarshal(standard, &entries) != nil {
		return nil, errors.New("expected one JSON object")
	}
	if version, stated := entries["version"]; stated && version != float64(projectVersion) {
		return nil, fmt.Errorf("\"version\" is %#v, and this release reads version %d, written as a number", version, projectVersion)
	}
	delete(entries, "version")
	return entries, nil
}
