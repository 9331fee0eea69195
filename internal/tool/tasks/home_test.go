package tasks_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pilothouse-dev/pilothouse/internal/browsertest"
	"github.com/pilothouse-dev/pilothouse/internal/config"
)

func TestAHomeThatCannotBeReadIsNamedAndStopsOnlyWhatNeedsIt(t *testing.T) {
	site := browsertest.NewSite(t, map[string]string{"/": "Hello"})
	damaged := filepath.Join(t.TempDir(), "pilothouse.db")
	if err := os.WriteFile(damaged, []byte(strings.Repeat("rubbish", 1000)), 0o600); err != nil {
		t.Fatal(err)
	}
	for home, cause := range map[string]string{filepath.Dir(damaged): "not a database.*move it aside", damaged: "not a directory"} {
		a := browsertest.NewAgent(t, browsertest.NewApp(t, func(s *config.Settings) { s.Home = home }))
		a.Call("run_task", args{"flow": "job"})
		a.Sees(`^{"status":"failed".*` + cause)
		a.Call("run_task", args{"goal": "Open " + site.URL})
		a.Sees(`^{"status":"done".*flows could not be read.*` + cause)
	}
}
