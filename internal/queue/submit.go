package queue

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/base64"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/pilothouse-dev/pilothouse/internal/rows"
	"github.com/pilothouse-dev/pilothouse/internal/store"
)

// chunk is how many rows go to or from the database at a time.
const chunk = 500

// Submission is a batch, or the next run of one.
type Submission struct {
	// Name makes it the same batch as an earlier one. Rows are then the same when their inputs are.
	Name  string
	Plan  Plan
	Table rows.Table
	// Once leaves an earlier batch of that name as it is.
	Once bool
	// Again forgets the earlier runs.
	Again bool
	// Edited accepts a table of which it is not certain that it is the earlier one, amended.
	Edited bool
	// Rerun lists the lines of rows that may have written and are to run once more. RerunUnknown adds all unknown rows.
	Rerun        []int
	RerunUnknown bool
}

// Batch is the rows of one flow.
type Batch struct {
	*Queue
	ID int64
}

// ErrNoBatch is the error for a name that has no batch.
var ErrNoBatch = errors.New("it is not in the queue")

// Find returns the batch of that name.
func (q *Queue) Find(ctx context.Context, name string) (Batch, error) {
	b := Batch{Queue: q}
	err := q.db.QueryRowContext(ctx, "SELECT coalesce(same_as, id) FROM batches WHERE name = $1", name).Scan(&b.ID)
	if errors.Is(err, sql.ErrNoRows) {
		err = ErrNoBatch
	}
	return b, err
}

// Submit stores all the rows or none. Of an earlier run, it queues again the rows that wrote nothing.
func (q *Queue) Submit(ctx context.Context, s Submission) (Batch, error) {
	b := Batch{Queue: q}
	keys, digest := fingerprints(s)
	err := store.Transact(ctx, q.db, func(tx *sql.Tx) error {
		earlier, err := b.settleName(ctx, tx, s, digest)
		if err != nil {
			return err
		}
		if s.Once && earlier.digest != "" && earlier.digest != digest {
			return errors.New("it is taken by a task with another flow or input")
		} else if s.Once && earlier.digest != "" {
			return nil
		}
		if s.Again {
			if _, err := tx.ExecContext(ctx, "DELETE FROM batch_rows WHERE batch = $1", b.ID); err != nil {
				return err
			}
		}
		changed := s.Again || earlier.digest != digest
		if changed {
			if err := b.storeRows(ctx, tx, s, keys); err != nil {
				return err
			}
		}
		reopened, err := b.reopen(ctx, tx, s)
		if err != nil {
			return err
		}
		if _, err := tx.ExecContext(ctx, "UPDATE batches SET digest = $2, plan = $3, paused = '' WHERE id = $1", b.ID, digest, store.JSON(s.Plan)); err != nil {
			return err
		}
		if changed || reopened > 0 || earlier.paused != "" || earlier.plan.Task.Priority != s.Plan.Task.Priority {
			return b.issueTickets(ctx, tx, s.Plan)
		}
		return nil
	})
	return b, err
}

// fingerprints returns a key for each row that outlasts edits to the others, and a digest of the whole table.
func fingerprints(s Submission) (keys []string, digest string) {
	f := s.Plan.Task.Definition
	short := func(hash []byte) string { return base64.RawStdEncoding.EncodeToString(hash[:15]) }
	whole, equals := sha256.New(), map[string]int{}
	fmt.Fprintln(whole, f.Name, f.Origin, s.Once)
	for _, row := range s.Table.Rows {
		hash := sha256.Sum256([]byte(f.Origin + store.JSON(s.Table.Named(row))))
		key := short(hash[:])
		equals[key]++
		keys = append(keys, fmt.Sprint(key, equals[key]))
		fmt.Fprintln(whole, key, row.Line)
	}
	return keys, short(whole.Sum(nil))
}

type storedBatch struct {
	digest, paused string
	plan           Plan
}

// settleName finds or makes the batch, and locks it.
func (b *Batch) settleName(ctx context.Context, tx *sql.Tx, s Submission, digest string) (earlier storedBatch, err error) {
	// A file that was moved or copied before its batch had ended is still that batch, under either name.
	err = tx.QueryRowContext(ctx, `
		INSERT INTO batches (name, same_as) VALUES ($1, (
			SELECT max(id) FROM batches b WHERE $3 AND digest = $2 AND EXISTS (
				SELECT 1 FROM batch_rows WHERE batch = b.id AND position > 0 AND status IN ('pending', 'running'))))
		ON CONFLICT (name) DO UPDATE SET same_as = CASE WHEN $3 THEN batches.same_as END RETURNING coalesce(same_as, id)`,
		s.Name, digest, !s.Once && !s.Again).Scan(&b.ID)
	if err != nil {
		return earlier, err
	}
	err = tx.QueryRowContext(ctx, "UPDATE batches SET paused = paused WHERE id = $1 RETURNING digest, paused, plan",
		b.ID).Scan(&earlier.digest, &earlier.paused, store.FromJSON(&earlier.plan))
	return earlier, err
}

// ErrAmbiguous is the error for a changed table with which a row might be done twice, or wrongly left out.
var ErrAmbiguous = errors.New("the rows have changed since the last run")

// storeRows gives the rows their places. While it works, those of the earlier table have negative ones.
func (b Batch) storeRows(ctx context.Context, tx *sql.Tx, s Submission, keys []string) error {
	var before, after, gone, goneUnfinished, kept int
	if err := tx.QueryRowContext(ctx, "SELECT count(*) FROM batch_rows WHERE batch = $1", b.ID).Scan(&before); err != nil {
		return err
	}
	if _, err := tx.ExecContext(ctx, "UPDATE batch_rows SET position = -position WHERE batch = $1", b.ID); err != nil {
		return err
	}
	position := 0
	for some := range slices.Chunk(s.Table.Rows, chunk) {
		values := make([][4]any, len(some))
		for i, row := range some {
			values[i] = [4]any{keys[position], position + 1, row.Line, store.JSON(s.Table.Named(row))}
			position++
		}
		_, err := tx.ExecContext(ctx, `
			INSERT INTO batch_rows (batch, key, position, line, input)
			SELECT $1, value ->> 0, CAST(value ->> 1 AS INTEGER), CAST(value ->> 2 AS INTEGER), value ->> 3 FROM `+b.dialect.elements+`($2) WHERE TRUE
			ON CONFLICT (batch, key) DO UPDATE SET position = excluded.position, line = excluded.line`, b.ID, store.JSON(values))
		if err != nil {
			return err
		}
	}
	err := tx.QueryRowContext(ctx, `
		SELECT count(*), count(*) FILTER (WHERE position < 0 AND (status = 'done' OR intent > 0)),
			count(*) FILTER (WHERE position < 0 AND status <> 'done'), count(*) FILTER (WHERE position > 0 AND (status = 'done' OR intent > 0))
		FROM batch_rows WHERE batch = $1`, b.ID).Scan(&after, &gone, &goneUnfinished, &kept)
	if err != nil {
		return err
	}
	// A new row may be one that was done, in another spelling; a kept row may be meant to run again, in a new month.
	// Only a table that shares no row with one that was all done is plainly another job.
	if added := after - before; !s.Edited && added > 0 && gone > 0 && kept+goneUnfinished > 0 {
		return fmt.Errorf("%w: of those that have run, %d are gone and %d are still there, and %d are new", ErrAmbiguous, gone, kept, added)
	}
	_, err = tx.ExecContext(ctx, "UPDATE batch_rows SET position = 0 WHERE batch = $1 AND position < 0", b.ID)
	return err
}

// reopen makes pending the rows that stopped with nothing written, and those that the user has asked for.
func (b Batch) reopen(ctx context.Context, tx *sql.Tx, s Submission) (int, error) {
	lines := []string{"0"}
	for _, line := range s.Rerun {
		found, err := store.Collect(ctx, tx, store.Only[int64], "SELECT id FROM batch_rows WHERE batch = $1 AND position > 0 AND line = $2", b.ID, line)
		if err != nil {
			return 0, err
		} else if len(found) != 1 {
			return 0, fmt.Errorf("line %d cannot be run again: it is the start of %d rows, not of one", line, len(found))
		}
		lines = append(lines, strconv.Itoa(line))
	}
	return change(ctx, tx, `
		UPDATE batch_rows SET status = 'pending', claim = '', intent = 0, failures = 0, deaths = 0, repeated = TRUE, stop = -1, reason = '', data = 'null'
		WHERE batch = $1 AND position > 0 AND status NOT IN ('pending', 'running', 'done')
		AND (intent = 0 OR status = 'unknown' AND $2 OR line IN (`+strings.Join(lines, ",")+`))`, b.ID, s.RerunUnknown)
}
