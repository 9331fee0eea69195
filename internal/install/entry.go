package install

import (
	"fmt"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/pilothouse-dev/pilothouse/internal/config"
	"github.com/pilothouse-dev/pilothouse/internal/configedit"
)

// toolTimeoutSeconds outlasts browser_resume, which waits 300 s for a person.
const toolTimeoutSeconds = 330

// forwarded lists what Pilothouse needs from the environment: its settings, the screen, its folder and the proxy.
func forwarded() []string {
	return append([]string{
		"DISPLAY", "WAYLAND_DISPLAY", "XDG_RUNTIME_DIR", "XAUTHORITY", "DBUS_SESSION_BUS_ADDRESS", "XDG_DATA_HOME",
		"HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY", "http_proxy", "https_proxy", "all_proxy", "no_proxy",
	}, config.Variables()...)
}

// settings is an entry as it stands in a client's file.
type settings map[string]any

func (s settings) strings(name string) (values []string) {
	items, isList := s[name].([]any)
	if !isList && s[name] != nil {
		items = []any{s[name]}
	}
	for _, item := range items {
		values = append(values, fmt.Sprint(item))
	}
	return values
}

func (s settings) commandLine() []string {
	if s["command"] == nil {
		return nil
	}
	return append(s.strings("command"), s.strings("args")...)
}

func (s settings) address() string {
	return strings.Join(append(s.strings("url"), s.strings("serverUrl")...), "")
}

func (s settings) timesOutEarly() bool {
	seconds, _ := strconv.ParseFloat(fmt.Sprint(s["tool_timeout_sec"]), 64)
	return seconds < toolTimeoutSeconds
}

// lacks names what an entry of Codex's is missing.
func (s settings) lacks() string {
	switch {
	case !slices.Contains(s.strings("env_vars"), "DISPLAY"):
		return "env_vars, so the server gets neither the screen nor your settings"
	case s.timesOutEarly():
		return fmt.Sprintf("tool_timeout_sec = %d, so waiting for a person is cut short", toolTimeoutSeconds)
	}
	return ""
}

// ownArguments returns what an entry passes to Pilothouse. It returns false for an entry that the user built and
// that may work, such as one with a URL, a container or a wrapper script.
func (s settings) ownArguments(launch Launch) ([]string, bool) {
	line := s.commandLine()
	if len(line) == 0 {
		return nil, s.address() == ""
	}
	for i, word := range line {
		name := strings.ToLower(path.Base(strings.ReplaceAll(word, `\`, "/")))
		name = strings.TrimSuffix(strings.TrimSuffix(name, ".exe"), ".cmd")
		if name == Name || strings.HasPrefix(name, Name+"@") || word == launch.Command[0] && len(launch.Command) == 1 {
			return line[i+1:], true
		}
		if !slices.Contains([]string{"cmd", "c", "npx", "-y", "--yes"}, name) {
			break
		}
	}
	if _, err := exec.LookPath(line[0]); err == nil || !filepath.IsAbs(line[0]) || strings.Contains(line[0], "{") {
		return nil, false
	}
	if at := slices.Index(line, "serve"); at >= 0 {
		return line[at:], true
	}
	return nil, true
}

// fields returns what an entry must hold. The arguments and limits that the user has added to it stay.
func (c Client) fields(launch Launch, old settings, arguments []string) []configedit.Field {
	if len(arguments) == 0 {
		arguments = []string{"serve"}
	}
	for _, flag := range launch.Flags {
		name, _, _ := strings.Cut(flag, "=")
		if at := slices.IndexFunc(arguments, func(old string) bool { return strings.HasPrefix(old, name+"=") }); at >= 0 {
			arguments[at] = flag
		} else {
			arguments = append(arguments, flag)
		}
	}
	line := slices.Concat(launch.Command, arguments)

	var fields []configedit.Field
	add := func(name string, value any) { fields = append(fields, configedit.Field{Name: name, Value: value}) }
	if c.transport != "" {
		add("type", c.transport)
	}
	if c.oneCommandList {
		add("command", line)
		return fields
	}
	add("command", line[0])
	add("args", line[1:])
	if !c.stripsEnvironment {
		return fields
	}
	variables, _ := old["env_vars"].([]any)
	for _, name := range forwarded() {
		if !slices.Contains(variables, any(name)) {
			variables = append(variables, name)
		}
	}
	// A list with tables in it is the user's own work.
	if !slices.ContainsFunc(variables, func(item any) bool { _, isName := item.(string); return !isName }) {
		add("env_vars", variables)
	}
	if old.timesOutEarly() {
		add("tool_timeout_sec", toolTimeoutSeconds)
	}
	return fields
}

// in returns the launch for a client's entry at a location.
func (l Launch) in(m Machine, c Client, at Location) Launch {
	// An entry that names the program portably is meant for other machines too, where this path would be wrong.
	if at == Local && c.startsAnywhere && filepath.IsAbs(l.Command[0]) {
		l.Flags = append([]string{"--project-dir=" + m.Project}, l.Flags...)
	}
	return l
}

// Snippet returns a client's entry as a file of its own, and the path of the file that it belongs in.
func (m Machine) Snippet(c Client, at Location, launch Launch) (text, path string, err error) {
	configs := c.places(m, at).configs
	if len(configs) == 0 {
		return "", "", fmt.Errorf("%s %s", c.Title, noProjectFile)
	}
	if launch.copyOf != "" { // Printing makes no copy.
		launch.Command = []string{launch.copyOf}
	}
	text, _, err = configedit.Set(c.format, "", c.key(), c.fields(launch.in(m, c, at), nil, nil))
	return text, configs[0][0], err
}
