package queue

import (
	"context"
	"database/sql"
	"fmt"
	"math"
	"slices"

	"github.com/riverqueue/river"

	"github.com/pilothouse-dev/pilothouse/internal/store"
)

// sharedQueue is River's queue for the batches that are not private.
const sharedQueue = "rows"

// ticket is a job: it tells a worker to look at a row. Each row that has yet to end has one, unless its batch is paused.
type ticket struct {
	Batch int64 `json:"batch"`
	Row   int64 `json:"row"`
}

func (ticket) Kind() string { return "pilothouse_row" }

func (b Batch) privateQueue() string { return fmt.Sprint("batch_", b.ID) }

// riverPriority maps a task's priority to one of River's four, of which 1 goes first.
func riverPriority(priority int) int { return 3 - min(max(priority, -1), 2) }

// issueTickets replaces the batch's waiting jobs. Rows that have stopped before go last.
func (b Batch) issueTickets(ctx context.Context, tx *sql.Tx, plan Plan) error {
	if err := b.dropTickets(ctx, tx); err != nil {
		return err
	}
	ids, err := store.Collect(ctx, tx, store.Only[int64], `
		SELECT id FROM batch_rows WHERE batch = $1 AND position > 0 AND status IN ('pending', 'running') ORDER BY repeated, position`, b.ID)
	if err != nil {
		return err
	}
	// The ledger counts a row's attempts. River's own count includes those that found nothing to do.
	options := &river.InsertOpts{Queue: sharedQueue, Priority: riverPriority(plan.Task.Priority), MaxAttempts: math.MaxInt16}
	if plan.Private {
		options.Queue = b.privateQueue()
	}
	for some := range slices.Chunk(ids, chunk) {
		jobs := make([]river.InsertManyParams, len(some))
		for i, id := range some {
			jobs[i] = river.InsertManyParams{Args: ticket{Batch: b.ID, Row: id}, InsertOpts: options}
		}
		if _, err := b.inserter.InsertManyFastTx(ctx, tx, jobs); err != nil {
			return err
		}
	}
	return nil
}

func (b Batch) dropTickets(ctx context.Context, tx *sql.Tx) error {
	_, err := tx.ExecContext(ctx, "DELETE FROM river_job WHERE state IN ('available', 'scheduled', 'retryable') AND "+b.dialect.jobOfBatch,
		store.JSON(map[string]int64{"batch": b.ID}))
	return err
}

// Pause lets no further row start until the batch is submitted again. The first reason stays.
func (b Batch) Pause(ctx context.Context, reason string) error {
	return store.Transact(ctx, b.db, func(tx *sql.Tx) error {
		paused, err := change(ctx, tx, "UPDATE batches SET paused = $2 WHERE id = $1 AND paused = ''", b.ID, reason)
		if paused == 0 {
			return err
		}
		return b.dropTickets(ctx, tx)
	})
}

// heldJob is one that River takes to be running.
type heldJob struct {
	id      int64
	attempt int
	holder  string
}

// releaseOrphans hands back the jobs of dead workers, where River's own rescue would wait out each job's time limit.
// It also hands back this worker's that it has not had for two sweeps, as when the answer to a fetch was lost.
func (w *Worker) releaseOrphans(ctx context.Context, suspects map[heldJob]bool) (stillSuspect map[heldJob]bool, err error) {
	held, err := store.Collect(ctx, w.db, func(j *heldJob) []any { return []any{&j.id, &j.attempt, &j.holder} },
		"SELECT id, attempt, "+w.dialect.jobHolder+" FROM river_job WHERE state = 'running'")
	if err != nil {
		return nil, err
	}
	// A worker joins before it fetches, so one that holds a job above and is missing here has gone.
	alive, err := w.dialect.presence.alive(ctx)
	if err != nil {
		return nil, err
	}
	stillSuspect = map[heldJob]bool{}
	for _, job := range held {
		if _, working := w.jobs.Load(job.id); job.holder == w.id && !working {
			stillSuspect[job] = true
		}
		if job.holder != w.id && !alive[job.holder] || stillSuspect[job] && suspects[job] {
			_, err := w.db.ExecContext(ctx, "UPDATE river_job SET state = 'available' WHERE id = $1 AND attempt = $2 AND state = 'running'", job.id, job.attempt)
			if err != nil {
				return nil, err
			}
		}
	}
	return stillSuspect, nil
}
