// Package install connects AI clients to Pilothouse, by editing the files that each of them reads.
package install

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"

	"github.com/pilothouse-dev/pilothouse/internal/configedit"
)

// Name is what every client calls the server.
const Name = "pilothouse"

// Client is one AI program.
type Client struct {
	// Name is the client's name on the command line, and Title its name in prose.
	Name, Title string
	// Restart tells the user how to make the client notice a change, and Approve what it asks for in a project.
	Restart, Approve string

	program string
	places  func(Machine, Location) places
	format  configedit.Format
	// parent is the key that holds the client's servers.
	parent string
	// transport is the value of an entry's "type", where the client wants one.
	transport string
	// oneCommandList says that the program and its arguments go in one list, and the variables under "environment".
	oneCommandList bool
	// strictJSON clients cannot read a file with comments or trailing commas.
	strictJSON bool
	// stripsEnvironment clients pass on only the variables that the entry names.
	stripsEnvironment bool
	// startsAnywhere clients may start a project's server outside the project.
	startsAnywhere bool
}

// Clients lists the clients that Pilothouse can configure.
func Clients() []Client {
	json := configedit.JSON{}
	return []Client{
		{
			Name: "claude", Title: "Claude Code", program: "claude", places: claudeCodePlaces,
			format: json, parent: "mcpServers", transport: "stdio", strictJSON: true,
			Restart: "Start a new Claude Code session", Approve: "approve the pilothouse server when it asks",
		},
		{
			Name: "cursor", Title: "Cursor", program: "cursor", places: cursorPlaces,
			format: json, parent: "mcpServers", transport: "stdio", startsAnywhere: true,
			Restart: "Restart Cursor", Approve: "turn pilothouse on in its MCP settings",
		},
		{
			Name: "codex", Title: "Codex", program: "codex", places: codexPlaces,
			format: configedit.TOML{}, parent: "mcp_servers", stripsEnvironment: true, startsAnywhere: true,
			Restart: "Start a new Codex session", Approve: "trust this project, or Codex ignores its file",
		},
		{
			Name: "opencode", Title: "opencode", program: "opencode", places: opencodePlaces,
			format: json, parent: "mcp", transport: "local", oneCommandList: true,
			Restart: "Start a new opencode session",
		},
		{
			Name: "vscode", Title: "VS Code", program: "code", places: vscodePlaces,
			format: json, parent: "servers", transport: "stdio",
			Restart: "Reload the VS Code window", Approve: "trust the pilothouse server when it asks",
		},
		{
			Name: "claude-desktop", Title: "Claude Desktop", program: "claude-desktop", places: claudeDesktopPlaces,
			format: json, parent: "mcpServers", strictJSON: true,
			Restart: "Quit Claude Desktop fully and open it again",
		},
		{
			Name: "windsurf", Title: "Windsurf", program: "windsurf", places: windsurfPlaces,
			format: json, parent: "mcpServers", startsAnywhere: true,
			Restart: "Restart Windsurf (Devin Desktop)",
		},
	}
}

// Names returns the names of all clients.
func Names() (names []string) {
	for _, client := range Clients() {
		names = append(names, client.Name)
	}
	return names
}

// Select returns the clients with these names, each once. The name "all" stands for every client.
func Select(names ...string) ([]Client, error) {
	wanted := map[string]bool{}
	for _, name := range names {
		name = strings.ToLower(strings.TrimSpace(name))
		if name != "all" && !slices.Contains(Names(), name) {
			return nil, fmt.Errorf("there is no client %q; the clients are %s", name, strings.Join(Names(), ", "))
		}
		wanted[name] = true
	}
	return slices.DeleteFunc(Clients(), func(c Client) bool { return !wanted["all"] && !wanted[c.Name] }), nil
}

// Found returns the clients whose program or settings are on the machine.
func (m Machine) Found() []Client {
	return slices.DeleteFunc(Clients(), func(c Client) bool {
		_, err := exec.LookPath(c.program)
		return err != nil && !slices.ContainsFunc(c.places(m, Global).signs, exists)
	})
}

func (c Client) key() configedit.Key { return configedit.Key{Parent: c.parent, Name: Name} }
