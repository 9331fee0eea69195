package queue

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/riverqueue/river"

	"github.com/pilothouse-dev/pilothouse/internal/flow"
	"github.com/pilothouse-dev/pilothouse/internal/wait"
)

// The limits on the rows that one worker runs at a time.
const (
	DefaultConcurrency = 8
	MaxConcurrency     = 100
)

const (
	sweepEvery = time.Second
	// outage is how long a worker keeps trying to store a row's outcome.
	outage = 10 * time.Minute
)

// Attempt is one try at a row.
type Attempt struct {
	Plan  Plan
	Input map[string]string
	// Intend must have succeeded before a step that may write is taken.
	Intend func(ctx context.Context, step int) error
}

// Outcome is what came of an attempt.
type Outcome struct {
	Status flow.Status
	flow.Stop
	Data map[string]json.RawMessage
	// Wrote is set when the attempt may have changed something on the site.
	Wrote bool
	// Mishap says what, if anything, cut the attempt short through no fault of the row's.
	Mishap Mishap
	// RetryAfter is how long the site has asked to be left alone.
	RetryAfter time.Duration
}

// Mishap is a reason to try a row again, provided that it wrote nothing. If it may have, its status is unknown.
type Mishap int

// The mishaps.
const (
	// Fault is a timeout or an error that may pass. It counts towards the task's retry limit.
	Fault Mishap = iota + 1
	// Death is the end of the browser or of the tab.
	Death
	// Yield means that the attempt has made way for another, and is to start over.
	Yield
)

// WorkerOptions say what a worker does.
type WorkerOptions struct {
	// Run does a row. Calls overlap.
	Run         func(ctx context.Context, attempt Attempt) Outcome
	Concurrency int
	// Only, when set, is the one batch that is worked, which is a private one.
	Only *Batch
	// Log is told of each row that ends, at the level Info, and of trouble with the database.
	Log *slog.Logger
}

func (o WorkerOptions) withDefaults() WorkerOptions {
	o.Concurrency, o.Log = cmp.Or(o.Concurrency, DefaultConcurrency), cmp.Or(o.Log, slog.New(slog.DiscardHandler))
	return o
}

// Worker runs rows.
type Worker struct {
	*Queue
	options WorkerOptions
	id      string
	// stopping ends when no further row may start.
	stopping context.Context
	// jobs and claims hold the ids and the tokens that are being worked.
	jobs, claims sync.Map
}

// Work runs rows until the context ends, and then lets those that are running finish.
func (q *Queue) Work(ctx context.Context, options WorkerOptions) error {
	id, leave, err := q.dialect.presence.join(ctx)
	if err != nil {
		return err
	}
	defer leave()
	w := &Worker{Queue: q, options: options.withDefaults(), id: id, stopping: ctx}
	client, err := w.newClient()
	if err != nil {
		return err
	}
	suspects := w.sweep(ctx, nil)
	lasting := context.WithoutCancel(ctx)
	if err := client.Start(lasting); err != nil {
		return err
	}
	for wait.For(ctx, sweepEvery) {
		suspects = w.sweep(ctx, suspects)
	}
	return client.Stop(lasting)
}

func (w *Worker) newClient() (*river.Client[*sql.Tx], error) {
	workers, queue := river.NewWorkers(), sharedQueue
	river.AddWorker(workers, river.WorkFunc(w.work))
	if w.options.Only != nil {
		queue = w.options.Only.privateQueue()
	}
	return river.NewClient(w.driver, &river.Config{
		ID: w.id, Schema: w.dialect.schema, Workers: workers, Logger: slog.New(warningsOnly{w.options.Log.Handler()}),
		Queues: map[string]river.QueueConfig{queue: {MaxWorkers: w.options.Concurrency}},
		// A free seat is filled at once.
		FetchCooldown: 2 * time.Millisecond, FetchPollInterval: 500 * time.Millisecond,
		// A task has its own time limit. The rescue is for a worker that is alive and frozen, and at worst costs a ticket.
		JobTimeout: 5 * time.Minute, RescueStuckJobsAfter: 5 * time.Minute,
		CompletedJobRetentionPeriod: time.Minute, ReindexerSchedule: river.NeverSchedule(),
	})
}

func (w *Worker) sweep(ctx context.Context, suspects map[heldJob]bool) map[heldJob]bool {
	suspects, err := w.releaseOrphans(ctx, suspects)
	if err != nil && ctx.Err() == nil && !errors.Is(err, errUnsettled) {
		w.options.Log.Warn("cannot reach the database", "error", err)
	}
	return suspects
}

// work returns nil only when the row needs no ticket any more.
func (w *Worker) work(ctx context.Context, job *river.Job[ticket]) error {
	w.jobs.Store(job.ID, true)
	defer w.jobs.Delete(job.ID)
	ctx = context.WithoutCancel(ctx)
	for {
		after, err := w.attend(ctx, job.Args.Row)
		switch {
		case err != nil:
			w.options.Log.Warn("cannot reach the database", "error", err)
			return river.JobSnooze(time.Second)
		case after == settled:
			return nil
		case after > 0 || w.stopping.Err() != nil:
			return river.JobSnooze(after)
		}
	}
}

// persist repeats a statement that is safe to repeat while the database is away.
func persist(ctx context.Context, statement func() error) error {
	for pause := 50 * time.Millisecond; ; pause = min(2*pause, time.Second) {
		if err := statement(); err == nil || !wait.For(ctx, pause) {
			return err
		}
	}
}

// warningsOnly keeps River's account of its routine out of the log.
type warningsOnly struct{ slog.Handler }

func (h warningsOnly) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= slog.LevelWarn && h.Handler.Enabled(ctx, level)
}
