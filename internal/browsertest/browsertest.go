// Package browsertest runs the real tools against real Chromium and loopback sites, for tests.
package browsertest

import (
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/pilothouse-dev/pilothouse/internal/app"
	"github.com/pilothouse-dev/pilothouse/internal/browser"
	"github.com/pilothouse-dev/pilothouse/internal/config"
	"github.com/pilothouse-dev/pilothouse/internal/tool"
)

// Settings are those of a hidden browser that may open loopback sites and fetches no lists, working in dir.
func Settings(dir string) config.Settings {
	settings := config.Defaults(dir)
	settings.Home, settings.Chrome = dir, os.Getenv("PILOTHOUSE_CHROME")
	settings.Headless, settings.AllowPrivate, settings.AdblockLists = true, true, nil
	return settings
}

// Main is a package's TestMain. It sets *shared to an app whose browser all the package's tests can use.
func Main(m *testing.M, shared **app.App) {
	dir, err := os.MkdirTemp("", "pilothouse-test-")
	if err == nil {
		*shared, err = app.New(Settings(dir))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	release := (*shared).Browser.Hold()
	code := m.Run()
	release()
	_, _ = (*shared).Close(), os.RemoveAll(dir)
	os.Exit(code)
}

// NeedsFullBrowser skips a test of what a headless shell lacks, when that is the browser under test.
func NeedsFullBrowser(t testing.TB) {
	if strings.Contains(os.Getenv("PILOTHOUSE_CHROME"), "headless-shell") {
		t.Skip("a headless shell has no preferences and restores no session")
	}
}

// NewApp returns an app with a browser of its own, for a test that needs other settings or harms the browser.
func NewApp(t testing.TB, adjust ...func(*config.Settings)) *app.App {
	t.Helper()
	settings := Settings(t.TempDir())
	for _, each := range adjust {
		each(&settings)
	}
	a, err := app.New(settings)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = a.Close() })
	return a
}

// NewSession returns an unguarded session with cookies of its own.
func NewSession(t testing.TB, a *app.App) *browser.Session {
	session := a.Browser.NewSession(browser.SessionOptions{Isolated: true})
	t.Cleanup(func() { _ = session.Close() })
	return session
}

// Args are a call's arguments.
type Args = map[string]any

// Agent calls tools, and knows only what their replies say.
type Agent struct {
	testing.TB
	Client *app.Client
	// Last is the latest reply.
	Last  string
	tools map[string]tool.Definition
}

// NewAgent returns a client of the app, with all its tools.
func NewAgent(t testing.TB, a *app.App) *Agent {
	t.Helper()
	agent := &Agent{TB: t, Client: a.NewClient(), tools: map[string]tool.Definition{}}
	t.Cleanup(func() { _ = agent.Client.Close() })
	tools, err := agent.Client.Tools(app.Groups...)
	if err != nil {
		t.Fatal(err)
	}
	for _, definition := range tools {
		agent.tools[definition.Name] = definition
	}
	return agent
}

// Tool returns a tool by its name, in which "browser_" may be left out.
func (a *Agent) Tool(name string) tool.Definition {
	a.Helper()
	for _, full := range []string{name, "browser_" + name} {
		if definition, ok := a.tools[full]; ok {
			return definition
		}
	}
	a.Fatalf("there is no tool %s", name)
	return tool.Definition{}
}

// Try calls a tool, and returns its reply and whether that was a success.
func (a *Agent) Try(name string, args Args) (string, bool) {
	a.Helper()
	encoded, err := json.Marshal(args)
	if err != nil {
		a.Fatal(err)
	}
	reply, err := a.Tool(name).Run(a.Context(), encoded)
	if a.Last = reply.Text; err != nil {
		a.Last = err.Error()
	}
	a.Logf("> %s %s\n%s", name, encoded, a.Last)
	return a.Last, err == nil
}

// Call calls a tool that must succeed.
func (a *Agent) Call(name string, args Args) string {
	a.Helper()
	reply, ok := a.Try(name, args)
	if !ok {
		a.Fatalf("%s failed", name)
	}
	return reply
}

// Fails calls a tool that must fail, with a reply that matches the pattern.
func (a *Agent) Fails(name string, args Args, pattern string) {
	a.Helper()
	if _, ok := a.Try(name, args); ok {
		a.Fatalf("%s succeeded", name)
	}
	a.Sees(pattern)
}

// Sees checks that the latest reply matches a pattern.
func (a *Agent) Sees(pattern string) {
	a.Helper()
	if !regexp.MustCompile(pattern).MatchString(a.Last) {
		a.Fatalf("the reply lacks %s", pattern)
	}
}

// Lacks checks that the latest reply does not match a pattern.
func (a *Agent) Lacks(pattern string) {
	a.Helper()
	if found := regexp.MustCompile(pattern).FindString(a.Last); found != "" {
		a.Fatalf("the reply has %q", found)
	}
}

// Open navigates.
func (a *Agent) Open(url string) string {
	a.Helper()
	return a.Call("navigate", Args{"url": url})
}

// Ref takes a snapshot of the whole page, and returns the ref of the first control whose text has the name. With
// `after`, it looks from the line that has that text.
func (a *Agent) Ref(name string, after ...string) string {
	a.Helper()
	ref := RefIn(a.Call("snapshot", Args{"whole_page": true}), name, after...)
	if ref == "" {
		a.Fatalf("no control is called %q", name)
	}
	return ref
}

// RefIn is Ref for a reply at hand. It returns "" when there is no such control.
func RefIn(reply, name string, after ...string) string {
	for _, text := range after {
		at := strings.Index(reply, text)
		if at < 0 {
			return ""
		}
		reply = reply[strings.LastIndex(reply[:at], "\n")+1:]
	}
	for _, control := range strings.Split(reply, "[e")[1:] {
		number, rest, _ := strings.Cut(control, "]")
		if text, _, _ := strings.Cut(rest, "\n"); strings.Contains(text, name) {
			return "e" + number
		}
	}
	return ""
}

// Click clicks the control that Ref finds.
func (a *Agent) Click(name string, after ...string) string {
	a.Helper()
	return a.Call("click", Args{"ref": a.Ref(name, after...)})
}

// Type types into the control that Ref finds.
func (a *Agent) Type(name, text string) string {
	a.Helper()
	return a.Call("type", Args{"ref": a.Ref(name), "text": text})
}
