// Package store opens the one SQLite file of a home folder. Each part of the product keeps its own tables in it,
// with its own migrations, and several processes may use it at once.
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
)

// FileName is the name of the database in the home folder.
const FileName = "pilothouse.db"

// Transactions take the write lock at once: one that upgrades from a read fails without waiting for the busy timeout.
const options = "_txlock=immediate&_pragma=busy_timeout(15000)&_pragma=foreign_keys(1)"

// Store is the database of one home folder. It touches the disk only when a schema is first opened.
type Store struct {
	path string

	mu      sync.Mutex
	db      *sql.DB
	current map[string]bool // Names of the schemas known to be up to date.
}

// New returns the store of a home folder.
func New(home string) *Store {
	return &Store{path: filepath.Join(home, FileName), current: map[string]bool{}}
}

// Path returns the database file's path.
func (s *Store) Path() string { return s.path }

// Exists reports whether the file may be there, so that a read need not create it.
func (s *Store) Exists() bool {
	_, err := os.Stat(s.path)
	return !errors.Is(err, fs.ErrNotExist)
}

// Open returns the shared pool, with the schema's tables up to date. It is cheap after the first call for a schema.
// The pool belongs to the Store: do not close it.
func (s *Store) Open(ctx context.Context, schema Schema) (*sql.DB, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.db == nil {
		db, err := s.Connect()
		if err != nil {
			return nil, err
		}
		s.db = db
	}
	if !s.current[schema.Name] {
		if err := s.migrate(ctx, schema); err != nil {
			return nil, Fault{s.path, err}
		}
		s.current[schema.Name] = true
	}
	return s.db, nil
}

// Connect returns a pool of the caller's own, for a library that needs to size one. Call Open first.
func (s *Store) Connect() (*sql.DB, error) {
	if err := os.MkdirAll(filepath.Dir(s.path), 0o700); err != nil {
		return nil, fmt.Errorf("cannot create the home folder: %w", err)
	}
	// SQLite would create the file readable by all. An existing one is left unopened, because closing any
	// descriptor drops the POSIX locks that this process holds on it.
	if file, err := os.OpenFile(s.path, os.O_CREATE|os.O_EXCL, 0o600); err == nil {
		_ = file.Close()
	}
	return s.connect(options)
}

func (s *Store) connect(options string) (*sql.DB, error) {
	path, err := filepath.Abs(s.path)
	if err != nil {
		return nil, err
	}
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: options}
	return sql.Open("sqlite", address.String())
}

// Close closes the pool. A later Open starts afresh.
func (s *Store) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.db == nil {
		return nil
	}
	db := s.db
	s.db = nil
	clear(s.current)
	return db.Close()
}
