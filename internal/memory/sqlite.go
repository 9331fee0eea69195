package memory

import (
	"context"
	"database/sql"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/pilothouse-dev/pilothouse/internal/flow"
	"github.com/pilothouse-dev/pilothouse/internal/store"
)

//go:embed migrations
var migrations embed.FS

// SQLite is a memory in a home folder's database, which several processes may share.
type SQLite struct {
	// HistoryBytes is the size past which the oldest runs are dropped.
	HistoryBytes int64

	store *store.Store
}

var _ flow.Memory = (*SQLite)(nil)

// NewSQLite returns the memory in a store, which keeps 500 MB of runs. It creates the file when it first saves.
func NewSQLite(s *store.Store) *SQLite { return &SQLite{HistoryBytes: 500 << 20, store: s} }

func (m *SQLite) open(ctx context.Context) (*sql.DB, error) {
	return m.store.Open(ctx, store.Schema{Name: "memory", Migrations: migrations})
}

// each calls scan for every row of a query. Without a file there are none.
func (m *SQLite) each(ctx context.Context, scan func(*sql.Rows) error, query string, args ...any) error {
	if !m.store.Exists() {
		return nil
	}
	db, err := m.open(ctx)
	if err != nil {
		return err
	}
	rows, err := db.QueryContext(ctx, query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := scan(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}

func (m *SQLite) write(ctx context.Context, change func(*sql.Tx) error) error {
	db, err := m.open(ctx)
	if err != nil {
		return err
	}
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	if err := change(tx); err != nil {
		return err
	}
	return tx.Commit()
}

func asJSON(list []string) string {
	encoded, _ := json.Marshal(list)
	return string(encoded)
}

// SaveFlow implements flow.Memory.
func (m *SQLite) SaveFlow(ctx context.Context, f flow.Flow, note string, after int) (version int, err error) {
	if err := f.Check(); err != nil {
		return 0, err
	}
	err = m.write(ctx, func(tx *sql.Tx) error {
		err := tx.QueryRowContext(ctx, `
			INSERT INTO flows (name, origin, goal, inputs, version, anchor) VALUES (?1, ?2, ?3, ?4, 1, coalesce((
				SELECT value FROM json_each(?5) WHERE value IS NOT NULL
				ORDER BY (SELECT count(*) FROM flows WHERE anchor = value AND name != ?1), length(value) DESC LIMIT 1), ''))
			ON CONFLICT DO UPDATE SET origin = ?2, goal = ?3, inputs = ?4, anchor = excluded.anchor, version = version + 1
			RETURNING version`, f.Name, f.Origin, f.Goal, asJSON(f.InputNames()), asJSON(flow.GoalWords(f.Goal))).Scan(&version)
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

// Flow implements flow.Memory.
func (m *SQLite) Flow(ctx context.Context, name string, version int) (saved flow.Saved, err error) {
	err = m.each(ctx, func(rows *sql.Rows) error {
		var definition string
		var savedMs int64
		if err := rows.Scan(&saved.Version.Number, &saved.Version.Note, &savedMs, &definition, &saved.Tally.Done, &saved.Tally.Diverged); err != nil {
			return err
		}
		saved.Version.SavedAt = time.UnixMilli(savedMs).UTC()
		if saved.Flow, err = flow.Decode(strings.NewReader(definition)); err != nil {
			return fmt.Errorf("the stored flow %q: %w", name, err)
		}
		return nil
	}, `SELECT v.version, note, saved_ms, definition, done, diverged FROM flows f JOIN flow_versions v USING (name)
		WHERE name = ?1 AND v.version = iif(?2 = 0, f.version, ?2)`, name, version)
	if err == nil && saved.Version.Number == 0 {
		err = noFlow(name, version)
	}
	return saved, err
}

// Versions implements flow.Memory.
func (m *SQLite) Versions(ctx context.Context, name string) (versions []flow.Version, err error) {
	err = m.each(ctx, func(rows *sql.Rows) error {
		var v flow.Version
		var savedMs int64
		err := rows.Scan(&v.Number, &v.Note, &savedMs)
		v.SavedAt = time.UnixMilli(savedMs).UTC()
		versions = append(versions, v)
		return err
	}, `SELECT version, note, saved_ms FROM flow_versions WHERE name = ? ORDER BY version DESC`, name)
	if err == nil && len(versions) == 0 {
		err = noFlow(name, 0)
	}
	return versions, err
}

var errEnough = errors.New("enough rows")

// Flows implements flow.Memory.
func (m *SQLite) Flows(ctx context.Context, filter flow.Filter) (found []flow.Summary, err error) {
	query, args := `SELECT name, origin, goal, inputs, version, done, diverged FROM flows`, []any(nil)
	if filter.Goal != "" {
		query, args = query+` INDEXED BY flows_by_anchor WHERE anchor IN (SELECT value FROM json_each(?))`, []any{asJSON(filter.Words())}
	} else if filter.Origin != "" {
		query, args = query+` WHERE origin = ?`, []any{filter.Origin}
	}
	fits := filter.Fits()
	err = m.each(ctx, func(rows *sql.Rows) error {
		var s flow.Summary
		var inputs []byte
		if err := rows.Scan(&s.Name, &s.Origin, &s.Goal, &inputs, &s.Version, &s.Done, &s.Diverged); err != nil || !fits(s) {
			return err
		}
		if err := json.Unmarshal(inputs, &s.Inputs); err != nil {
			return err
		}
		if found = append(found, s); len(found) == filter.Limit {
			return errEnough
		}
		return nil
	}, query+` ORDER BY name`, args...)
	if errors.Is(err, errEnough) {
		err = nil
	}
	return found, err
}

// RemoveFlow implements flow.Memory.
func (m *SQLite) RemoveFlow(ctx context.Context, name string) error {
	if !m.store.Exists() {
		return noFlow(name, 0)
	}
	return m.write(ctx, func(tx *sql.Tx) error {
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
	err = m.write(ctx, func(tx *sql.Tx) error {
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
	return id, err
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
	err = m.each(ctx, func(rows *sql.Rows) error {
		var stored storedRun
		if err := rows.Scan(&stored.id, &stored.summary, &stored.transitions); err != nil {
			return err
		}
		run, err := stored.decode()
		runs = append(runs, run)
		return err
	}, query, args...)
	return runs, err
}
