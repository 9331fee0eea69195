package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/spf13/pflag"
)

// load reads the settings in a new project, from a file's text and from "NAME=value" and "--flag" words.
func load(t *testing.T, file string, words ...string) (Settings, error) {
	t.Helper()
	t.Chdir(t.TempDir())
	for _, d := range definitions() {
		t.Setenv(d.variable(), "")
	}
	if file != "" {
		path, _, err := InitProject(".")
		if err != nil || os.WriteFile(path, []byte(file), 0o644) != nil {
			t.Fatal("cannot write the project's file", err)
		}
	}
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	AddFlags(flags)
	for _, word := range words {
		if name, text, _ := strings.Cut(word, "="); !strings.HasPrefix(word, "--") {
			t.Setenv(envPrefix+name, text)
		} else if err := flags.Parse([]string{word}); err != nil {
			t.Fatal(err)
		}
	}
	return Load(flags)
}

func TestFlagsBeatTheEnvironmentWhichBeatsTheFile(t *testing.T) {
	words := []string{"INTERVENTION_TIMEOUT_MS=2", "--intervention-timeout-ms=3"}
	for given := range 3 {
		s, err := load(t, `{"interventionTimeoutMs": 1}`, words[:given]...)
		if want := time.Duration(given+1) * time.Millisecond; err != nil || s.InterventionTimeout != want {
			t.Errorf("with %v: got %v, %v; want %v", words[:given], s.InterventionTimeout, err, want)
		}
	}
}

func TestAProjectNarrows(t *testing.T) {
	s, err := load(t, `{"allowPrivate": false, "allowedHosts": ["a.test"]}`, "ALLOW_PRIVATE=1", "ALLOWED_HOSTS=a.test,b.test")
	if err != nil || s.AllowPrivate || s.ProjectHosts.String() != "a.test" || s.AllowedHosts.String() != "a.test,b.test" {
		t.Errorf("got %+v, %v", s, err)
	}
}

func TestSecretsSwitchScreenshotsOff(t *testing.T) {
	for words, want := range map[string]bool{"": true, `SECRETS={"a":"b"}`: false, `SECRETS={"a":"b"} ALLOW_SCREENSHOTS=1`: true} {
		if s, err := load(t, "", strings.Fields(words)...); err != nil || s.AllowScreenshots != want {
			t.Errorf("%s: got %v, %v", words, s.AllowScreenshots, err)
		}
	}
}

func TestABadValueNamesItself(t *testing.T) {
	for _, c := range []struct{ file, word, want string }{
		{"", "HEADLESS=maybe", "PILOTHOUSE_HEADLESS"},
		{"", "ALLOWED_HOSTS=https://example.com/shop", `write "example.com"`},
		{"", "ALLOWED_HOSTS=,", "no host"},
		{"", "ADBLOCK_LISTS=missing.txt", "missing.txt"},
		{"", "--profile=../other", "--profile"},
		{"", "INTERVENTION_TIMEOUT_MS=3s", "milliseconds"},
		{`{"allowPrivate": true}`, "", "set PILOTHOUSE_ALLOW_PRIVATE yourself"},
		{`{"allowScreenshots": true}`, `SECRETS={"a":"b"}`, "not widen"},
		{`{"chrome": "./run-me"}`, "", "set PILOTHOUSE_CHROME yourself"},
		{`{"home": "."}`, "", "set PILOTHOUSE_HOME yourself"},
		{`{"allowedHost": "a.test"}`, "", "allowedHosts"},
		{`{"allowedHosts": []}`, "", "no host"},
		{`{"version": 2}`, "", "version 1"},
		{`{"headless": `, "", "config.json"},
	} {
		if _, err := load(t, c.file, strings.Fields(c.word)...); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s %s: got %v, want %q", c.file, c.word, err, c.want)
		}
	}
}

func TestTheFileMayBeSavedAsEditorsSaveIt(t *testing.T) {
	const plain = "{\r\n\"rejectCookies\": false, // ours\r\n} // end"
	utf16 := "\xff\xfe" + strings.Join(strings.Split(plain, ""), "\x00") + "\x00"
	for _, file := range []string{plain, "\xef\xbb\xbf" + plain, utf16} {
		if s, err := load(t, file); err != nil || s.RejectCookies {
			t.Errorf("%q: got %v, %v", file, s.RejectCookies, err)
		}
	}
}

func TestAProjectIsFoundFromBelowAndNeverOverwritten(t *testing.T) {
	root := t.TempDir()
	for _, want := range []bool{true, false} {
		if _, created, err := InitProject(root); err != nil || created != want {
			t.Fatalf("created is %v, %v; want %v", created, err, want)
		}
	}
	nested := filepath.Join(root, "vendor", "other")
	if err := os.MkdirAll(filepath.Join(nested, ".git"), 0o755); err != nil {
		t.Fatal(err)
	}
	if got := findProject(filepath.Dir(nested)); got != root {
		t.Errorf("from a subfolder: got %s", got)
	}
	if got := findProject(nested); got != nested {
		t.Errorf("from another repository: got %s", got)
	}
}

func TestTheDocsAreCurrent(t *testing.T) {
	if page, err := os.ReadFile("../../docs/settings.md"); err != nil || string(page) != Reference() {
		t.Error("run go generate ./internal/config", err)
	}
}

func TestAMistypedVariableStopsTheStart(t *testing.T) {
	for word, meant := range map[string]string{
		"ALLOW_HOSTS=a.test": "ALLOWED_HOSTS", "ALLOWED_HOST=a.test": "ALLOWED_HOSTS", "allowedHosts=a.test": "ALLOWED_HOSTS", "SECRET={}": "SECRETS",
		"HOST=a.test": "", "SERVICE_PORT=80": "", "CHROME_FLAGS=x": "",
	} {
		t.Run(word, func(t *testing.T) {
			if _, err := load(t, "", word); (err == nil) != (meant == "") || err != nil && !strings.HasSuffix(err.Error(), envPrefix+meant+"?") {
				t.Errorf("got %v, want %q", err, meant)
			}
		})
	}
}
