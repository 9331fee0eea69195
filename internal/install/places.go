package install

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
)

// Location says whether a client is configured for the user or for one project.
type Location string

// The locations.
const (
	Global Location = "global"
	Local  Location = "local"
)

// Machine says where a user's files are.
type Machine struct {
	OS      string
	Home    string
	Project string
	// Data is Pilothouse's own folder.
	Data   string
	Getenv func(string) string
}

// ThisMachine describes the machine and user that the program runs as.
func ThisMachine(project, data string) (Machine, error) {
	home, err := os.UserHomeDir()
	return Machine{OS: runtime.GOOS, Home: home, Project: project, Data: data, Getenv: os.Getenv}, err
}

func (m Machine) home(path string) string    { return filepath.Join(m.Home, path) }
func (m Machine) project(path string) string { return filepath.Join(m.Project, path) }

func (m Machine) xdgConfig(path string) string {
	return filepath.Join(cmp.Or(m.Getenv("XDG_CONFIG_HOME"), m.home(".config")), path)
}

// appSettings is where desktop apps keep their settings.
func (m Machine) appSettings(path string) string {
	switch m.OS {
	case "darwin":
		return m.home("Library/Application Support/" + path)
	case "windows":
		return filepath.Join(cmp.Or(m.Getenv("APPDATA"), m.home("AppData/Roaming")), path)
	}
	return m.xdgConfig(path)
}

// places holds the files of one client at one location.
type places struct {
	// configs has one list for each entry to write. A list holds the files that could hold it, strongest first.
	configs [][]string
	guides  []guide
	// signs are paths that show the client to be in use.
	signs []string
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func one(path string) [][]string { return [][]string{{path}} }

// Claude Code gets a rule of its own: a new CLAUDE.md would hide the user's AGENTS.md from it.
func claudeCodePlaces(m Machine, at Location) places {
	dir, config := m.project(".claude"), m.project(".mcp.json")
	if at == Global {
		moved := m.Getenv("CLAUDE_CONFIG_DIR")
		dir, config = cmp.Or(moved, m.home(".claude")), filepath.Join(cmp.Or(moved, m.Home), ".claude.json")
	}
	return places{one(config), []guide{rule(dir, "pilothouse.md", ""), skill(dir)}, []string{config, dir}}
}

func cursorPlaces(m Machine, at Location) places {
	if at == Global { // Cursor keeps global rules in no file.
		return places{one(m.home(".cursor/mcp.json")), []guide{skill(m.home(".agents"))}, []string{m.home(".cursor")}}
	}
	return places{
		configs: one(m.project(".cursor/mcp.json")),
		guides:  []guide{rule(m.project(".cursor"), "pilothouse.mdc", cursorRuleHeader), skill(m.project(".agents"))},
	}
}

func codexPlaces(m Machine, at Location) places {
	base, dir, notes := m.Project, m.project(".codex"), m.Project
	if at == Global {
		dir = cmp.Or(m.Getenv("CODEX_HOME"), m.home(".codex"))
		base, notes = m.Home, dir
	}
	agents := filepath.Join(notes, "AGENTS.md")
	return places{
		one(filepath.Join(dir, "config.toml")),
		[]guide{section(agents, filepath.Join(notes, "AGENTS.override.md"), agents), skill(filepath.Join(base, ".agents"))},
		[]string{dir},
	}
}

// opencode reads CLAUDE.md only while there is no AGENTS.md, so the section goes into the one that is in use.
func opencodePlaces(m Machine, at Location) places {
	if at == Global {
		dir := m.xdgConfig("opencode")
		agents := filepath.Join(dir, "AGENTS.md")
		return places{
			[][]string{{filepath.Join(dir, "opencode.jsonc"), filepath.Join(dir, "opencode.json"), filepath.Join(dir, "config.json")}},
			[]guide{section(agents, agents, m.home(".claude/CLAUDE.md")), skill(m.home(".agents"))},
			[]string{dir, m.home(".opencode")},
		}
	}
	agents := m.project("AGENTS.md")
	return places{
		configs: [][]string{{
			m.project(".opencode/opencode.jsonc"), m.project(".opencode/opencode.json"), m.project("opencode.jsonc"), m.project("opencode.json"),
		}},
		guides: []guide{section(agents, agents, m.project("CLAUDE.md")), skill(m.project(".agents"))},
	}
}

func vscodePlaces(m Machine, at Location) places {
	if at == Global {
		return places{one(m.appSettings("Code/User/mcp.json")), []guide{skill(m.home(".agents"))}, []string{m.appSettings("Code/User")}}
	}
	notes := m.project(".github/copilot-instructions.md")
	return places{configs: one(m.project(".vscode/mcp.json")), guides: []guide{section(notes, notes), skill(m.project(".agents"))}}
}

func claudeDesktopPlaces(m Machine, at Location) places {
	if at == Local {
		return places{}
	}
	dir := m.appSettings("Claude")
	if m.OS == "windows" { // The Store's build has a private copy of the folder.
		packages := filepath.Join(cmp.Or(m.Getenv("LOCALAPPDATA"), m.home("AppData/Local")), "Packages")
		if found, _ := fs.Glob(os.DirFS(packages), "Claude_*/LocalCache/Roaming/Claude"); len(found) > 0 {
			dir = filepath.Join(packages, found[0])
		}
	}
	return places{configs: one(filepath.Join(dir, "claude_desktop_config.json")), signs: []string{dir}}
}

// Windsurf became Devin Desktop, whose default agent reads other files. Each one that is there gets an entry.
func windsurfPlaces(m Machine, at Location) places {
	if at == Local {
		dir := m.project(".windsurf")
		return places{configs: one(m.project(".devin/mcp_config.json")), guides: []guide{rule(dir, "pilothouse.md", windsurfRuleHeader), skill(dir)}}
	}
	cascade, devin := m.home(".codeium/windsurf"), m.home(".config/devin")
	if m.OS == "windows" {
		devin = m.appSettings("devin")
	}
	p := places{signs: []string{cascade, devin}}
	for _, dir := range p.signs {
		if !exists(dir) && slices.ContainsFunc(p.signs, exists) {
			continue
		}
		p.configs = append(p.configs, []string{filepath.Join(dir, "mcp_config.json")})
		p.guides = append(p.guides, skill(dir))
		if notes := filepath.Join(dir, "AGENTS.md"); dir == devin {
			p.guides = append(p.guides, section(notes, notes))
		}
	}
	return p
}
