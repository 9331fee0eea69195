package queue

import (
	"context"
	"fmt"
	"time"

	"github.com/pilothouse-dev/pilothouse/internal/flow"
	"github.com/pilothouse-dev/pilothouse/internal/guard/hosts"
	"github.com/pilothouse-dev/pilothouse/internal/store"
	"github.com/pilothouse-dev/pilothouse/internal/wait"
)

const (
	// Turns are given out only this far ahead, so that those of a killed worker delay nobody for long.
	turnsAhead = time.Second
	// After waiting this long for a turn, a seat goes to the next row, which may be for another host.
	longestWait    = 5 * time.Second
	longestBackOff = 5 * time.Minute
)

func hostOf(plan Plan) string {
	host, _ := hosts.FromURL(plan.Task.Definition.Origin) // A checked flow has an origin.
	return host.Name
}

// awaitTurn keeps to the rate of the row's host, which all workers and batches share. It reports whether the row may
// start.
func (w *Worker) awaitTurn(e *entry) (bool, error) {
	ctx, now, interval := w.stopping, w.dialect.now, int64(0)
	query := "SELECT coalesce(max(next), 0) - " + now + " + $2 FROM host_turns WHERE host = $1"
	if e.plan.Rate > 0 {
		interval = max(1, int64(60_000/e.plan.Rate))
		query = fmt.Sprintf(`
			INSERT INTO host_turns VALUES ($1, %[1]s + $2) ON CONFLICT (host)
			DO UPDATE SET next = CASE WHEN host_turns.next > %[1]s THEN host_turns.next ELSE %[1]s END + $2
			WHERE host_turns.next < %[1]s + %[2]d RETURNING next - $2 - %[1]s`, now, turnsAhead.Milliseconds())
	}
	for since := time.Now(); ctx.Err() == nil && (e.plan.Private || time.Since(since) < longestWait); wait.For(ctx, turnsAhead/2) {
		waits, err := store.Collect(context.WithoutCancel(ctx), w.db, store.Only[int64], query, hostOf(e.plan), interval)
		if err != nil {
			return false, err
		}
		if len(waits) == 1 && waits[0] <= turnsAhead.Milliseconds() {
			return waits[0] <= 0 || wait.For(ctx, time.Duration(waits[0])*time.Millisecond), nil
		}
	}
	return false, nil
}

// backOff starts no row on the host for as long as it has asked.
func (w *Worker) backOff(ctx context.Context, plan Plan, asked time.Duration) error {
	if asked <= 0 {
		return nil
	}
	_, err := w.db.ExecContext(ctx, `
		INSERT INTO host_turns VALUES ($1, `+w.dialect.now+` + $2) ON CONFLICT (host) DO UPDATE SET next = excluded.next
		WHERE host_turns.next < excluded.next`, hostOf(plan), min(asked, longestBackOff).Milliseconds())
	return err
}

// pauseIfStuck pauses the batch when no row can get by without a person, or when many neighbours stop alike. It goes
// by the order of the file: rows that stop are slow, and so tend to end together even when they are few.
func (w *Worker) pauseIfStuck(ctx context.Context, e *entry, stop int, reason string) error {
	many := e.plan.PauseAfter
	switch {
	case many == 0:
		return nil
	case e.status == flow.NeedsPerson, e.status == flow.NeedsConfirmation:
		return e.batch.Pause(ctx, fmt.Sprintf("line %d needs a person. %s", e.line, reason))
	case e.repeated:
		return nil // It is known to be a bad row, and may well have bad neighbours.
	}
	alike, err := store.Collect(ctx, w.db, store.Only[int], `
		SELECT position FROM batch_rows WHERE batch = $1 AND position BETWEEN $2 AND $3 AND stop = $4 AND NOT repeated ORDER BY position`,
		e.batch.ID, max(1, e.position-many+1), e.position+many-1, stop)
	for i, first := range alike {
		if i+many <= len(alike) && alike[i+many-1] == first+many-1 {
			return e.batch.Pause(ctx, fmt.Sprintf("%d rows in a row stopped at the same step. At line %d: %s", many, e.line, reason))
		}
	}
	return err
}
