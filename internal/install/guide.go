package install

import (
	_ "embed"
	"path/filepath"
	"strings"

	"github.com/pilothouse-dev/pilothouse/internal/configedit"
)

var (
	//go:embed guidance/instructions.md
	instructions string
	//go:embed guidance/skill.md
	skillText string
)

const (
	block = configedit.Block(Name)

	cursorRuleHeader   = "---\ndescription: How to use the Pilothouse browser\nalwaysApply: true\n---\n"
	windsurfRuleHeader = "---\ntrigger: always_on\n---\n"
	skillHeader        = "---\nname: pilothouse\n" +
		"description: Drive a real browser from the shell with `pilothouse browse`. Use it to open, read, click through, fill in or screenshot a web page or a local web app.\n---\n"
)

// guide is guidance for the agent, kept as a marked block so that the user can write around it.
type guide struct {
	// The block goes into the first of the candidates that has text, or else into fallback.
	candidates []string
	fallback   string
	// header starts a new file.
	header  string
	content string
}

func section(fallback string, candidates ...string) guide {
	return guide{candidates: candidates, fallback: fallback, content: instructions}
}

func ownFile(path, header, content string) guide {
	return guide{candidates: []string{path}, fallback: path, header: header, content: content}
}

func rule(dir, name, header string) guide {
	return ownFile(filepath.Join(dir, "rules", name), header, instructions)
}

func skill(dir string) guide {
	return ownFile(filepath.Join(dir, "skills", Name, "SKILL.md"), skillHeader, skillText)
}

// open returns the file that the client reads the guide from.
func (g guide) open(files *fileSet) (*file, error) {
	for _, path := range g.candidates {
		if f, err := files.open(path); err != nil || strings.TrimSpace(f.text) != "" {
			return f, err
		}
	}
	return files.open(g.fallback)
}

func (g guide) write(f *file, launch Launch) error {
	content := strings.ReplaceAll(g.content, "{{program}}", launch.Shell)
	if hidesClaudeNotes(f) {
		content += "\nRead CLAUDE.md too: it holds this project's other instructions."
	}
	return f.edit(func(text string) (string, error) {
		if !f.existed && text == "" {
			text = g.header
		}
		return block.Set(text, content)
	})
}

// hidesClaudeNotes reports whether an AGENTS.md with nothing but our block would make clients pass over a CLAUDE.md.
func hidesClaudeNotes(f *file) bool {
	rest, _ := block.Remove(f.text)
	return filepath.Base(f.path) == "AGENTS.md" && rest == "" && exists(filepath.Join(filepath.Dir(f.path), "CLAUDE.md"))
}

func (g guide) erase(f *file) error {
	return f.edit(func(text string) (string, error) {
		rest, err := block.Remove(text)
		// Git may have changed the line endings.
		if g.header != "" && rest != text && strings.ReplaceAll(rest, "\r\n", "\n") == g.header {
			f.disposable = true
			return "", err
		}
		return rest, err
	})
}
