package store

import (
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"os"
	"syscall"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"
)

func isReadOnly(err error) bool {
	if fault, ok := errors.AsType[*sqlite.Error](err); ok {
		code := fault.Code() & 0xff
		return code == codes.SQLITE_READONLY || code == codes.SQLITE_CANTOPEN
	}
	return errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS)
}

// peek reads in a folder where SQLite cannot make the files that it locks with, and reports whether the result is
// sound. Others may still write there, so the file must be at rest throughout, and nothing is kept for the next read.
func (s *Store) peek(ctx context.Context, schema Schema, read func(*sql.DB) error) (sound bool) {
	before := s.atRest()
	if before == nil {
		return false
	}
	db, err := s.connect("mode=ro&immutable=1")
	if err != nil {
		return false
	}
	defer db.Close()
	_, known, err := schema.provider(db)
	if err != nil {
		return false
	}
	// At version 0 there are no tables, and so no rows.
	stored, err := storedVersion(ctx, db, schema.versionTable())
	if err != nil || stored != 0 && (stored != known || read(db) != nil) {
		return false
	}
	after := s.atRest()
	return after != nil && after.ModTime().Equal(before.ModTime()) && after.Size() == before.Size()
}

// atRest describes the file, unless a log beside it may hold changes.
func (s *Store) atRest() fs.FileInfo {
	for _, suffix := range []string{"-wal", "-journal"} {
		if log, err := os.Stat(s.path + suffix); !errors.Is(err, fs.ErrNotExist) && (err != nil || log.Size() > 0) {
			return nil
		}
	}
	info, _ := os.Stat(s.path)
	return info
}
