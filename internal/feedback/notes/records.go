package notes

import (
	"context"
	"crypto/rand"
	"errors"
	"time"

	"github.com/pilothouse-dev/pilothouse/internal/store"
	"github.com/pilothouse-dev/pilothouse/internal/wait"
)

// History is what earlier replays of an item showed.
type History struct {
	// Faults holds, a line each, the signatures of the faults in the first replay that brought an incident about.
	// Steps is the number of steps that it took.
	Faults string
	Steps  int
	// Picture is a JPEG of the element as the person saw it.
	Picture []byte
}

// History returns an item's history, which is empty before the first replay.
func (b *Book) History(ctx context.Context, id string) (History, error) {
	found, err := store.Read(ctx, b.store, schema, func(h *History) []any { return []any{&h.Faults, &h.Steps, &h.Picture} },
		`SELECT faults, steps, picture FROM feedback_checks WHERE item_id = ?`, id)
	return append(found, History{})[0], err
}

// SetHistory replaces an item's history.
func (b *Book) SetHistory(ctx context.Context, id string, h History) error {
	return b.exec(ctx, `INSERT OR REPLACE INTO feedback_checks VALUES (?, ?, ?, ?)`, id, h.Faults, h.Steps, h.Picture)
}

// Folder is a workspace that was registered.
type Folder struct{ Root, Name string }

// Folders lists the registered workspaces.
func (b *Book) Folders(ctx context.Context) ([]Folder, error) {
	return store.Read(ctx, b.store, schema, func(f *Folder) []any { return []any{&f.Root, &f.Name} },
		`SELECT root, name FROM feedback_workspaces ORDER BY root`)
}

// Register keeps a workspace for every later process.
func (b *Book) Register(ctx context.Context, f Folder) error {
	return b.exec(ctx, `INSERT OR REPLACE INTO feedback_workspaces VALUES (?, ?)`, f.Root, f.Name)
}

// Unregister forgets a workspace.
func (b *Book) Unregister(ctx context.Context, root string) error {
	return b.exec(ctx, `DELETE FROM feedback_workspaces WHERE root = ?`, root)
}

// leaseTerm is how long an origin stays open after the process that held it was killed.
const leaseTerm = 15 * time.Second

// Lease lets the agents that share this book visit an origin, until the context ends. It calls granted once they may.
func (b *Book) Lease(ctx context.Context, origin string, granted func()) error {
	holder := rand.Text()
	renew := func() error {
		return b.exec(ctx, `INSERT OR REPLACE INTO feedback_leases VALUES (?, ?, ?)`, holder, origin, time.Now().Add(leaseTerm).UnixMilli())
	}
	err := renew()
	if err == nil {
		granted()
	}
	for err == nil && wait.For(ctx, leaseTerm/3) {
		err = renew()
	}
	if ctx.Err() != nil {
		err = nil
	}
	return errors.Join(err, b.exec(context.WithoutCancel(ctx), `DELETE FROM feedback_leases WHERE holder = ? OR expires_at < ?`, holder, time.Now().UnixMilli()))
}

// Leased lists the origins that a running `pilothouse dev` has opened.
func (b *Book) Leased(ctx context.Context) ([]string, error) {
	return store.Read(ctx, b.store, schema, store.Only[string], `SELECT origin FROM feedback_leases WHERE expires_at > ?`, time.Now().UnixMilli())
}
