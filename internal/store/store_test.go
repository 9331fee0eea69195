package store_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/pilothouse-dev/pilothouse/internal/store"
)

func schema(name string, statements ...string) store.Schema {
	files := fstest.MapFS{}
	for i, statement := range statements {
		files[fmt.Sprintf("migrations/%05d_step.sql", i+1)] = &fstest.MapFile{Data: []byte("-- +goose Up\n" + statement)}
	}
	return store.Schema{Name: name, Migrations: files}
}

const (
	createNotes = "CREATE TABLE notes (text TEXT);"
	addAuthor   = "ALTER TABLE notes ADD COLUMN author TEXT;"
)

func execute(t *testing.T, home string, schema store.Schema, statement string) {
	t.Helper()
	s := store.New(home)
	defer s.Close()
	db, err := s.Open(t.Context(), schema)
	if err == nil {
		_, err = db.Exec(statement)
	}
	if err != nil {
		t.Error(err)
	}
}

func TestUpgradeKeepsRowsAndOtherSchemas(t *testing.T) {
	home := filepath.Join(t.TempDir(), "a home #1 100%")
	s := store.New(home)
	defer s.Close()
	if s.Exists() {
		t.Fatal("the file exists before its first use")
	}
	execute(t, home, schema("notes", createNotes), "INSERT INTO notes VALUES ('kept')")
	execute(t, home, schema("jobs", "CREATE TABLE jobs (id);"), "INSERT INTO jobs VALUES (1)")

	db, err := s.Open(t.Context(), schema("notes", createNotes, addAuthor))
	if err != nil {
		t.Fatal(err)
	}
	var text, mode string
	err = db.QueryRow("SELECT text, journal_mode FROM notes, jobs, pragma_journal_mode WHERE author IS NULL").Scan(&text, &mode)
	if err != nil || text != "kept" || mode != "wal" || !s.Exists() {
		t.Errorf("got %q in mode %q, error %v", text, mode, err)
	}
}

func TestNewerSchemaIsRefusedUntouched(t *testing.T) {
	home := t.TempDir()
	execute(t, home, schema("notes", createNotes, addAuthor), "INSERT INTO notes VALUES ('kept', 'Ada')")
	s := store.New(home)
	before, _ := os.ReadFile(s.Path())
	_, err := s.Open(t.Context(), schema("notes", createNotes))
	s.Close()
	after, _ := os.ReadFile(s.Path())
	if !errors.Is(err, store.ErrNewer) || !bytes.Equal(before, after) {
		t.Errorf("error %v; file unchanged: %t", err, bytes.Equal(before, after))
	}
}

func TestManyOpenAFreshFileAtOnce(t *testing.T) {
	home := t.TempDir()
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			execute(t, home, schema("notes", createNotes, addAuthor), "INSERT INTO notes VALUES ('a', 'b')")
		})
	}
	group.Wait()
}

func TestDamagedFileIsNamed(t *testing.T) {
	s := store.New(t.TempDir())
	defer s.Close()
	if err := os.WriteFile(s.Path(), bytes.Repeat([]byte("not a database "), 100), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := s.Open(t.Context(), schema("notes", createNotes)); err == nil || !strings.Contains(err.Error(), s.Path()) {
		t.Errorf("error %v does not name the file", err)
	}
}
