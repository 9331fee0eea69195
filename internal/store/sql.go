package store

import (
	"context"
	"database/sql"
	"encoding/json"
)

// Querier is a pool or a transaction, of SQLite or of PostgreSQL.
type Querier interface {
	ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error)
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

// Transact commits the work, unless it fails.
func Transact(ctx context.Context, db *sql.DB, work func(*sql.Tx) error) error {
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	if err := work(tx); err != nil {
		return err
	}
	return tx.Commit()
}

// Write is Transact on a schema's tables.
func (s *Store) Write(ctx context.Context, schema Schema, work func(*sql.Tx) error) error {
	db, err := s.Open(ctx, schema)
	if err != nil {
		return err
	}
	return s.explain(Transact(ctx, db, work))
}

// Collect makes a value of each row of a query. Fields says where the columns go.
func Collect[T any](ctx context.Context, db Querier, fields func(*T) []any, query string, args ...any) ([]T, error) {
	rows, err := db.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	all := []T{}
	for rows.Next() {
		var one T
		if err := rows.Scan(fields(&one)...); err != nil {
			return nil, err
		}
		all = append(all, one)
	}
	return all, rows.Err()
}

// Read is Collect on a schema's tables. Without a file there are no rows, and none is created.
func Read[T any](ctx context.Context, s *Store, schema Schema, fields func(*T) []any, query string, args ...any) ([]T, error) {
	if !s.Exists() {
		return nil, nil
	}
	var all []T
	collect := func(db *sql.DB) (err error) {
		all, err = Collect(ctx, db, fields, query, args...)
		return err
	}
	db, err := s.Open(ctx, schema)
	if err == nil {
		err = s.explain(collect(db))
	} else if isReadOnly(err) && s.peek(ctx, schema, collect) {
		err = nil
	}
	if err != nil {
		return nil, err
	}
	return all, nil
}

// Only is the fields of a query with one column.
func Only[T any](value *T) []any { return []any{value} }

// FromJSON is the field for a column of JSON.
func FromJSON(into any) sql.Scanner { return jsonField{into} }

type jsonField struct{ into any }

func (f jsonField) Scan(column any) error {
	var text sql.Null[[]byte]
	if err := text.Scan(column); err != nil {
		return err
	}
	return json.Unmarshal(text.V, f.into)
}

// JSON is the text for such a column. The value must hold nothing that cannot be encoded.
func JSON(value any) string {
	encoded, _ := json.Marshal(value)
	return string(encoded)
}
