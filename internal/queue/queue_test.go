//go:build unix

package queue

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/pilothouse-dev/pilothouse/internal/flow"
	"github.com/pilothouse-dev/pilothouse/internal/queue/postgrestest"
	"github.com/pilothouse-dev/pilothouse/internal/store"
)

func TestNeverTwice(t *testing.T) {
	t.Parallel()
	onBothDatabases(t, map[string]func(*harness){
		"a worker taken for dead before its intent cannot write": func(h *harness) {
			b, claimed, resume := h.submit(submission("a")), make(chan bool), make(chan bool)
			wait := h.ghost(b, func(ctx context.Context, a Attempt) Outcome {
				claimed <- true
				<-resume
				return h.write(ctx, a)
			})
			<-claimed
			h.start(WorkerOptions{})
			h.ends(b, "done")
			close(resume)
			wait()
			h.ends(b, "done")
			h.saw("a")
		},
		"one taken for dead after it leaves the row unknown, until it tells": func(h *harness) {
			b, wrote, resume := h.submit(submission("a")), make(chan bool), make(chan bool)
			wait := h.ghost(b, func(ctx context.Context, a Attempt) Outcome {
				defer func() { wrote <- true; <-resume }()
				return h.write(ctx, a)
			})
			<-wrote
			h.start(WorkerOptions{})
			h.ends(b, "unknown")
			h.ends(h.submit(submission("a")), "unknown")
			close(resume)
			wait()
			h.ends(b, "done")
			h.saw("a")
		},
		"tickets that are handed out again and again": func(h *harness) {
			var words []string
			for i := range 60 {
				words = append(words, fmt.Sprintf("w%02d", i))
			}
			b := h.submit(submission(strings.Join(words, " ")))
			for range 2 {
				h.start(WorkerOptions{Concurrency: 4, Run: func(ctx context.Context, a Attempt) Outcome {
					if _, err := h.db.Exec("UPDATE river_job SET state = 'available' WHERE id = (SELECT max(id) FROM river_job WHERE state = 'running')"); err != nil {
						h.Error(err)
					}
					time.Sleep(rand.N(5 * time.Millisecond))
					return h.write(ctx, a)
				}})
			}
			h.ends(b, strings.TrimSpace(strings.Repeat("done ", len(words))))
			slices.Sort(h.writes)
			h.saw(strings.Join(words, " "))
		},
		"a second run repeats only what wrote nothing, or was asked for": func(h *harness) {
			h.start(WorkerOptions{})
			s, want := submission("a a missing rejected crash"), "done done diverged diverged unknown"
			h.ends(h.submit(s), want)
			h.ends(h.submit(s), want)
			h.saw("a a rejected crash")
			s.RerunUnknown = true
			h.ends(h.submit(s), want)
			s.RerunUnknown, s.Rerun = false, []int{2, 5}
			h.ends(h.submit(s), want)
			h.saw("a a rejected crash crash rejected")
			s = submission("a")
			s.Again = true
			h.ends(h.submit(s), "done")
			h.saw("a a rejected crash crash rejected a")
		},
		"an edited file repeats nothing": func(h *harness) {
			h.start(WorkerOptions{})
			h.ends(h.submit(submission("a missing b")), "done diverged done")
			h.ends(h.submit(submission("c b mended a a")), "done done done done done")
			h.ends(h.submit(submission("b")), "done")
			h.ends(h.submit(submission("a b")), "done done")
			h.saw("a b c mended a")
			respelled := submission("a B")
			if _, err := h.Submit(h.Context(), respelled); !errors.Is(err, ErrAmbiguous) {
				h.Fatal(err)
			}
			respelled.Edited = true
			h.ends(h.submit(respelled), "done done")
			h.saw("a b c mended a B")
		},
		"a file that a spreadsheet has respelled throughout is refused while a row is not done": func(h *harness) {
			h.start(WorkerOptions{})
			h.ends(h.submit(submission("007 missing")), "done diverged")
			if _, err := h.Submit(h.Context(), submission("7 mended")); !errors.Is(err, ErrAmbiguous) {
				h.Fatal(err)
			}
			h.ends(h.submit(submission("007 mended")), "done done")
			h.ends(h.submit(submission("next month")), "done done")
		},
		"a file that is moved half-way is the same batch": func(h *harness) {
			s := submission("a b")
			first := h.submit(s)
			s.Name = "moved"
			h.submit(s)
			h.start(WorkerOptions{})
			h.ends(first, "done done")
			h.ends(h.submit(s), "done done")
			h.ends(h.submit(submission("a b")), "done done")
			h.saw("a b")
			s.Name = "next month"
			h.ends(h.submit(s), "done done")
			h.saw("a b a b")
		},
	})
}

func TestLimits(t *testing.T) {
	t.Parallel()
	onBothDatabases(t, map[string]func(*harness){
		"neighbours that stop alike pause the batch, once": func(h *harness) {
			h.start(WorkerOptions{})
			s := submission("missing1 missing2 a missing3 missing4 missing5 b")
			s.Plan.PauseAfter = 3
			if p := h.ends(h.submit(s), "diverged diverged done diverged diverged diverged pending"); !strings.Contains(p.Paused, "3 rows in a row") {
				h.Fatal(p.Paused)
			}
			h.ends(h.submit(s), "diverged diverged done diverged diverged diverged done")
		},
		"a wall pauses its own batch at once": func(h *harness) {
			s, other := submission("wall a"), submission("b")
			s.Plan.PauseAfter, other.Name = 5, "other"
			walled, free := h.submit(s), h.submit(other)
			h.start(WorkerOptions{})
			h.ends(free, "done")
			h.ends(walled, "needs_person pending")
		},
		"the highest priority goes first, and a private batch not at all": func(h *harness) {
			var low Batch
			for i, word := range []string{"low", "usual", "high", "private"} {
				s := submission(word)
				s.Name, s.Plan.Task.Priority, s.Plan.Private = word, i-1, word == "private"
				if b := h.submit(s); i == 0 {
					low = b
				}
			}
			h.start(WorkerOptions{})
			h.ends(low, "done")
			h.saw("high usual low")
		},
		"faults are retried up to the limit, and deaths up to theirs": func(h *harness) {
			var attempts [Yield]atomic.Int32
			h.start(WorkerOptions{Run: func(_ context.Context, a Attempt) Outcome {
				mishap := map[string]Mishap{"fault": Fault, "death": Death}[a.Input["word"]]
				attempts[mishap].Add(1)
				return Outcome{Status: flow.Failed, Mishap: mishap}
			}})
			s := submission("fault death")
			s.Plan.Task.RetryLimit = 1
			if h.ends(h.submit(s), "failed failed"); attempts[Fault].Load() != 2 || attempts[Death].Load() != maxDeaths {
				h.Fatal(attempts[Fault].Load(), attempts[Death].Load())
			}
		},
		"workers share a host's rate": func(h *harness) {
			h.start(WorkerOptions{Concurrency: 4})
			h.start(WorkerOptions{Concurrency: 4})
			s, started := submission("a b c d e f g h"), time.Now()
			s.Plan.Rate = 240
			if h.ends(h.submit(s), ""); time.Since(started) < 7*250*time.Millisecond || len(h.writes) != 8 {
				h.Fatal(time.Since(started), h.writes)
			}
		},
		"a site that asks for a rest gets one": func(h *harness) {
			var asked time.Time
			h.start(WorkerOptions{Run: func(ctx context.Context, a Attempt) Outcome {
				if asked.IsZero() {
					asked = time.Now()
					return Outcome{Status: flow.Failed, Mishap: Fault, RetryAfter: 2 * time.Second}
				} else if time.Since(asked) < 1990*time.Millisecond {
					h.Error("a row started after", time.Since(asked))
				}
				return h.write(ctx, a)
			}})
			h.ends(h.submit(submission("a b")), "done done")
		},
		"stopping lets the running row finish": func(h *harness) {
			ctx, stop := context.WithCancel(h.Context())
			b := h.submit(submission("a b"))
			h.must(h.Work(ctx, WorkerOptions{Concurrency: 1, Run: func(ctx context.Context, a Attempt) Outcome {
				stop()
				return h.write(ctx, a)
			}}))
			h.must(b.Pause(h.Context(), "enough"))
			h.ends(b, "done pending")
		},
	})
}

func TestNewerTablesAreRefused(t *testing.T) {
	t.Parallel()
	for _, address := range []string{"", postgrestest.Start(t).NewDatabase(t)} {
		folder := t.TempDir()
		for _, want := range []error{nil, store.ErrNewer} {
			home := store.New(folder)
			q, err := Open(t.Context(), address, home)
			if err == nil {
				_, err = q.db.Exec("INSERT INTO queue_version (version_id, is_applied) VALUES (99, TRUE)")
				_ = q.Close()
			}
			if _ = home.Close(); !errors.Is(err, want) {
				t.Fatalf("got %v, want %v", err, want)
			}
		}
	}
}
