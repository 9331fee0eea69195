// Package queue runs rows at most once, on River.
//
// River hands out jobs, and may hand one out twice. So a job is only a ticket for a row of the ledger, and the ledger
// decides: an attempt claims its row with a token, and records its intent under that token before any step that may
// write. No attempt can claim a row that has an intent, and one that has lost its claim cannot record one. That holds
// even when a worker is wrongly taken for dead.
package queue

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/rivermigrate"

	"github.com/pilothouse-dev/pilothouse/internal/flow"
	"github.com/pilothouse-dev/pilothouse/internal/store"
)

// The statuses of a row, besides those of a task.
const (
	// Pending means that the row has yet to run.
	Pending flow.Status = "pending"
	// Running means that a worker has claimed it.
	Running flow.Status = "running"
	// Unknown means that it died after a step that may have written.
	Unknown flow.Status = "unknown"
)

// Plan is all that a worker needs to know of a batch. It holds no secret.
type Plan struct {
	// Task has the flow as its Definition, and no input.
	Task flow.Task `json:"task"`
	// Approved lists the irreversible steps, from 1, to which the user has said yes.
	Approved []int `json:"approved,omitempty"`
	// Rate is the most rows that start in a minute on the flow's host, or 0 for no limit.
	Rate float64 `json:"rate,omitempty"`
	// PauseAfter is how many neighbouring rows must stop at one step to pause the batch. With 0, it never pauses.
	PauseAfter int `json:"pauseAfter,omitempty"`
	// Private keeps the rows from all workers but those that name the batch.
	Private bool `json:"private,omitempty"`
	// ShareStorage runs all rows with the same cookies and storage.
	ShareStorage bool `json:"shareStorage,omitempty"`
}

// Approve records the user's answer. A yes covers the steps that the flow marks as irreversible or, when it marks
// none, whichever turn out to be.
func (p *Plan) Approve(yes bool) {
	if p.Approved = nil; !yes {
		return
	}
	if p.Approved = p.Task.Definition.IrreversibleSteps(); len(p.Approved) == 0 {
		for i := range p.Task.Definition.Steps {
			p.Approved = append(p.Approved, i+1)
		}
	}
}

// Queue is the batches of one database. It is safe for concurrent use.
type Queue struct {
	db      *sql.DB
	driver  riverdriver.Driver[*sql.Tx]
	dialect dialect
	// inserter is a client that works no jobs.
	inserter *river.Client[*sql.Tx]
	close    func() error
}

// dialect is what differs between the databases.
type dialect struct {
	schema string
	// now is an expression for the database's clock in Unix milliseconds, and jobHolder one for a job's latest worker.
	now, jobHolder string
	// elements is the function that makes a table of a JSON array.
	elements string
	// jobOfBatch is the condition that a job has the batch of the JSON object $1.
	jobOfBatch string
	presence   presence
}

// presence knows at once which workers are alive, by a lock that ends with its process.
type presence interface {
	// join announces a new worker until it leaves.
	join(ctx context.Context) (id string, leave func(), err error)
	// alive returns the workers. While it is not certain that they are all, the error is errUnsettled.
	alive(ctx context.Context) (map[string]bool, error)
}

var errUnsettled = errors.New("the database has just started, and its workers are still coming back")

// Open returns the queue at a postgres:// address or, for "", the one in a home folder's database.
func Open(ctx context.Context, address string, home *store.Store) (q *Queue, err error) {
	if address == "" {
		q, err = openSQLite(ctx, home)
	} else {
		q, err = openPostgres(ctx, address)
	}
	if err != nil {
		return nil, err
	}
	q.inserter, err = river.NewClient(q.driver, &river.Config{Schema: q.dialect.schema, Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		return nil, errors.Join(err, q.Close())
	}
	return q, nil
}

// Close closes the connections. Stop the workers first.
func (q *Queue) Close() error { return q.close() }

func migrateRiver(ctx context.Context, driver riverdriver.Driver[*sql.Tx], schema string) error {
	migrator, err := rivermigrate.New(driver, &rivermigrate.Config{Schema: schema, Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		return err
	}
	stored, err := migrator.ExistingVersions(ctx)
	switch known := len(migrator.AllVersions()); {
	case err != nil:
		return err
	case len(stored) > known:
		return fmt.Errorf("the queue's tables were %w", store.ErrNewer)
	case len(stored) < known:
		_, err = migrator.Migrate(ctx, rivermigrate.DirectionUp, nil)
	}
	return err
}

// change returns how many rows a statement changed.
func change(ctx context.Context, db store.Querier, statement string, args ...any) (int, error) {
	result, err := db.ExecContext(ctx, statement, args...)
	if err != nil {
		return 0, err
	}
	changed, err := result.RowsAffected()
	return int(changed), err
}
