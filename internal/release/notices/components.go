package main

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
)

func goTool(system string, args ...string) (string, error) {
	command := exec.Command("go", args...)
	command.Env, command.Stderr = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system), os.Stderr
	output, err := command.Output()
	return strings.TrimSpace(string(output)), err
}

func addGoModules(all components) error {
	root, err := goTool("", "env", "GOROOT")
	if err != nil {
		return err
	}
	all["Go"] = []string{root}
	const format = "{{if and .Module (not .Module.Main)}}{{.Module.Path}} {{.Module.Version}}\t{{.Module.Dir}}\t{{.Dir}}{{end}}"
	for _, system := range []string{"linux", "darwin", "windows"} {
		listing, err := goTool(system, "list", "-deps", "-f", format, "./cmd/pilothouse")
		if err != nil {
			return err
		}
		for line := range strings.SplitSeq(listing, "\n") {
			name, dirs, _ := strings.Cut(line, "\t")
			module, dir, _ := strings.Cut(dirs, "\t")
			// A package that came from elsewhere keeps its own licence, in its folder or one above.
			for ; len(dir) >= len(module); dir = filepath.Dir(dir) {
				all[name] = append(all[name], dir)
			}
		}
	}
	return nil
}

var packageImport = regexp.MustCompile(`(?m)^(?:import|export|\}) (?:.*from )?['"]((?:@[\w.-]+/)?\w[\w.-]*)['"/]`)

// addNpmPackages adds what the embedded bundles are made from: the imports of web/, and what those depend on.
// One that the project does not install, such as the React of the toolbar's host, cannot be in a bundle.
func addNpmPackages(all components) error {
	project, err := readManifest(".")
	if err != nil {
		return err
	}
	return filepath.WalkDir("web", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.Name() == "node_modules" || entry.Name() == "dist":
			return fs.SkipDir
		case filepath.Ext(path) != ".ts" || strings.Contains(entry.Name(), ".test."):
			return nil
		}
		source, err := os.ReadFile(path)
		for _, match := range packageImport.FindAllStringSubmatch(string(source), -1) {
			if err == nil && project.DevDependencies[match[1]] != "" && !strings.HasPrefix(match[0], "import type") {
				err = addNpmPackage(all, match[1])
			}
		}
		return err
	})
}

type manifest struct {
	Version                       string
	Dependencies, DevDependencies map[string]string
}

func readManifest(dir string) (m manifest, err error) {
	content, err := os.ReadFile(filepath.Join(dir, "package.json"))
	if err != nil {
		return m, fmt.Errorf("%w; run npm ci", err)
	}
	err = json.Unmarshal(content, &m)
	return m, err
}

func addNpmPackage(all components, name string) error {
	dir := filepath.Join("node_modules", name)
	m, err := readManifest(dir)
	title := name + " " + m.Version + " (npm)"
	if err != nil || all[title] != nil {
		return err
	}
	all[title] = []string{dir}
	for dependency := range m.Dependencies {
		if err := addNpmPackage(all, dependency); err != nil {
			return err
		}
	}
	return nil
}
