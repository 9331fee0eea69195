//go:build linux

package chrome

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAKilledBrowserLeavesNoFolderWhateverTheLengthOfTMPDIR(t *testing.T) {
	temp := filepath.Join(t.TempDir(), strings.Repeat("long", 20))
	if err := os.Mkdir(temp, 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("TMPDIR", temp)
	path, err := Find(os.Getenv("PILOTHOUSE_CHROME"), "", true)
	if err != nil {
		t.Fatal(err)
	}
	p, err := Start(t.Context(), Options{Path: path, Headless: true})
	if err != nil {
		t.Fatal(err)
	}
	socket, noSocket := os.Readlink(filepath.Join(p.profile, "SingletonSocket")) // A headless shell has none.
	killAll(p.cmd)
	if err := p.Close(); err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(filepath.Dir(socket)); noSocket == nil && err == nil {
		t.Errorf("the folder of %s was left", socket)
	}
	if left, _ := os.ReadDir(temp); len(left) > 0 {
		t.Errorf("it left %v", left)
	}
}
