//go:build unix

package queue

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/pilothouse-dev/pilothouse/internal/flow"
	"github.com/pilothouse-dev/pilothouse/internal/queue/postgrestest"
	"github.com/pilothouse-dev/pilothouse/internal/rows"
	"github.com/pilothouse-dev/pilothouse/internal/store"
)

// harness is a queue, and a site that counts what is written to it.
type harness struct {
	*testing.T
	*Queue
	mu     sync.Mutex
	writes []string
}

func onBothDatabases(t *testing.T, tests map[string]func(*harness)) {
	server := postgrestest.Start(t)
	var running sync.WaitGroup
	defer running.Wait()
	for name, test := range tests {
		for database, address := range map[string]string{"sqlite": "", "postgres": server.NewDatabase(t)} {
			// The tests mostly wait, so all run at once, however few the cores.
			running.Go(func() {
				t.Run(database+"/"+name, func(t *testing.T) {
					home := store.New(t.TempDir())
					q, err := Open(t.Context(), address, home)
					if err != nil {
						t.Fatal(err)
					}
					t.Cleanup(func() { _, _ = q.Close(), home.Close() })
					test(&harness{T: t, Queue: q})
				})
			})
		}
	}
}

func (h *harness) must(err error) {
	h.Helper()
	if err != nil {
		h.Fatal(err)
	}
}

// submission has a row for each word.
func submission(words string) Submission {
	f := &flow.Flow{Name: "job", Origin: "https://example.test", Steps: make([]flow.Step, 3)}
	s := Submission{Name: "job", Plan: Plan{Task: flow.Task{Definition: f}}, Table: rows.Table{Columns: []string{"word"}}}
	for i, word := range strings.Fields(words) {
		s.Table.Rows = append(s.Table.Rows, rows.Row{Line: i + 2, Values: []string{word}})
	}
	return s
}

func (h *harness) submit(s Submission) Batch {
	h.Helper()
	b, err := h.Submit(h.Context(), s)
	h.must(err)
	return b
}

// write is a Run whose rows do as their words begin.
func (h *harness) write(ctx context.Context, a Attempt) Outcome {
	word := a.Input["word"]
	switch kind := strings.TrimRight(word, "0123456789"); kind {
	case "missing":
		return Outcome{Status: flow.Diverged, Stop: flow.Stop{Step: 2, Reason: "no such \x00row"}}
	case "wall":
		return Outcome{Status: flow.NeedsPerson, Stop: flow.Stop{Step: 1, Reason: "sign in"}}
	}
	if err := a.Intend(ctx, 3); err != nil {
		return Outcome{Status: flow.Failed, Mishap: Fault}
	}
	h.record(word)
	switch word {
	case "rejected":
		return Outcome{Status: flow.Diverged, Stop: flow.Stop{Step: 3}, Wrote: true}
	case "crash":
		return Outcome{Status: flow.Failed, Wrote: true, Mishap: Death}
	}
	return Outcome{Status: flow.Done, Wrote: true}
}

func (h *harness) record(word string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.writes = append(h.writes, word)
}

// start starts a worker, by default one that writes one row at a time.
func (h *harness) start(options WorkerOptions) {
	if options.Concurrency = cmp.Or(options.Concurrency, 1); options.Run == nil {
		options.Run = h.write
	}
	ctx, cancel := context.WithCancel(h.Context())
	stopped := make(chan error)
	go func() { stopped <- h.Work(ctx, options) }()
	h.Cleanup(func() { cancel(); h.must(<-stopped) })
}

// ends waits for the batch, and checks its statuses.
func (h *harness) ends(b Batch, want string) Progress {
	h.Helper()
	ctx, cancel := context.WithTimeout(h.Context(), 2*time.Minute)
	defer cancel()
	p, err := b.Wait(ctx, func(Progress, error) {})
	h.must(err)
	var got []string
	for result, err := range b.Results(ctx) {
		h.must(err)
		got = append(got, string(result.Status))
	}
	if want != "" && strings.Join(got, " ") != want {
		h.Fatalf("the rows are %v, want %s", got, want)
	}
	return p
}

func (h *harness) saw(want string) {
	h.Helper()
	h.mu.Lock()
	defer h.mu.Unlock()
	if got := strings.Join(h.writes, " "); got != want {
		h.Fatalf("the site saw %q, want %q", got, want)
	}
}

// ghost is a worker that seems dead to all others from the start, and yet runs on.
func (h *harness) ghost(b Batch, run func(context.Context, Attempt) Outcome) (wait func()) {
	w := &Worker{Queue: h.Queue, id: "ghost", stopping: h.Context(), options: WorkerOptions{Run: run}.withDefaults()}
	holder := map[string]string{"": `jsonb('["ghost"]')`, schema: "'{ghost}'"}[h.dialect.schema]
	ids, err := store.Collect(h.Context(), h.db, store.Only[int64], "SELECT id FROM batch_rows WHERE batch = $1", b.ID)
	h.must(err)
	_, err = h.db.Exec(fmt.Sprintf("UPDATE river_job SET state = 'running', attempt = 1, attempted_by = %s", holder))
	h.must(err)
	var running sync.WaitGroup
	running.Go(func() { _, _ = w.attend(h.Context(), ids[0]) })
	return running.Wait
}
