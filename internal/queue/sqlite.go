package queue

import (
	"context"
	"crypto/rand"
	"database/sql"
	"embed"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"github.com/riverqueue/river/riverdriver/riversqlite"

	"github.com/pilothouse-dev/pilothouse/internal/store"
)

//go:embed sqlite postgres
var migrations embed.FS

func openSQLite(ctx context.Context, home *store.Store) (*Queue, error) {
	files, _ := fs.Sub(migrations, "sqlite")
	_, err := home.Open(ctx, store.Schema{Name: "queue", Migrations: files, Then: func(ctx context.Context, db *sql.DB) error {
		return migrateRiver(ctx, riversqlite.New(db), "")
	}})
	if err != nil {
		return nil, err
	}
	db, err := home.Connect()
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1) // Further connections would wait for the one write lock by sleeping.
	q := &Queue{db: db, driver: riversqlite.New(db), close: db.Close, dialect: dialect{
		now:        "CAST(unixepoch('subsec') * 1000 AS INTEGER)",
		jobHolder:  "attempted_by ->> '$[#-1]'",
		elements:   "json_each",
		jobOfBatch: "args ->> 'batch' = $1 ->> 'batch'",
		presence:   lockFiles(filepath.Join(filepath.Dir(home.Path()), "workers")),
	}}
	return q, nil
}

// lockFiles is a folder with a locked file for each worker.
type lockFiles string

func (folder lockFiles) join(context.Context) (string, func(), error) {
	id := rand.Text()
	lock := flock.New(filepath.Join(string(folder), id))
	if err := os.MkdirAll(string(folder), 0o700); err != nil {
		return "", nil, err
	}
	return id, func() { _, _ = lock.Unlock(), os.Remove(lock.Path()) }, lock.Lock()
}

func (folder lockFiles) alive(context.Context) (map[string]bool, error) {
	files, err := os.ReadDir(string(folder))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	workers := map[string]bool{}
	for _, file := range files {
		lock := flock.New(filepath.Join(string(folder), file.Name()), flock.SetFlag(os.O_RDONLY))
		if free, err := lock.TryRLock(); !free {
			workers[file.Name()] = err == nil
			continue
		}
		_ = lock.Unlock()
		// A new file may be about to be locked.
		if info, err := file.Info(); err == nil && time.Since(info.ModTime()) > time.Minute {
			_ = os.Remove(lock.Path())
		}
	}
	return workers, nil
}
