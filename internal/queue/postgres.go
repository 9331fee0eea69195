package queue

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"

	"github.com/pilothouse-dev/pilothouse/internal/store"
	"github.com/pilothouse-dev/pilothouse/internal/wait"
)

const (
	// A schema of our own keeps River's upkeep away from the jobs of another program in the same database.
	schema = "pilothouse"
	// The first halves of the keys of advisory locks.
	migrationLocks, workerLocks = 0x70696c00, 0x70696c01
	// poolSize leaves a worker with five connections, counting those for its lock and for notifications.
	poolSize = 3
	// comeback is how long workers have to take their locks again after the database has started.
	comeback = 5 * time.Second
)

func openPostgres(ctx context.Context, address string) (*Queue, error) {
	if !strings.HasPrefix(address, "postgres://") && !strings.HasPrefix(address, "postgresql://") {
		return nil, errors.New("the database's address must look like postgres://user@host/name")
	}
	config, err := pgxpool.ParseConfig(address)
	if err != nil {
		return nil, err
	}
	each := config.ConnConfig
	each.ConnectTimeout = cmp.Or(each.ConnectTimeout, 10*time.Second)
	maps.Copy(each.RuntimeParams, map[string]string{
		"search_path": schema, "application_name": "pilothouse",
		// An intent must be on disk before its step is taken.
		"synchronous_commit": "on", "default_transaction_isolation": "read committed",
		// The lock of a machine that has vanished ends after 25 s.
		"tcp_keepalives_idle": "10", "tcp_keepalives_interval": "5", "tcp_keepalives_count": "3", "tcp_user_timeout": "25000",
	})
	listeners, err := pgxpool.NewWithConfig(ctx, config)
	if err != nil {
		return nil, err
	}
	db := stdlib.OpenDB(*each)
	db.SetMaxOpenConns(poolSize)
	db.SetMaxIdleConns(poolSize)
	q := &Queue{db: db, driver: riverdatabasesql.NewWithPgxListener(db, listeners), dialect: dialect{
		schema:     schema,
		now:        "CAST(extract(epoch FROM clock_timestamp()) * 1000 AS BIGINT)",
		jobHolder:  "attempted_by[cardinality(attempted_by)]",
		elements:   "json_array_elements",
		jobOfBatch: "args @> $1",
		presence:   advisoryLocks{db, each},
	}}
	q.close = func() error { listeners.Close(); return db.Close() }
	if err := q.migratePostgres(ctx, each); err != nil {
		return nil, errors.Join(fmt.Errorf("the database: %w", err), q.Close())
	}
	return q, nil
}

func (q *Queue) migratePostgres(ctx context.Context, config *pgx.ConnConfig) error {
	conn, err := lockedConnection(ctx, config, migrationLocks, 0)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	// IF NOT EXISTS would ask for the right to create it even when it is there.
	var exists bool
	if err := conn.QueryRow(ctx, "SELECT to_regnamespace($1) IS NOT NULL", schema).Scan(&exists); err != nil {
		return err
	}
	if !exists {
		if _, err := conn.Exec(ctx, "CREATE SCHEMA "+schema); err != nil {
			return err
		}
	}
	files, _ := fs.Sub(migrations, "postgres/migrations")
	provider, err := goose.NewProvider(goose.DialectPostgres, q.db, files, goose.WithTableName("queue_version"), goose.WithDisableGlobalRegistry(true))
	if err != nil {
		return err
	}
	stored, known, err := provider.GetVersions(ctx)
	if err != nil {
		return err
	} else if stored > known {
		return fmt.Errorf("its tables have version %d, past %d: %w", stored, known, store.ErrNewer)
	}
	if _, err := provider.Up(ctx); err != nil {
		return err
	}
	return migrateRiver(ctx, q.driver, schema)
}

// lockedConnection returns a connection that holds a lock until it ends.
func lockedConnection(ctx context.Context, config *pgx.ConnConfig, class, id int32) (*pgx.Conn, error) {
	conn, err := pgx.ConnectConfig(ctx, config)
	if err != nil {
		return nil, err
	}
	if _, err := conn.Exec(ctx, "SELECT pg_advisory_lock($1, $2)", class, id); err != nil {
		return nil, errors.Join(err, conn.Close(ctx))
	}
	return conn, nil
}

// advisoryLocks has each worker hold a lock on a connection of its own.
type advisoryLocks struct {
	db     *sql.DB
	config *pgx.ConnConfig
}

func (a advisoryLocks) join(ctx context.Context) (string, func(), error) {
	id := rand.Int32()
	conn, err := lockedConnection(ctx, a.config, workerLocks, id)
	if err != nil {
		return "", nil, err
	}
	ctx, leave := context.WithCancel(context.WithoutCancel(ctx))
	left := make(chan struct{})
	go func() {
		defer close(left)
		for wait.For(ctx, time.Second) {
			check, cancel := context.WithTimeout(ctx, 10*time.Second)
			if conn.Ping(check) != nil {
				if again, err := lockedConnection(check, a.config, workerLocks, id); err == nil {
					_, conn = conn.Close(check), again
				}
			}
			cancel()
		}
		_ = conn.Close(ctx)
	}()
	return strconv.Itoa(int(id)), func() { leave(); <-left }, nil
}

func (a advisoryLocks) alive(ctx context.Context) (map[string]bool, error) {
	var ids []string
	var settled bool
	err := a.db.QueryRowContext(ctx, `
		SELECT coalesce(json_agg(objid::text), '[]')::text, now() - pg_postmaster_start_time() > $2 * interval '1 second'
		FROM pg_locks WHERE locktype = 'advisory' AND granted AND classid = $1
		AND database = (SELECT oid FROM pg_database WHERE datname = current_database())`,
		uint32(workerLocks), comeback.Seconds()).Scan(store.FromJSON(&ids), &settled)
	workers := map[string]bool{}
	for _, id := range ids {
		workers[id] = true
	}
	if err == nil && !settled {
		err = errUnsettled
	}
	return workers, err
}
