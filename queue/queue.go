// Package queue runs tasks later or on other machines, each at most once. It is the queue of the batch and worker
// commands, on SQLite or PostgreSQL, and is a package of its own so that other programs need not link their drivers.
package queue

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"

	"github.com/pilothouse-dev/pilothouse"
	"github.com/pilothouse-dev/pilothouse/internal/app"
	"github.com/pilothouse-dev/pilothouse/internal/batch"
	"github.com/pilothouse-dev/pilothouse/internal/queue"
	"github.com/pilothouse-dev/pilothouse/internal/rows"
)

// The statuses of a task in a queue, besides those of pilothouse.Result.
const (
	Pending = queue.Pending
	Running = queue.Running
	// Unknown means that the task died after a step that may have written. It is not run again.
	Unknown = queue.Unknown
)

// Result is where a task stands.
type Result = queue.Result

// ErrNotFound is the error for an id that no task has.
var ErrNotFound = queue.ErrNoBatch

// Queue is safe for concurrent use.
type Queue struct {
	app   *app.App
	tasks *queue.Queue
}

// Open returns the queue at a postgres:// address or, for "", the one in the settings' home folder. The settings also
// give the saved flows that tasks may name, and the browser, secrets and guards of this process's worker.
func Open(ctx context.Context, database string, settings pilothouse.Settings) (*Queue, error) {
	a, err := app.New(settings)
	if err != nil {
		return nil, err
	}
	tasks, err := queue.Open(ctx, database, a.Store)
	if err != nil {
		return nil, errors.Join(err, a.Close())
	}
	return &Queue{app: a, tasks: tasks}, nil
}

// Close releases the database. Work must have returned.
func (q *Queue) Close() error { return errors.Join(q.tasks.Close(), q.app.Close()) }

// Options say how a task is to be run.
type Options struct {
	// Confirmed is the user's yes to the flow's irreversible steps.
	Confirmed bool
	// Rate is the most tasks that start in a minute on the flow's host, or 0 for no limit.
	Rate float64
}

func batchName(id string) string { return fmt.Sprintf("task %q", id) }

// Enqueue stores a task with its flow, and returns its id: Task.ID, or else a new one. Enqueueing an id again does
// nothing, so a call whose answer was lost can be repeated. The task names a saved flow or has a Definition.
func (q *Queue) Enqueue(ctx context.Context, task pilothouse.Task, options Options) (id string, err error) {
	f, err := q.flowOf(ctx, task)
	if err != nil {
		return "", err
	}
	names := slices.Sorted(maps.Keys(task.Input))
	if !slices.Equal(names, f.InputNames()) {
		return "", fmt.Errorf("flow %q has the inputs %q, not %q", f.Name, f.InputNames(), names)
	}
	row := rows.Row{Line: 1}
	for _, name := range names {
		row.Values = append(row.Values, task.Input[name])
	}
	if task.ID == "" {
		task.ID = rand.Text()
	}
	task.Definition, task.Input, task.Flow, task.Goal, task.Site = &f, nil, "", "", ""
	s := queue.Submission{
		Name: batchName(task.ID), Once: true, Plan: queue.Plan{Task: task, Rate: options.Rate}, Table: rows.Table{Columns: names, Rows: []rows.Row{row}},
	}
	s.Plan.Approve(options.Confirmed)
	if err = batch.Check(s, q.app.Acts.Masker); err == nil {
		_, err = q.tasks.Submit(ctx, s)
	}
	if err != nil {
		return "", fmt.Errorf("task %q: %w", task.ID, err)
	}
	return task.ID, nil
}

func (q *Queue) flowOf(ctx context.Context, task pilothouse.Task) (f pilothouse.Flow, err error) {
	switch {
	case task.BeforeStep != nil:
		return f, errors.New("a task's BeforeStep cannot travel to a worker")
	case task.Definition != nil:
		f = *task.Definition
	case task.Flow == "":
		return f, errors.New("a task in a queue needs a Flow or a Definition")
	default:
		saved, err := q.app.Memory().Flow(ctx, task.Flow, 0)
		if err != nil {
			return f, fmt.Errorf("flow %q: %w", task.Flow, err)
		}
		f = saved.Flow
	}
	if task.Site == "" {
		return f, nil
	}
	return f.AimedAt(task.Site)
}

// Result returns where a task stands now.
func (q *Queue) Result(ctx context.Context, id string) (Result, error) {
	b, err := q.tasks.Find(ctx, batchName(id))
	if err != nil {
		return Result{}, fmt.Errorf("task %q: %w", id, err)
	}
	for result, err := range b.Results(ctx) {
		return result, err
	}
	return Result{}, ErrNotFound
}

// Wait returns a task's result once it has ended.
func (q *Queue) Wait(ctx context.Context, id string) (Result, error) {
	b, err := q.tasks.Find(ctx, batchName(id))
	if err == nil {
		_, err = b.Wait(ctx, func(queue.Progress, error) {})
	}
	if err != nil {
		return Result{}, fmt.Errorf("task %q: %w", id, err)
	}
	return q.Result(ctx, id)
}

// WorkerOptions are a worker's optional parts.
type WorkerOptions struct {
	// Concurrency is the most tasks that run at a time: 8 by default.
	Concurrency int
	// NewBrowser gives each task a browser of the caller's, such as a mock, in place of Chromium. It is closed afterwards.
	NewBrowser func() pilothouse.Adapter
	Log        *slog.Logger
}

// Work runs tasks, and the rows of batches in the same PostgreSQL database, until the context ends. It then lets
// those that are running finish, and returns nil.
func (q *Queue) Work(ctx context.Context, options WorkerOptions) error {
	crew := &batch.Crew{App: q.app, NewAdapter: options.NewBrowser}
	return crew.Work(ctx, q.tasks, queue.WorkerOptions{Concurrency: options.Concurrency, Log: options.Log})
}
