package memory

import (
	"cmp"
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/pilothouse-dev/pilothouse/internal/flow"
	"github.com/pilothouse-dev/pilothouse/internal/store"
)

//go:embed migrations
var migrations embed.FS

var schema = store.Schema{Name: "memory", Migrations: migrations}

// SQLite is a memory in a home folder's database, which several processes may share.
type SQLite struct {
	// HistoryBytes is the size past which the oldest runs are dropped.
	HistoryBytes int64

	store *store.Store
}

var _ flow.Memory = (*SQLite)(nil)

// NewSQLite returns the memory in a store, which keeps 500 MB of runs. It creates the file when it first saves.
func NewSQLite(s *store.Store) *SQLite { return &SQLite{HistoryBytes: 500 << 20, store: s} }

// SaveFlow implements flow.Memory.
func (m *SQLite) SaveFlow(ctx context.Context, f flow.Flow, note string, after int) (version int, err error) {
	if err := f.Check(); err != nil {
		return 0, err
	}
	err = m.store.Write(ctx, schema, func(tx *sql.Tx) error {
		err := tx.QueryRowContext(ctx, `
			INSERT INTO flows (name, origin, goal, inputs, version, anchor) VALUES (?1, ?2, ?3, ?4, 1, coalesce((
				SELECT value FROM json_each(?5) WHERE value IS NOT NULL
				ORDER BY (SELECT count(*) FROM flows WHERE anchor = value AND name != ?1), length(value) DESC LIMIT 1), ''))
			ON CONFLICT DO UPDATE SET origin = ?2, goal = ?3, inputs = ?4, anchor = excluded.anchor, version = version + 1
			RETURNING version`, f.Name, f.Origin, f.Goal, store.JSON(f.InputNames()), store.JSON(flow.GoalWords(f.Goal))).Scan(&version)
		if err != nil {
			return err
		}
		if after != 0 && version != after+1 {
			return flow.ErrConflict
		}
		_, err = tx.ExecContext(ctx, `INSERT INTO flow_versions VALUES (?, ?, ?, ?, ?)`, f.Name, version, note, time.Now().UnixMilli(), string(f.Encode()))
		if err != nil {
			return err
		}
		_, err = tx.ExecContext(ctx, `DELETE FROM flow_versions WHERE name = ? AND version BETWEEN 2 AND ?`, f.Name, version-KeptVersions)
		return err
	})
	if err != nil {
		return 0, err
	}
	return version, nil
}

// milliseconds scans a time that is stored as a number.
type milliseconds struct{ into *time.Time }

func (m milliseconds) Scan(column any) error {
	since1970, _ := column.(int64)
	*m.into = time.UnixMilli(since1970).UTC()
	return nil
}

func versionFields(v *flow.Version) []any { return []any{&v.Number, &v.Note, milliseconds{&v.SavedAt}} }

// Flow implements flow.Memory.
func (m *SQLite) Flow(ctx context.Context, name string, version int) (flow.Saved, error) {
	var definition string
	found, err := store.Read(ctx, m.store, schema, func(s *flow.Saved) []any {
		return append(versionFields(&s.Version), &definition, &s.Tally.Done, &s.Tally.Diverged)
	}, `SELECT v.version, note, saved_ms, definition, done, diverged FROM flows f JOIN flow_versions v USING (name)
		WHERE name = ?1 AND v.version = iif(?2 = 0, f.version, ?2)`, name, version)
	if len(found) == 0 {
		return flow.Saved{}, cmp.Or(err, noFlow(name, version))
	}
	if found[0].Flow, err = flow.Decode(strings.NewReader(definition)); err != nil {
		err = fmt.Errorf("the stored flow %q: %w", name, err)
	}
	return found[0], err
}

// Versions implements flow.Memory.
func (m *SQLite) Versions(ctx context.Context, name string) ([]flow.Version, error) {
	versions, err := store.Read(ctx, m.store, schema, versionFields, `SELECT version, note, saved_ms FROM flow_versions WHERE name = ? ORDER BY version DESC`, name)
	if len(versions) == 0 {
		return nil, cmp.Or(err, noFlow(name, 0))
	}
	return versions, nil
}

// Flows implements flow.Memory.
func (m *SQLite) Flows(ctx context.Context, filter flow.Filter) ([]flow.Summary, error) {
	const noLimit = -1
	limit := cmp.Or(filter.Limit, noLimit)
	selection, args := `ORDER BY name LIMIT ?`, []any{limit}
	if filter.Goal != "" {
		selection, args = `INDEXED BY flows_by_anchor WHERE anchor IN (SELECT value FROM json_each(?)) ORDER BY name`, []any{store.JSON(filter.Words())}
	} else if filter.Origin != "" {
		selection, args = `WHERE origin = ? `+selection, []any{filter.Origin, limit}
	}
	found, err := store.Read(ctx, m.store, schema, func(s *flow.Summary) []any {
		return []any{&s.Name, &s.Origin, &s.Goal, store.FromJSON(&s.Inputs), &s.Version, &s.Done, &s.Diverged}
	}, `SELECT name, origin, goal, inputs, version, done, diverged FROM flows `+selection, args...)
	fits := filter.Fits()
	found = slices.DeleteFunc(found, func(s flow.Summary) bool { return !fits(s) })
	if limit > 0 {
		found = found[:min(limit, len(found))]
	}
	return found, err
}

// RemoveFlow implements flow.Memory.
func (m *SQLite) RemoveFlow(ctx context.Context, name string) error {
	if !m.store.Exists() {
		return noFlow(name, 0)
	}
	return m.store.Write(ctx, schema, func(tx *sql.Tx) error {
		err := tx.QueryRowContext(ctx, `DELETE FROM flows WHERE name = ? RETURNING name`, name).Scan(&name)
		if errors.Is(err, sql.ErrNoRows) {
			return noFlow(name, 0)
		}
		return err
	})
}

// SaveRun implements flow.Memory.
func (m *SQLite) SaveRun(ctx context.Context, run flow.Run) (id int64, err error) {
	stored, err := encodeRun(run)
	if err != nil {
		return 0, err
	}
	err = m.store.Write(ctx, schema, func(tx *sql.Tx) error {
		var total int64
		err := tx.QueryRowContext(ctx, `INSERT INTO runs (flow, total_bytes, summary, transitions)
			VALUES (?, ? + coalesce((SELECT max(total_bytes) FROM runs), 0), ?, ?) RETURNING id, total_bytes`,
			run.Flow, stored.size(), string(stored.summary), string(stored.transitions)).Scan(&id, &total)
		if err != nil {
			return err
		}
		if _, err := tx.ExecContext(ctx, `DELETE FROM runs WHERE total_bytes <= ?`, total-m.HistoryBytes); err != nil {
			return err
		}
		t := tallyOf(run)
		_, err = tx.ExecContext(ctx, `UPDATE flows SET done = done + ?, diverged = diverged + ? WHERE name = ?`, t.Done, t.Diverged, run.Flow)
		return err
	})
	if err != nil {
		return 0, err
	}
	return id, nil
}

// Run implements flow.Memory.
func (m *SQLite) Run(ctx context.Context, id int64) (flow.Run, error) {
	runs, err := m.runs(ctx, `SELECT id, summary, transitions FROM runs WHERE id = ?`, id)
	if err != nil {
		return flow.Run{}, err
	}
	if len(runs) == 0 {
		return flow.Run{}, noRun(id)
	}
	return runs[0], nil
}

// Runs implements flow.Memory.
func (m *SQLite) Runs(ctx context.Context, name string, limit int) ([]flow.Run, error) {
	if name == "" {
		return m.runs(ctx, `SELECT id, summary, NULL FROM runs ORDER BY id DESC LIMIT ?`, max(limit, 0))
	}
	return m.runs(ctx, `SELECT id, summary, NULL FROM runs WHERE flow = ? ORDER BY id DESC LIMIT ?`, name, max(limit, 0))
}

func (m *SQLite) runs(ctx context.Context, query string, args ...any) (runs []flow.Run, err error) {
	found, err := store.Read(ctx, m.store, schema, func(r *storedRun) []any { return []any{&r.id, &r.summary, &r.transitions} }, query, args...)
	for _, stored := range found {
		run, err := stored.decode()
		if err != nil {
			return nil, err
		}
		runs = append(runs, run)
	}
	return runs, err
}
