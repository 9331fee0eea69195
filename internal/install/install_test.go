package install

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func newMachine(t *testing.T, system string, files map[string]string) Machine {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	m := Machine{OS: system, Home: root, Project: filepath.Join(root, "shop"), Data: filepath.Join(root, "data", "own"), Getenv: func(string) string { return "" }}
	must(t, os.Mkdir(m.Project, 0o755))
	for path, text := range files {
		must(t, os.MkdirAll(filepath.Dir(m.home(path)), 0o755))
		must(t, os.WriteFile(m.home(path), []byte(text), 0o640))
	}
	return m
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// tree describes everything below the home: each path's mode and content.
func tree(t *testing.T, m Machine) map[string]string {
	t.Helper()
	all := map[string]string{}
	must(t, filepath.Walk(m.Home, func(path string, info fs.FileInfo, err error) error {
		content, _ := os.ReadFile(path)
		all[filepath.ToSlash(strings.TrimPrefix(path, m.Home))] = info.Mode().String() + " " + string(content)
		return err
	}))
	return all
}

func checkSameTree(t *testing.T, want, got map[string]string) {
	t.Helper()
	for _, path := range slices.Concat(slices.Collect(maps.Keys(want)), slices.Collect(maps.Keys(got))) {
		if want[path] != got[path] {
			t.Fatalf("%s is %q, want %q", path, got[path], want[path])
		}
	}
}

func request(t *testing.T, at Location, names ...string) Request {
	t.Helper()
	clients, err := Select(names...)
	must(t, err)
	return Request{Clients: clients, Location: at, Launch: Launch{Command: []string{program}, Shell: Name}}
}

var program, _ = filepath.Abs("/opt/my tools/pilothouse")

func succeed(t *testing.T, do func(Request) ([]Result, error), r Request) []Result {
	t.Helper()
	results, err := do(r)
	must(t, err)
	for _, result := range results {
		if result.Error != "" {
			t.Fatal(result.Error)
		}
	}
	return results
}

func read(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	must(t, err)
	return string(content)
}

var livedIn = map[string]string{
	".claude.json":                              "{\n  \"userID\": 12345678901234567890,\n  \"mcpServers\": {},\n  \"projects\": {\"/a\": {\"mcpServers\": {}}}\n}",
	".claude/CLAUDE.md":                         "Be brief.",
	".codex/config.toml":                        "# mine\r\nmodel = \"x\"\r\n\r\n[mcp_servers.other]\r\ncommand = 'o' # why",
	".codex/AGENTS.md":                          "",
	".cursor/mcp.json":                          "\uFEFF{\r\n\t\"mcpServers\": {\r\n\t}\r\n}\r\n",
	".config/opencode/opencode.json":            "{\n  // theme\n  \"theme\": \"dark\",\n}\n",
	".config/Code/User/mcp.json":                "// nothing yet",
	".config/Claude/claude_desktop_config.json": `{"mcpServers":{"other":{"command":"o"}}}`,
	".codeium/windsurf/mcp_config.json":         "",
	"shop/.mcp.json":                            "{}",
	"shop/AGENTS.md":                            "# Shop\r\n\r\nRun the tests.\r\n",
	"shop/opencode.jsonc":                       "{\"mcp\": {/* none */}}",
	"shop/.vscode/mcp.json":                     "{\n    \"servers\": {\n        \"o\": {\"url\": \"http://o\"} // mine\n    },\n    \"inputs\": []\n}\n",
	"shop/.github/copilot-instructions.md":      "Tabs.\n\n\n",
}

func TestUninstallGivesEverythingBack(t *testing.T) {
	for system, files := range map[string]map[string]string{"linux": livedIn, "darwin": nil, "windows": nil} {
		for _, at := range []Location{Global, Local} {
			for _, name := range append(Names(), "all") {
				t.Run(system+"/"+string(at)+"/"+name, func(t *testing.T) {
					t.Parallel()
					m, r := newMachine(t, system, files), request(t, at, name)
					before := tree(t, m)
					r.DryRun = true
					planned := succeed(t, m.Install, r)
					checkSameTree(t, before, tree(t, m))

					r.DryRun = false
					for i, result := range succeed(t, m.Install, r) {
						if !slices.Equal(result.Files, planned[i].Files) {
							t.Errorf("the dry run said %v, and the real one %v", planned[i].Files, result.Files)
						}
						checkEntries(t, m, result.Client, at)
					}
					installed := tree(t, m)
					succeed(t, m.Install, r)
					checkSameTree(t, installed, tree(t, m))

					succeed(t, m.Uninstall, r)
					checkSameTree(t, before, tree(t, m))
				})
			}
		}
	}
}

func checkEntries(t *testing.T, m Machine, c Client, at Location) {
	t.Helper()
	entries := m.Entries(c, at)
	if len(entries) == 0 && (at == Global || c.Name != "claude-desktop") {
		t.Errorf("%s has no entry", c.Name)
	}
	for _, entry := range entries {
		if entry.Err != nil || len(entry.Problems) > 0 || !slices.Equal(entry.Command[:2], []string{program, "serve"}) {
			t.Errorf("%s: %v, %v, %v", c.Name, entry.Command, entry.Err, entry.Problems)
		}
	}
}

func TestEachSystemHasItsOwnFolders(t *testing.T) {
	for _, c := range []struct{ system, client, variable, want string }{
		{"darwin", "vscode", "", "Library/Application Support/Code/User/mcp.json"},
		{"darwin", "opencode", "", ".config/opencode/opencode.jsonc"},
		{"windows", "vscode", "APPDATA", "moved/Code/User/mcp.json"},
		{"windows", "claude-desktop", "", "AppData/Local/Packages/Claude_x/LocalCache/Roaming/Claude/claude_desktop_config.json"},
		{"linux", "claude", "CLAUDE_CONFIG_DIR", "moved/.claude.json"},
		{"linux", "codex", "CODEX_HOME", "moved/config.toml"},
		{"linux", "opencode", "XDG_CONFIG_HOME", "moved/opencode/opencode.jsonc"},
	} {
		m := newMachine(t, c.system, map[string]string{"AppData/Local/Packages/Claude_x/LocalCache/Roaming/Claude/log": ""})
		m.Getenv = func(name string) string { return map[string]string{c.variable: m.home("moved")}[name] }
		if got := succeed(t, m.Install, request(t, Global, c.client))[0].Files[0].Path; got != m.home(c.want) {
			t.Errorf("%s on %s: got %s, want %s", c.client, c.system, got, c.want)
		}
	}
}

func TestABadFileStopsOnlyItsOwnClient(t *testing.T) {
	for text, want := range map[string]string{
		"{\n\"a\": 1\n\"b\": 2}": "mcp.json: line 3, column 1",
		"\xff\xfe{\x00}\x00":     "UTF-16",
		`{"mcpServers": null}`:   "mcpServers must hold",
	} {
		m := newMachine(t, "linux", map[string]string{"shop/.cursor/mcp.json": text})
		results, err := m.Install(request(t, Local, "cursor", "claude"))
		must(t, err)
		if results[0].Error != "" || !strings.Contains(results[1].Error, want) {
			t.Errorf("got %q and %q, want %q", results[0].Error, results[1].Error, want)
		}
		if read(t, m.project(".cursor/mcp.json")) != text || exists(m.project(".cursor/rules")) {
			t.Error("Cursor's files were touched")
		}
	}
}

func TestAReadOnlyFileIsLeftAlone(t *testing.T) {
	m := newMachine(t, "linux", map[string]string{".codex/AGENTS.md": "mine\n"})
	must(t, os.Chmod(m.home(".codex/AGENTS.md"), 0o444))
	before := tree(t, m)
	if results, _ := m.Install(request(t, Global, "codex")); !strings.Contains(results[0].Error, "read-only") {
		t.Errorf("got %q", results[0].Error)
	}
	checkSameTree(t, before, tree(t, m))
}

func TestTheUsersOwnSettingsSurviveAnUpdate(t *testing.T) {
	m := newMachine(t, "linux", map[string]string{
		".cursor/mcp.json":   `{"mcpServers":{"pilothouse":{"command":"npx","args":["-y","pilothouse@1","serve","--allowed-hosts","a.com"],"env":{"A":"${env:B}/${userHome}"}}}}`,
		".codex/config.toml": "[mcp_servers.pilothouse]\ncommand = '/gone/pilothouse'\nenv_vars = ['MINE']\ntool_timeout_sec = 900.0\n",
	})
	r := request(t, Global, "cursor", "codex")
	succeed(t, m.Install, r)
	for _, profile := range []string{"old", "work"} {
		r.Launch.Flags = []string{"--profile=" + profile}
		succeed(t, m.Install, r)
	}
	entry := m.Entries(r.Clients[0], Global)[0]
	if want := []string{program, "serve", "--allowed-hosts", "a.com", "--profile=work"}; !slices.Equal(entry.Command, want) || !slices.Contains(entry.Env, "A=/"+m.Home) {
		t.Errorf("got %q", entry.Command)
	}
	for _, want := range []string{`env_vars = ["MINE", "DISPLAY", "WAYLAND_DISPLAY"`, `"ALL_PROXY"`, `"PILOTHOUSE_ALLOWED_HOSTS"`, "tool_timeout_sec = 900.0"} {
		if text := read(t, m.home(".codex/config.toml")); !strings.Contains(text, want) {
			t.Errorf("%s is missing from %s", want, text)
		}
	}
}

func TestAnEntryThatTheUserBuiltIsKept(t *testing.T) {
	for _, entry := range []string{`{"url":"http://127.0.0.1:8931/mcp"}`, `{"command":"docker","args":["run","-i","pilothouse","serve"]}`} {
		text := `{"mcpServers":{"pilothouse":` + entry + `}}`
		m := newMachine(t, "linux", map[string]string{".cursor/mcp.json": text})
		if result := succeed(t, m.Install, request(t, Global, "cursor"))[0]; len(result.Notes) != 1 || read(t, m.home(".cursor/mcp.json")) != text {
			t.Errorf("%s: %+v", entry, result)
		}
	}
}

func TestSharedGuidanceStaysUntilItsLastReaderGoes(t *testing.T) {
	m := newMachine(t, "linux", nil)
	before := tree(t, m)
	succeed(t, m.Install, request(t, Local, "codex", "opencode"))
	succeed(t, m.Uninstall, request(t, Local, "codex"))
	if exists(m.project(".codex")) || !exists(m.project("AGENTS.md")) || !exists(m.project(".agents/skills/pilothouse/SKILL.md")) {
		t.Errorf("left: %v", slices.Collect(maps.Keys(tree(t, m))))
	}
	succeed(t, m.Uninstall, request(t, Local, "opencode"))
	checkSameTree(t, before, tree(t, m))
}

func TestNoNewFileHidesTheUsersInstructions(t *testing.T) {
	m := newMachine(t, "linux", map[string]string{"shop/CLAUDE.md": "mine\n"})
	succeed(t, m.Install, request(t, Local, "opencode"))
	if exists(m.project("AGENTS.md")) || !strings.Contains(read(t, m.project("CLAUDE.md")), "browser_navigate") {
		t.Error("opencode's instructions must go into CLAUDE.md")
	}
	succeed(t, m.Install, request(t, Local, "codex"))
	if !strings.Contains(read(t, m.project("AGENTS.md")), "Read CLAUDE.md too") {
		t.Error("AGENTS.md must point to CLAUDE.md")
	}

	m = newMachine(t, "linux", map[string]string{"shop/AGENTS.md": "mine\n"})
	succeed(t, m.Install, request(t, Local, "claude"))
	if exists(m.project("CLAUDE.md")) {
		t.Error("CLAUDE.md hides AGENTS.md")
	}
}

func TestWhatTheUserAddsLaterStays(t *testing.T) {
	m, r := newMachine(t, "linux", nil), request(t, Local, "cursor")
	succeed(t, m.Install, r)
	config, rule := m.project(".cursor/mcp.json"), m.project(".cursor/rules/pilothouse.mdc")
	must(t, os.WriteFile(config, []byte(strings.Replace(read(t, config), "{\n    \"pilothouse\"", "{\n    \"mine\": {},\n    \"pilothouse\"", 1)), 0))
	must(t, os.WriteFile(rule, []byte(read(t, rule)+"Mine.\n"), 0))
	succeed(t, m.Uninstall, r)
	if got := read(t, config) + read(t, rule); got != "{\n  \"mcpServers\": {\n    \"mine\": {}\n  }\n}\n"+cursorRuleHeader+"Mine.\n" {
		t.Errorf("got %q", got)
	}
}

func TestLinks(t *testing.T) {
	m := newMachine(t, "linux", map[string]string{"dotfiles/claude.json": "{}\n"})
	if err := os.Symlink(m.home("dotfiles/claude.json"), m.home(".claude.json")); err != nil {
		t.Skip(err)
	}
	must(t, os.Symlink(m.home("dotfiles/claude.json"), m.project("AGENTS.md")))
	before := tree(t, m)
	if results, _ := m.Install(request(t, Local, "codex")); !strings.Contains(results[0].Error, "outside the project") {
		t.Errorf("got %q", results[0].Error)
	}
	succeed(t, m.Install, request(t, Global, "claude"))
	if !strings.Contains(read(t, m.home("dotfiles/claude.json")), Name) {
		t.Error("the link was replaced")
	}
	succeed(t, m.Uninstall, request(t, Global, "claude"))
	checkSameTree(t, before, tree(t, m))
}

func TestAProgramInACacheIsCopiedOut(t *testing.T) {
	m := newMachine(t, "windows", map[string]string{".npm/_npx/1f/pilothouse.exe": "program"})
	r := request(t, Global, "cursor")
	r.Launch = m.launchByPath(m.home(".npm/_npx/1f/pilothouse.exe"))
	succeed(t, m.Install, r)
	must(t, os.RemoveAll(m.home(".npm")))
	if got := read(t, m.Entries(r.Clients[0], Global)[0].Command[0]); got != "program" {
		t.Errorf("got %q", got)
	}
	if launch, _ := m.Launch("npx"); strings.Join(launch.Command, " ") != "cmd /c npx -y pilothouse" {
		t.Errorf("got %q", launch.Command)
	}
}
