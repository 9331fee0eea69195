// Notices writes the licences of all that is built into Pilothouse to the file that its argument names.
// Run it from the project's root. It fails when something has no licence, or is under the GPL.
package main

import (
	"fmt"
	"log"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const preface = `Pilothouse includes the software below. The source of each Go module is at its path, and that of each
npm package at https://www.npmjs.com/package/NAME. None of them has been modified.
`

var (
	licenceName = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice|unlicense|patents)|-licen[cs]e`)
	// The MPL mentions the GPL, so only a heading counts.
	gplHeading = regexp.MustCompile(`(?m)^\s*GNU (AFFERO |LESSER |LIBRARY )?GENERAL PUBLIC LICENSE\s*$`)
)

// components maps the name and version of each piece of software to the folders that may hold its licences.
type components map[string][]string

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: notices FILE")
	}
	if err := write(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func write(path string) error {
	// go-pdfium carries no licence for the WebAssembly that it embeds.
	all := components{"PDFium": {"internal/release/notices/pdfium"}}
	if err := addGoModules(all); err != nil {
		return err
	}
	if err := addNpmPackages(all); err != nil {
		return err
	}
	text := []byte(preface)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		licences, err := readLicences(all[name])
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		text = fmt.Appendf(text, "\n%s\n%s\n%[1]s\n\n%[3]s", strings.Repeat("=", 80), name, licences)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, text, 0o644)
}

func readLicences(dirs []string) (string, error) {
	var texts []string
	for _, dir := range slices.Compact(slices.Sorted(slices.Values(dirs))) {
		entries, err := os.ReadDir(dir)
		if err != nil {
			return "", err
		}
		for _, entry := range entries {
			if entry.IsDir() || !licenceName.MatchString(entry.Name()) || filepath.Ext(entry.Name()) == ".go" {
				continue
			}
			text, err := os.ReadFile(filepath.Join(dir, entry.Name()))
			if err != nil {
				return "", err
			}
			if gplHeading.Match(text) {
				return "", fmt.Errorf("%s is the GPL", entry.Name())
			}
			texts = append(texts, strings.TrimSpace(string(text))+"\n")
		}
	}
	if texts == nil {
		return "", fmt.Errorf("no licence in %s", dirs[0])
	}
	return strings.Join(texts, "\n"), nil
}
