package queue

import (
	"context"
	"encoding/json"
	"errors"
	"iter"
	"slices"
	"time"

	"github.com/pilothouse-dev/pilothouse/internal/flow"
	"github.com/pilothouse-dev/pilothouse/internal/store"
	"github.com/pilothouse-dev/pilothouse/internal/wait"
)

// Result is where a row stands.
type Result struct {
	Line   int
	Input  map[string]string
	Status flow.Status
	Reason string
	Data   map[string]json.RawMessage
	// Wrote is set when the row may have changed something on the site.
	Wrote bool
}

// Results yields the rows in the order of the table.
func (b Batch) Results(ctx context.Context) iter.Seq2[Result, error] {
	fields := func(r *Result) []any {
		return []any{&r.Line, store.FromJSON(&r.Input), &r.Status, &r.Reason, store.FromJSON(&r.Data), &r.Wrote}
	}
	return func(yield func(Result, error) bool) {
		for from := 0; ; from += chunk {
			some, err := store.Collect(ctx, b.db, fields, `
				SELECT line, input, status, reason, data, intent > 0 FROM batch_rows
				WHERE batch = $1 AND position > $2 AND position <= $3 ORDER BY position`, b.ID, from, from+chunk)
			if err != nil {
				yield(Result{}, err)
			}
			for _, result := range some {
				if !yield(result, nil) {
					return
				}
			}
			if len(some) < chunk {
				return
			}
		}
	}
}

// Progress is where a batch stands.
type Progress struct {
	Rows map[flow.Status]int
	// Paused is the reason, if it is.
	Paused string
	// Workers counts those of the whole database.
	Workers int
	// Resting is set when nothing more will happen unless the batch is submitted again.
	Resting bool
}

// Left counts the rows that have yet to end.
func (p Progress) Left() int { return p.Rows[Pending] + p.Rows[Running] }

// Progress counts the rows by status.
func (b Batch) Progress(ctx context.Context) (Progress, error) {
	type count struct {
		status flow.Status
		rows   int
	}
	p := Progress{Rows: map[flow.Status]int{}}
	// The reason is read first, since no row starts after it.
	if err := b.db.QueryRowContext(ctx, "SELECT paused FROM batches WHERE id = $1", b.ID).Scan(&p.Paused); err != nil {
		return p, err
	}
	counts, err := store.Collect(ctx, b.db, func(c *count) []any { return []any{&c.status, &c.rows} },
		"SELECT status, count(*) FROM batch_rows WHERE batch = $1 AND position > 0 GROUP BY status", b.ID)
	if err != nil {
		return p, err
	}
	for _, c := range counts {
		p.Rows[c.status] = c.rows
	}
	alive, err := b.dialect.presence.alive(ctx)
	if err != nil && !errors.Is(err, errUnsettled) {
		return p, err
	}
	p.Workers, p.Resting = len(alive), p.Left() == 0 || p.Paused != "" && p.Rows[Running] == 0
	if p.Paused == "" || p.Resting || errors.Is(err, errUnsettled) {
		return p, nil
	}
	holders, err := store.Collect(ctx, b.db, store.Only[string], "SELECT holder FROM batch_rows WHERE batch = $1 AND position > 0 AND status = 'running'", b.ID)
	p.Resting = err == nil && !slices.ContainsFunc(holders, func(holder string) bool { return alive[holder] })
	return p, err
}

// Wait returns when the batch rests. It outlasts a restart of the database, whose errors go to watch as well.
func (b Batch) Wait(ctx context.Context, watch func(Progress, error)) (Progress, error) {
	for {
		asked := time.Now()
		p, err := b.Progress(ctx)
		if ctx.Err() != nil {
			return p, ctx.Err()
		}
		if watch(p, err); err == nil && p.Resting {
			return p, nil
		}
		// Counting a large batch must not keep the workers from the database.
		wait.For(ctx, min(max(100*time.Millisecond, 50*time.Since(asked)), 3*time.Second))
	}
}
