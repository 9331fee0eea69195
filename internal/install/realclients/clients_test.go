//go:build clients

// These tests run the real clients, which `make check-clients` puts on the PATH.
package realclients

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// user has an empty home with one project in it.
type user struct {
	*testing.T
	home, project string
	env           []string
}

func newUser(t *testing.T, target, location string) user {
	home := t.TempDir()
	u := user{t, home, filepath.Join(home, "shop"), []string{"HOME=" + home, "PATH=" + os.Getenv("PATH"), "LANG=C.UTF-8"}}
	u.expect(home, "git init shop", "shop")
	u.expect(u.project, "pilothouse install --target="+target+" --location="+location, "created")
	return u
}

func (u user) command(dir, line string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(u.Context(), 2*time.Minute)
	u.Cleanup(cancel)
	words := strings.Fields(line)
	command := exec.CommandContext(ctx, words[0], words[1:]...)
	command.Dir, command.Env = dir, u.env
	return command
}

// expect goes by the text, since the clients exit with 0 when they fail to connect.
func (u user) expect(dir, line, want string) {
	u.Helper()
	if output, err := u.command(dir, line).CombinedOutput(); err != nil || !strings.Contains(string(output), want) {
		u.Fatalf("%s: %v: want %q in\n%s", line, err, want, output)
	}
}

func (u user) write(path, text string) {
	path = filepath.Join(u.home, path)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		u.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		u.Fatal(err)
	}
}

// askCodex goes through the app server, because `codex mcp list` starts no server.
func (u user) askCodex(method, want string) {
	u.Helper()
	command := u.command(u.project, "codex app-server")
	in, _ := command.StdinPipe()
	out, _ := command.StdoutPipe()
	if err := command.Start(); err != nil {
		u.Fatal(err)
	}
	defer func() { in.Close(); _ = command.Wait() }()
	fmt.Fprintf(in, `{"id":1,"method":"initialize","params":{"clientInfo":{"name":"check","version":"1"}}}
{"method":"initialized"}
{"id":2,"method":%q,"params":{}}
`, method)
	for lines := bufio.NewReader(out); ; {
		line, err := lines.ReadString('\n')
		if err != nil || strings.HasPrefix(line, `{"id":2,`) {
			if !strings.Contains(line, want) {
				u.Fatalf("%s: %v: want %q in %s", method, err, want, line)
			}
			return
		}
	}
}

func TestClaudeCodeGlobal(t *testing.T) {
	u := newUser(t, "claude", "global")
	u.expect(u.home, "claude mcp get pilothouse", "✔ Connected")
}

func TestClaudeCodeLocal(t *testing.T) {
	u := newUser(t, "claude", "local")
	u.write(".claude/settings.json", `{"enabledMcpjsonServers": ["pilothouse"]}`) // the user's approval
	u.expect(u.project, "claude mcp get pilothouse", "✔ Connected")
}

func TestCodexGlobal(t *testing.T) {
	u := newUser(t, "codex", "global")
	u.askCodex("mcpServerStatus/list", `"browser_navigate"`)
	u.askCodex("skills/list", `"name":"pilothouse"`)
}

func TestCodexLocal(t *testing.T) {
	u := newUser(t, "codex", "local")
	u.write(".codex/config.toml", fmt.Sprintf("[projects.%q]\ntrust_level = \"trusted\"\n", u.project))
	u.expect(u.project, "codex mcp get pilothouse --json", `"tool_timeout_sec": 330`)
	u.askCodex("skills/list", `"name":"pilothouse"`)
	// Outside a conversation Codex starts only the servers of its own folder, so the project's folder stands in.
	u.env = append(u.env, "CODEX_HOME="+filepath.Join(u.project, ".codex"))
	u.askCodex("mcpServerStatus/list", `"browser_navigate"`)
}

func TestOpencode(t *testing.T) {
	for _, location := range []string{"global", "local"} {
		t.Run(location, func(t *testing.T) {
			u := newUser(t, "opencode", location)
			u.expect(u.project, "opencode mcp list", "connected")
			u.expect(u.project, "opencode debug skill", `"name": "pilothouse"`)
		})
	}
}
