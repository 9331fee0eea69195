package notes

import (
	"context"
	"database/sql"
	"embed"
	"encoding/json"
	"fmt"
	"time"

	"github.com/pilothouse-dev/pilothouse/internal/store"
	"github.com/pilothouse-dev/pilothouse/internal/wait"
)

//go:embed migrations/*.sql
var migrations embed.FS

var schema = store.Schema{Name: "feedback", Migrations: migrations}

// Book is the feedback in one store.
type Book struct{ store *store.Store }

// NewBook returns the book of a store. It touches the disk only when used.
func NewBook(s *store.Store) *Book { return &Book{store: s} }

// Session is the feedback on one origin, from every tab and browser.
type Session struct {
	ID     string
	Origin string
	// Packet is the toolbar's latest task packet, without its evidence.
	Packet    json.RawMessage
	UpdatedAt int64
}

// Ready reports why the book cannot be used, if it cannot.
func (b *Book) Ready(ctx context.Context) error {
	_, err := b.store.Open(ctx, schema)
	return err
}

func (b *Book) exec(ctx context.Context, statement string, args ...any) error {
	db, err := b.store.Open(ctx, schema)
	if err == nil {
		_, err = db.ExecContext(ctx, statement, args...)
	}
	return err
}

const selectItems = `SELECT session_id, raised_at, body FROM feedback_items WHERE `

func itemFields(it *Item) []any { return []any{&it.SessionID, &it.RaisedAt, store.FromJSON(it)} }

// put stores an item under its session's next revision.
func put(ctx context.Context, tx *sql.Tx, it Item) error {
	if it.Replies == nil {
		it.Replies = []Reply{}
	}
	body, err := json.Marshal(it)
	if err != nil {
		return err
	}
	var revision int64
	err = tx.QueryRowContext(ctx, `UPDATE feedback_sessions SET revision = revision + 1, updated_at = ? WHERE id = ? RETURNING revision`,
		time.Now().UnixMilli(), it.SessionID).Scan(&revision)
	if err != nil {
		return err
	}
	_, err = tx.ExecContext(ctx, `INSERT INTO feedback_items (id, session_id, revision, status, raised_at, body) VALUES (?1, ?2, ?3, ?4, ?5, ?6)
		ON CONFLICT DO UPDATE SET revision = ?3, status = ?4, raised_at = ?5, body = ?6`,
		it.ID, it.SessionID, revision, it.Status, it.RaisedAt, string(body))
	if err == nil && it.Status == Deleted {
		_, err = tx.ExecContext(ctx, `DELETE FROM feedback_checks WHERE item_id = ?`, it.ID)
	}
	return err
}

// Sessions lists the sessions, the latest to change first.
func (b *Book) Sessions(ctx context.Context) ([]Session, error) {
	return store.Read(ctx, b.store, schema, func(s *Session) []any {
		return []any{&s.ID, &s.Origin, (*[]byte)(&s.Packet), &s.UpdatedAt}
	}, `SELECT id, origin, packet, updated_at FROM feedback_sessions ORDER BY updated_at DESC, id`)
}

// Items lists a session's items, oldest first.
func (b *Book) Items(ctx context.Context, sessionID string) ([]Item, error) {
	return store.Read(ctx, b.store, schema, itemFields, selectItems+`session_id = ? AND status != 'deleted' ORDER BY rowid`, sessionID)
}

// RaisedSince lists the items of all sessions whose RaisedAt is later than the given one, oldest first.
func (b *Book) RaisedSince(ctx context.Context, micros int64) ([]Item, error) {
	return store.Read(ctx, b.store, schema, itemFields, selectItems+`raised_at > ? ORDER BY raised_at`, micros)
}

// Item returns one item.
func (b *Book) Item(ctx context.Context, id string) (Item, error) {
	items, err := store.Read(ctx, b.store, schema, itemFields, selectItems+`id = ?`, id)
	return theItem(id, items, err)
}

func theItem(id string, found []Item, err error) (Item, error) {
	switch {
	case err != nil:
		return Item{}, err
	case len(found) == 0:
		return Item{}, fmt.Errorf("there is no item %q; feedback_list_sessions lists the open ones", id)
	case found[0].Status == Deleted:
		return Item{}, fmt.Errorf("the person has deleted %s; leave it", id)
	}
	return found[0], nil
}

// Update changes one item in a transaction, and returns it as changed. Toolbars hear of it at once.
func (b *Book) Update(ctx context.Context, id string, change func(*Item) error) (it Item, err error) {
	err = b.store.Write(ctx, schema, func(tx *sql.Tx) error {
		found, err := store.Collect(ctx, tx, itemFields, selectItems+`id = ?`, id)
		if it, err = theItem(id, found, err); err != nil {
			return err
		}
		if err := change(&it); err != nil {
			return err
		}
		return put(ctx, tx, it)
	})
	return it, err
}

// Follow calls changed at once, and again whenever an origin's items have changed, until that fails or the
// context ends.
func (b *Book) Follow(ctx context.Context, origin string, changed func() error) error {
	last := int64(-1)
	return wait.Until(ctx, func() (bool, error) {
		revisions, err := store.Read(ctx, b.store, schema, store.Only[int64], `SELECT revision FROM feedback_sessions WHERE origin = ?`, origin)
		revision := append(revisions, 0)[0]
		if err != nil || revision == last {
			return false, err
		}
		last = revision
		return false, changed()
	})
}
