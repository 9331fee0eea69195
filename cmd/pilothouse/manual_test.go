package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/pilothouse-dev/pilothouse/internal/app"
	"github.com/pilothouse-dev/pilothouse/internal/cli"
	"github.com/pilothouse-dev/pilothouse/internal/config"
	"github.com/pilothouse-dev/pilothouse/internal/tool"
)

const repository = "../.."

var fence = regexp.MustCompile("(?ms)(?:^<!-- not run: ([^\n]+) -->\n)?^ *```([^\n]*)\n(.*?)^ *```$")

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// read returns the text of the repository's files that fit the patterns, by path.
func read(patterns ...string) map[string]string {
	files := map[string]string{}
	for _, pattern := range patterns {
		for _, path := range must(filepath.Glob(filepath.Join(repository, pattern))) {
			files[must(filepath.Rel(repository, path))] = string(must(os.ReadFile(path)))
		}
	}
	return files
}

// matches returns the first group of each match.
func matches(pattern, text string) (found []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	pages := read("*.md", "docs/*.md", "bench/README.md")
	for path, text := range pages {
		if filepath.Dir(path) == "docs" && !strings.Contains(pages["README.md"], "]("+filepath.ToSlash(path)+")") {
			t.Errorf("README.md does not list %s", path)
		}
		for _, link := range matches(`\]\(([^):]+)\)`, fence.ReplaceAllString(text, "")) {
			file, anchor, _ := strings.Cut(link, "#")
			target := path
			if file != "" {
				target = filepath.Join(filepath.Dir(path), file)
			}
			isAnchor := func(heading string) bool {
				return regexp.MustCompile(`[^\w -]`).ReplaceAllString(strings.ToLower(strings.ReplaceAll(heading, " ", "-")), "") == anchor
			}
			if _, err := os.Stat(filepath.Join(repository, target)); err != nil || anchor != "" && !slices.ContainsFunc(matches(`(?m)^#+ (.+)`, pages[target]), isAnchor) {
				t.Errorf("%s: %s leads nowhere", path, link)
			}
		}
	}
}

// commands returns a new tree of all the commands, those of browse included.
func commands() *cobra.Command {
	defer func(args []string) { os.Args = args }(os.Args)
	os.Args = []string{"pilothouse", "browse"}
	root := cli.Root()
	root.InitDefaultCompletionCmd()
	return root
}

func everyCommand(cmd *cobra.Command) []*cobra.Command {
	all := []*cobra.Command{cmd}
	for _, sub := range cmd.Commands() {
		all = append(all, everyCommand(sub)...)
	}
	return all
}

// This covers what is too short to run: names in sentences and tables, and the examples in the help.
func TestWhatTheManualNamesExists(t *testing.T) {
	a := must(app.New(config.Defaults(t.TempDir())))
	defer a.Close()
	tools, root := must(a.NewClient().Tools(app.Groups...)), commands()
	all, harness, makefiles := everyCommand(root), read("bench/README.md")[filepath.Join("bench", "README.md")], ""
	for _, text := range read("Makefile", "make/*.mk") {
		makefiles += text
	}
	hasFlag := func(cmd *cobra.Command, name string) bool {
		return cmd.Flag(name) != nil || name == "help" || name == "version"
	}
	toolNamed := func(name string) int {
		return slices.IndexFunc(tools, func(d tool.Definition) bool { return d.Name == name })
	}
	checks := map[string]func(name string) bool{
		"\\b(PILOTHOUSE_[A-Z_]+)": func(name string) bool { return slices.Contains(config.Variables(), name) },
		"(?m)(?:^|`)make ([a-z -]+)(?:`|#|$)": func(targets string) bool {
			return !slices.ContainsFunc(strings.Fields(targets), func(target string) bool { return !strings.Contains(makefiles, "\n"+target+":") })
		},
		"`((?:internal|web|cmd|testdata)/[\\w./-]+)`": func(path string) bool { return len(must(filepath.Glob(filepath.Join(repository, path)))) > 0 },
		"\\b((?:browser|feedback)_[a-z_]+)":           func(name string) bool { return toolNamed(name) >= 0 },
		"`([a-z]+_[a-z_]+ \\{\"[^`]+)`": func(call string) bool {
			name, text, _ := strings.Cut(call, " ")
			var arguments any
			return toolNamed(name) >= 0 && json.Unmarshal([]byte(text), &arguments) == nil && must(tools[toolNamed(name)].Schema.Resolve(nil)).Validate(arguments) == nil
		},
		"`--([a-z-]+)": func(name string) bool {
			return slices.ContainsFunc(all, func(cmd *cobra.Command) bool { return hasFlag(cmd, name) }) || strings.Contains(harness, "--"+name)
		},
		"(?m)(?:^ *|^\\$ |`)pilothouse ([a-z][^`#\n]*)": func(line string) bool {
			line, _, _ = strings.Cut(line, " -- ")
			cmd, rest, _ := root.Find(strings.Fields(line))
			isUnknown := cmd.HasSubCommands() && len(rest) > 0 && regexp.MustCompile(`^[a-z-]+$`).MatchString(rest[0]) && rest[0][0] != '-'
			return !isUnknown && !slices.ContainsFunc(matches(` --([a-z-]+)`, line), func(name string) bool { return !hasFlag(cmd, name) })
		},
	}
	pages := read("README.md", "docs/*.md", "web/toolbar/README.md", "internal/install/guidance/*.md", "internal/tool/tasks/*.md")
	for _, cmd := range all {
		pages["the help of "+cmd.CommandPath()] = cmd.Long + "\n" + cmd.Example
	}
	for path, text := range pages {
		for pattern, exists := range checks {
			for _, name := range matches(pattern, strings.ReplaceAll(text, "{{program}}", "pilothouse")) {
				if !exists(name) {
					t.Errorf("%s names %q, which the product lacks", path, name)
				}
			}
		}
	}
}
