package install

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pilothouse-dev/pilothouse/internal/configedit"
)

// Entry is a client's way to Pilothouse, as its file has it now.
type Entry struct {
	Client   Client
	Location Location
	Path     string
	// Err says why the file cannot be read. The fields below it are then empty.
	Err error
	// Problems are reasons for which the client will not use the entry.
	Problems []string
	// An entry has either a URL or a command, with the environment and folder that the client starts it in.
	URL          string
	Command, Env []string
	Dir          string
	// Lacks names what Install would add, and without which some tools fail.
	Lacks string
	// Untrusted says that the client ignores the project's file until the user trusts the project.
	Untrusted bool
}

// MayBeOurs tells whether a file that cannot be parsed may hold an entry.
func (e Entry) MayBeOurs() bool {
	content, _ := os.ReadFile(e.Path)
	return strings.Contains(string(content), Name)
}

// Setting returns what the entry gives a setting, named as in its variable, by flag or else by that variable.
func (e Entry) Setting(name string) (value string) {
	for _, pair := range e.Env {
		if text, found := strings.CutPrefix(pair, "PILOTHOUSE_"+name+"="); found {
			value = text
		}
	}
	flag := "--" + strings.ReplaceAll(strings.ToLower(name), "_", "-")
	for i, word := range e.Command {
		if text, found := strings.CutPrefix(word, flag+"="); found {
			value = text
		} else if i > 0 && e.Command[i-1] == flag {
			value = word
		}
	}
	return value
}

// RunsOnlyUs reports whether starting an entry does no more than serve with the user's own Pilothouse.
// program is the entry's, as found on the PATH.
func (m Machine) RunsOnlyUs(e Entry, program string) bool {
	self, _ := os.Executable()
	inherited := os.Environ()
	return (sameFile(program, self) || sameFile(program, m.lastingCopy(self))) && (len(e.Command) == 1 || e.Command[1] == "serve") &&
		!slices.ContainsFunc(e.Env, func(pair string) bool {
			return !strings.HasPrefix(pair, "PILOTHOUSE_") && !slices.Contains(inherited, pair)
		})
}

// openConfig returns the candidate that holds the entry, else the first that exists, else the first.
func (c Client) openConfig(files *fileSet, candidates []string) (chosen *file, entry settings, err error) {
	for _, path := range candidates {
		f, err := files.open(path)
		if err != nil {
			return nil, nil, err
		}
		if entry, err = configedit.Get(c.format, f.text, c.key()); err != nil {
			return nil, nil, fmt.Errorf("%s: %w", path, err)
		} else if entry != nil {
			return f, entry, nil
		}
		if chosen == nil || f.existed && !chosen.existed {
			chosen = f
		}
	}
	return chosen, nil, nil
}

func (c Client) problems(f *file, entry settings) (problems []string) {
	if c.strictJSON && strings.TrimSpace(f.text) != "" && !json.Valid([]byte(f.text)) {
		problems = append(problems, c.Title+" cannot read "+f.path+" until you remove its comments and trailing commas")
	}
	if entry["enabled"] == false || entry["disabled"] == true {
		problems = append(problems, "the entry is switched off in "+f.path)
	}
	return problems
}

// Installed returns the clients that have an entry at a location.
func (m Machine) Installed(at Location) []Client {
	return slices.DeleteFunc(Clients(), func(c Client) bool {
		return !slices.ContainsFunc(m.Entries(c, at), func(e Entry) bool { return e.Err == nil || e.MayBeOurs() })
	})
}

// Entries returns a client's entries at a location, and one for each of its files there that cannot be read.
func (m Machine) Entries(c Client, at Location) (entries []Entry) {
	for _, candidates := range c.places(m, at).configs {
		entry := Entry{Client: c, Location: at, Path: candidates[0], Dir: m.Project}
		f, found, err := c.openConfig(&fileSet{opened: map[string]*file{}}, candidates)
		if entry.Err = err; err == nil {
			if found == nil {
				continue
			}
			entry.Path, entry.URL, entry.Problems = f.path, found.address(), c.problems(f, found)
			entry.Env = m.environment(c, found)
			for _, word := range found.commandLine() {
				entry.Command = append(entry.Command, m.expand(c, word))
			}
			if dir, ok := found["cwd"].(string); ok {
				entry.Dir = m.expand(c, dir)
			}
			if c.stripsEnvironment {
				entry.Lacks, entry.Untrusted = found.lacks(), at == Local && !m.codexTrustsProject()
			}
		}
		entries = append(entries, entry)
	}
	return entries
}

// codexTrustsProject looks above the project too, since Codex records trust for a repository's root.
func (m Machine) codexTrustsProject() bool {
	content, _ := os.ReadFile(codexPlaces(m, Global).configs[0][0])
	for dir := m.Project; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if project, _ := configedit.Get(configedit.TOML{}, string(content), configedit.Key{Parent: "projects", Name: dir}); project != nil {
			return project["trust_level"] == "trusted"
		}
	}
	return false
}

// environment returns the variables that a client starts the server with.
func (m Machine) environment(c Client, entry settings) []string {
	env := os.Environ()
	if c.stripsEnvironment {
		passed := append(entry.strings("env_vars"), "HOME", "PATH", "LANG", "LC_ALL", "LOGNAME", "SHELL", "TERM", "TMPDIR", "TZ", "USER",
			"APPDATA", "COMSPEC", "LOCALAPPDATA", "PATHEXT", "PROGRAMFILES", "PROGRAMFILES(X86)", "SYSTEMROOT", "TEMP", "TMP", "USERPROFILE")
		env = slices.DeleteFunc(env, func(pair string) bool {
			name, _, _ := strings.Cut(pair, "=")
			if m.OS == "windows" {
				name = strings.ToUpper(name)
			}
			return !slices.Contains(passed, name)
		})
	}
	own, _ := entry["env"].(map[string]any)
	if c.oneCommandList {
		own, _ = entry["environment"].(map[string]any)
	}
	for _, name := range slices.Sorted(maps.Keys(own)) {
		env = append(env, name+"="+m.expand(c, fmt.Sprint(own[name])))
	}
	return env
}

// expand fills in ${NAME}, ${NAME:-default} and ${env:NAME}, or {env:NAME} for opencode. Codex has no such thing.
func (m Machine) expand(c Client, text string) string {
	opening := "${"
	if c.oneCommandList {
		opening = "{env:"
	}
	before, rest, _ := strings.Cut(text, opening)
	reference, after, closed := strings.Cut(rest, "}")
	if !closed || c.stripsEnvironment {
		return text
	}
	name, value, _ := strings.Cut(strings.TrimPrefix(reference, "env:"), ":-")
	known := map[string]string{"workspaceFolder": m.Project, "userHome": m.Home}
	return before + cmp.Or(known[name], m.Getenv(name), value) + m.expand(c, after)
}
