package queue

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"strings"
	"time"

	"github.com/pilothouse-dev/pilothouse/internal/flow"
	"github.com/pilothouse-dev/pilothouse/internal/store"
)

const (
	// settled stands in for the time after which to look at a row again, when there is no need to.
	settled time.Duration = -1
	// maxDeaths stops a row that itself ends each browser or worker that runs it.
	maxDeaths = 25
	// overtime is how long after its task's time limit an attempt is taken for dead, though its worker is alive.
	overtime = 2 * time.Minute
	// Hidden stands for a password among the inputs of a row that is done.
	Hidden = "(hidden)"
)

// entry is a row of the ledger, with its batch.
type entry struct {
	batch  Batch
	plan   Plan
	paused bool

	id                       int64
	position, line           int
	input                    map[string]string
	status                   flow.Status
	claim, holder            string
	expired, repeated        bool
	intent, failures, deaths int
}

func (w *Worker) lookUp(ctx context.Context, id int64) (*entry, error) {
	found, err := store.Collect(ctx, w.db, func(e *entry) []any {
		e.id, e.batch.Queue = id, w.Queue
		return []any{
			&e.batch.ID, store.FromJSON(&e.plan), &e.paused, &e.position, &e.line, store.FromJSON(&e.input), &e.status,
			&e.claim, &e.holder, &e.expired, &e.repeated, &e.intent, &e.failures, &e.deaths,
		}
	}, `SELECT b.id, plan, paused <> '', position, line, input, status, claim, holder, expires < `+w.dialect.now+`, repeated, intent, failures, deaths
		FROM batch_rows r JOIN batches b ON b.id = r.batch WHERE r.id = $1 AND status IN ('pending', 'running')`, id)
	if len(found) == 0 {
		return nil, err
	}
	return &found[0], err
}

// attend takes a row one stage on, and returns when to look at it again.
func (w *Worker) attend(ctx context.Context, id int64) (time.Duration, error) {
	e, err := w.lookUp(ctx, id)
	switch {
	case e == nil:
		return settled, err
	case e.status == Running:
		return w.recover(ctx, e)
	case e.paused || e.position == 0:
		return settled, nil
	}
	if turn, err := w.awaitTurn(e); !turn {
		return time.Millisecond, err
	}
	e.claim = rand.Text()
	w.claims.Store(e.claim, true)
	defer w.claims.Delete(e.claim)
	claimed, err := change(ctx, w.db, `
		UPDATE batch_rows SET status = 'running', claim = $2, holder = $3, expires = `+w.dialect.now+` + $4
		WHERE id = $1 AND status = 'pending' AND intent = 0 AND position > 0 AND (SELECT paused FROM batches WHERE id = batch) = ''`,
		e.id, e.claim, w.id, (cmp.Or(e.plan.Task.Timeout, flow.DefaultTimeout) + overtime).Milliseconds())
	if claimed == 0 {
		return 0, err
	}
	outcome := w.options.Run(ctx, Attempt{Plan: e.plan, Input: e.input, Intend: func(ctx context.Context, step int) error { return w.intend(ctx, e, step) }})
	return w.conclude(ctx, e, outcome)
}

// recover settles a row whose attempt has died, and leaves alone one that is under way.
func (w *Worker) recover(ctx context.Context, e *entry) (time.Duration, error) {
	_, underWay := w.claims.Load(e.claim)
	if e.holder != w.id {
		alive, err := w.dialect.presence.alive(ctx)
		if err != nil && !errors.Is(err, errUnsettled) {
			return 0, err
		}
		underWay = err != nil || alive[e.holder]
	}
	if underWay && !e.expired {
		return time.Second, nil
	}
	// The claim stays on an unknown row, so that an attempt that was alive after all can still say what came of it.
	status, claim, reason := Unknown, e.claim, fmt.Sprintf("its worker ended at or after step %d (it may have written; look on the site)", e.intent)
	if e.intent == 0 && e.deaths+1 < maxDeaths {
		status, claim, reason = Pending, "", ""
	} else if e.intent == 0 {
		status, claim, reason = flow.Failed, "", fmt.Sprintf("its worker or browser ended %d times before anything was written", maxDeaths)
	}
	_, err := w.db.ExecContext(ctx, `
		UPDATE batch_rows SET status = $4, claim = $5, reason = $6, deaths = deaths + 1 WHERE id = $1 AND claim = $2 AND intent = $3 AND status = 'running'`,
		e.id, e.claim, e.intent, status, claim, reason)
	return 0, err
}

func (w *Worker) intend(ctx context.Context, e *entry, step int) error {
	if e.intent > 0 {
		return nil
	}
	var recorded int
	err := persist(ctx, func() (err error) {
		recorded, err = change(ctx, w.db, "UPDATE batch_rows SET intent = $3 WHERE id = $1 AND claim = $2 AND status = 'running'", e.id, e.claim, step)
		return err
	})
	switch {
	case err != nil:
		return fmt.Errorf("the intent could not be recorded: %w", err)
	case recorded == 0:
		return errors.New("another worker has taken the row over")
	}
	e.intent = step
	return nil
}

// judge turns an outcome into the row's next status, and says how long a pending row waits.
func (e *entry) judge(o Outcome) (reason string, wait time.Duration) {
	reason, e.status = o.Reason, o.Status
	if o.Step > 0 {
		reason = fmt.Sprintf("step %d, %s: %s", o.Step, o.Action, reason)
	}
	if e.intent = cmp.Or(e.intent, o.Step, 1); !o.Wrote {
		e.intent = 0
	}
	switch {
	case o.Status == flow.Done:
		e.input = WithoutPasswords(*e.plan.Task.Definition, e.input)
	case o.Wrote && o.Mishap != 0:
		e.status, reason = Unknown, reason+" (it may have written; look on the site)"
	case o.Wrote:
		reason += " (it may have written, so it is not run again unasked)"
	case o.Mishap == Yield:
		e.status = Pending
	case o.Mishap == Death && e.deaths+1 < maxDeaths:
		e.status, e.deaths = Pending, e.deaths+1
	case o.Mishap == Fault && e.failures < cmp.Or(e.plan.Task.RetryLimit, flow.DefaultRetryLimit):
		e.status, wait = Pending, 500*time.Millisecond<<min(e.failures, 3)
		e.failures++
	}
	// PostgreSQL stores no other text.
	return strings.ToValidUTF8(strings.ReplaceAll(reason, "\x00", ""), "\ufffd"), wait
}

// WithoutPasswords returns the inputs with Hidden for those that the flow types into a password field.
func WithoutPasswords(f flow.Flow, input map[string]string) map[string]string {
	input = maps.Clone(input)
	for name := range f.HiddenInputs() {
		if _, given := input[name]; given {
			input[name] = Hidden
		}
	}
	return input
}

func (w *Worker) conclude(ctx context.Context, e *entry, o Outcome) (time.Duration, error) {
	ctx, cancel := context.WithTimeout(ctx, outage)
	defer cancel()
	reason, wait := e.judge(o)
	stop := o.Step
	if o.Status == flow.Done || o.Mishap == Death || o.Mishap == Yield {
		stop = -1
	}
	var stored int
	err := persist(ctx, func() (err error) {
		// A row that was marked unknown meanwhile has no ticket left, and so cannot go back to pending.
		stored, err = change(ctx, w.db, `
			UPDATE batch_rows SET status = $3, intent = $4, failures = $5, deaths = $6, stop = $7, reason = $8, data = $9, input = $10, claim = ''
			WHERE id = $1 AND claim = $2 AND (status = 'running' OR $3 <> 'pending')`,
			e.id, e.claim, e.status, e.intent, e.failures, e.deaths, stop, reason, store.JSON(o.Data), store.JSON(e.input))
		return err
	})
	if stored == 0 {
		return 0, err
	}
	if stop >= 0 {
		err = errors.Join(w.pauseIfStuck(ctx, e, stop, reason), w.backOff(ctx, e.plan, o.RetryAfter))
	}
	if e.status == Pending {
		return wait, err
	}
	w.options.Log.Info(string(e.status), "flow", e.plan.Task.Definition.Name, "line", e.line, "reason", reason)
	return settled, err
}
