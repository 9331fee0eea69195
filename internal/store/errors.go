package store

import (
	"errors"
	"fmt"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"
)

// Fault is an error of the database's file.
type Fault struct {
	Path string
	Err  error
}

func (f Fault) Unwrap() error { return f.Err }

// explain adds the file and the remedy to an error of SQLite's, and returns any other as it is.
func (s *Store) explain(err error) error {
	if _, ok := errors.AsType[*sqlite.Error](err); !ok {
		return err
	}
	return Fault{s.path, err}
}

func (f Fault) Error() string {
	remedy := ""
	if fault, ok := errors.AsType[*sqlite.Error](f.Err); ok {
		switch fault.Code() & 0xff { // The upper bits only refine the code.
		case codes.SQLITE_FULL:
			remedy = ". What was stored before is intact. Make room on that disk, and try again"
		case codes.SQLITE_READONLY, codes.SQLITE_CANTOPEN:
			remedy = ". This needs write access to the file and its folder; give it, or set PILOTHOUSE_HOME to another folder"
		case codes.SQLITE_CORRUPT, codes.SQLITE_NOTADB:
			remedy = ". Restore the file from a backup, or move it aside to start afresh"
		}
	}
	return fmt.Sprintf("%s: %v%s", f.Path, f.Err, remedy)
}
