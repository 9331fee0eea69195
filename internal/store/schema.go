package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"time"

	"github.com/gofrs/flock"
	"github.com/pressly/goose/v3"
)

// ErrNewer is the error for tables that a later release has migrated.
var ErrNewer = errors.New("written by a newer Pilothouse, and left untouched: upgrade, or set PILOTHOUSE_HOME to another folder")

const lockWait = 30 * time.Second

// Schema is one part's tables.
type Schema struct {
	// Name is a lower-case word. The part's version is kept in the table NAME_version.
	Name string
	// Migrations holds goose's SQL files as migrations/00001_topic.sql and so on. A released one is never edited.
	Migrations fs.FS
	// Then, when set, runs after them under the same lock, for a library that migrates its own tables.
	Then func(ctx context.Context, db *sql.DB) error
}

func (schema Schema) versionTable() string { return schema.Name + "_version" }

// provider returns what migrates the schema, and the version that it leads to.
func (schema Schema) provider(db *sql.DB) (provider *goose.Provider, known int64, err error) {
	files, err := fs.Sub(schema.Migrations, "migrations")
	if err != nil {
		return nil, 0, err
	}
	provider, err = goose.NewProvider(goose.DialectSQLite3, db, files,
		goose.WithTableName(schema.versionTable()), goose.WithDisableGlobalRegistry(true))
	if err != nil {
		return nil, 0, err
	}
	sources := provider.ListSources()
	return provider, sources[len(sources)-1].Version, nil
}

func (s *Store) migrate(ctx context.Context, schema Schema) error {
	provider, known, err := schema.provider(s.db)
	if err != nil {
		return err
	}
	unlock, err := s.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()

	stored, err := storedVersion(ctx, s.db, schema.versionTable())
	if err != nil {
		return err
	}
	if stored > known {
		return fmt.Errorf("the %s tables have version %d, past %d: %w", schema.Name, stored, known, ErrNewer)
	}
	if stored < known {
		if _, err := s.db.ExecContext(ctx, "PRAGMA journal_mode=WAL"); err != nil {
			return err
		}
		if _, err := provider.Up(ctx); err != nil {
			return err
		}
	}
	if schema.Then != nil {
		return schema.Then(ctx, s.db)
	}
	return nil
}

// lock keeps two processes from migrating at once, which goose does not prevent on SQLite.
func (s *Store) lock(ctx context.Context) (unlock func(), err error) {
	ctx, cancel := context.WithTimeout(ctx, lockWait)
	defer cancel()
	lock := flock.New(s.path + ".lock")
	if _, err := lock.TryLockContext(ctx, 5*time.Millisecond); err != nil {
		return nil, fmt.Errorf("waiting for another process to finish migrating: %w", err)
	}
	return func() { _ = lock.Unlock() }, nil
}

// storedVersion reads the version without writing, where goose would first create its table.
func storedVersion(ctx context.Context, db *sql.DB, table string) (version int64, err error) {
	var exists bool
	err = db.QueryRowContext(ctx, "SELECT count(*) FROM sqlite_schema WHERE name = ?", table).Scan(&exists)
	if err != nil || !exists {
		return 0, err
	}
	err = db.QueryRowContext(ctx, "SELECT coalesce(max(version_id), 0) FROM "+table).Scan(&version)
	return version, err
}
