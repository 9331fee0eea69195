//go:build unix

package store_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/pilothouse-dev/pilothouse/internal/store"
)

// readOnly runs the work with no right to write in the home folder.
func readOnly(t *testing.T, home string, work func()) {
	files, _ := filepath.Glob(filepath.Join(home, "*"))
	setMode := func(mode os.FileMode) {
		for _, path := range append(files, home, filepath.Dir(home)) {
			if err := os.Chmod(path, mode); err != nil {
				t.Fatal(err)
			}
		}
	}
	setMode(0o555)
	defer setMode(0o700)
	if os.Geteuid() == 0 { // Root writes whatever the mode says.
		const nobody = 65534
		defer func() { _ = syscall.Seteuid(0) }()
		err := syscall.Seteuid(nobody)
		if _, unseen := os.Stat(home); err != nil || unseen != nil {
			t.Skipf("no other user can read %s: %v", home, errors.Join(err, unseen))
		}
	}
	work()
}

func TestAReadOnlyHomeIsReadAsItStandsNow(t *testing.T) {
	home, notes := t.TempDir(), schema("notes", createNotes)
	s := store.New(home)
	defer s.Close()
	read := func(schema store.Schema) ([]string, error) {
		return store.Read(t.Context(), s, schema, store.Only[string], "SELECT text FROM "+schema.Name)
	}
	var want []string
	for _, text := range []string{"first", "second"} {
		execute(t, home, notes, "INSERT INTO notes VALUES ('"+text+"')")
		want = append(want, text)
		readOnly(t, home, func() {
			if got, err := read(notes); err != nil || !slices.Equal(got, want) {
				t.Errorf("got %q and %v, want %q", got, err, want)
			}
		})
	}
	readOnly(t, home, func() {
		if got, err := read(schema("jobs", "CREATE TABLE jobs (text);")); err != nil || len(got) != 0 {
			t.Errorf("tables that were never made gave %q and %v", got, err)
		}
		if _, err := read(schema("notes", createNotes, addAuthor)); err == nil || !strings.Contains(err.Error(), "write access") {
			t.Errorf("tables that need an upgrade gave %v", err)
		}
	})
}

func TestAReadOnlyHomeIsNotReadWithoutItsLog(t *testing.T) {
	home, backup, notes := t.TempDir(), t.TempDir(), schema("notes", createNotes)
	execute(t, home, notes, "INSERT INTO notes VALUES ('old')")
	writer := store.New(home)
	defer writer.Close()
	db, err := writer.Open(t.Context(), notes)
	if err == nil {
		_, err = db.Exec("UPDATE notes SET text = 'new'")
	}
	if err := errors.Join(err, os.CopyFS(backup, os.DirFS(home)), os.Remove(filepath.Join(backup, store.FileName+"-shm"))); err != nil {
		t.Fatal(err)
	}
	readOnly(t, backup, func() {
		s := store.New(backup)
		defer s.Close()
		if got, err := store.Read(t.Context(), s, notes, store.Only[string], "SELECT text FROM notes"); err == nil || !strings.Contains(err.Error(), "write access") {
			t.Errorf("got %q and %v", got, err)
		}
	})
}
