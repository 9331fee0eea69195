//go:build linux

package batch_test

import (
	"context"
	"flag"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/adapter"
	"github.com/pilothouse-dev/pilothouse/internal/batch"
	"github.com/pilothouse-dev/pilothouse/internal/browsertest"
	"github.com/pilothouse-dev/pilothouse/internal/chrome"
	"github.com/pilothouse-dev/pilothouse/internal/flow"
	"github.com/pilothouse-dev/pilothouse/internal/queue"
	"github.com/pilothouse-dev/pilothouse/internal/queue/postgrestest"
	"github.com/pilothouse-dev/pilothouse/internal/rows"
	"github.com/pilothouse-dev/pilothouse/pilothousetest"
)

var (
	benchRows        = flag.Int("bench.rows", 48, "how many rows the comparison with Playwright runs")
	benchConcurrency = flag.String("bench.concurrency", "2 4 8", "the concurrencies at which Playwright is tried")
)

// BenchmarkAgainstPlaywright times whole commands, with the start of their browsers.
func BenchmarkAgainstPlaywright(b *testing.B) {
	o, rows := newOffice(b, &site{latency: 100 * time.Millisecond}), numbered(*benchRows)
	o.writeRows(rows...)
	browser, err := chrome.Find(os.Getenv("PILOTHOUSE_CHROME"), o.dir, true)
	o.must(err)
	rowsAMinute := func(run func()) float64 {
		o.change(func() { o.saves = nil })
		started := time.Now()
		run()
		o.saw(rows...)
		return float64(len(rows)) / time.Since(started).Minutes()
	}
	ours, best := rowsAMinute(func() { o.exits(o.batch(), 0) }), 0.0
	for concurrency := range strings.FieldsSeq(*benchConcurrency) {
		theirs := rowsAMinute(func() {
			script := exec.Command("node", "testdata/playwright.mjs", os.Getenv("NODE_MODULES"), browser, o.url, filepath.Join(o.dir, "rows.csv"), concurrency)
			script.Stderr = os.Stderr
			o.must(script.Run())
		})
		best = max(best, theirs)
		b.ReportMetric(theirs, "playwright-"+concurrency+"-rows/min")
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(ours, "rows/min")
	b.ReportMetric(ours/best, "ratio")
}

// kilobytes reads a figure of a process from a file in /proc.
func kilobytes(pid int, file, name string) int {
	text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/%s", pid, file))
	_, after, _ := strings.Cut(string(text), "\n"+name+":")
	figure, _ := strconv.Atoi(strings.Fields(after + " 0")[0])
	return figure
}

// groupKilobytes adds up the proportional memory of a process group.
func groupKilobytes(leader int) (total int) {
	all, _ := os.ReadDir("/proc")
	for _, entry := range all {
		if pid, err := strconv.Atoi(entry.Name()); err == nil {
			if group, _ := syscall.Getpgid(pid); group == leader {
				total += kilobytes(pid, "smaps_rollup", "Pss")
			}
		}
	}
	return total
}

// shortJob has one step that may write, and so costs the queue as much as any flow and the browser little.
func shortJob(origin string) flow.Flow {
	return flow.Flow{
		Format: flow.Format, Name: "invoice", Origin: origin, Inputs: map[string]flow.InputKind{"customer": flow.Word, "amount": flow.Number},
		Steps: []flow.Step{{Kind: action.Navigate, URL: "/save?customer=${customer}&amount=${amount}"}},
	}
}

// BenchmarkMemory gives the peaks of the batch command and of its browser.
func BenchmarkMemory(b *testing.B) {
	for _, count := range []int{1000, 10_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			o := newOffice(b, &site{})
			o.must(os.WriteFile(filepath.Join(o.dir, "short.json"), shortJob(o.url).Encode(), 0o600))
			o.writeRows(numbered(count)...)
			p, own, browser := o.launch("batch", "short.json", "--inputs", "rows.csv"), 0, 0
			for ; !p.hasEnded(); time.Sleep(2 * time.Second) {
				own = max(own, kilobytes(p.Process.Pid, "status", "VmHWM"))
				for _, leader := range p.browsers() {
					browser = max(browser, groupKilobytes(leader))
				}
			}
			o.exits(p, 0)
			b.ReportMetric(float64(own)/1024, "batch-MB")
			b.ReportMetric(float64(browser)/1024, "browser-MB")
		})
	}
}

// BenchmarkQueue carries rows from a file to their results through the mock browser, 32 at a time.
func BenchmarkQueue(b *testing.B) {
	server := postgrestest.Start(b)
	for _, count := range []int{1000, 10_000} {
		b.Run(fmt.Sprint("sqlite/", count), func(b *testing.B) { carry(b, "", count) })
		b.Run(fmt.Sprint("postgres/", count), func(b *testing.B) { carry(b, server.NewDatabase(b), count) })
	}
}

func carry(b *testing.B, database string, count int) {
	must, a, f := (&office{TB: b}).must, browsertest.NewApp(b), shortJob("http://billing.test")
	q, err := queue.Open(b.Context(), database, a.Store)
	must(err)
	defer q.Close()
	started := time.Now()
	table, err := rows.Read(strings.NewReader("customer,amount\n"+strings.Join(numbered(count), "\n")), f.InputNames(), rows.Options{})
	must(err)
	submitted, err := q.Submit(b.Context(), queue.Submission{Name: "all", Plan: queue.Plan{Task: flow.Task{Definition: &f}}, Table: table})
	must(err)
	b.ReportMetric(float64(time.Since(started).Milliseconds()), "submit-ms")

	page := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<h1>Invoice saved</h1>") })
	crew := &batch.Crew{App: a, NewAdapter: func() adapter.Adapter { return pilothousetest.NewBrowser(page) }}
	ctx, stop := context.WithCancel(b.Context())
	stopped := make(chan error)
	go func() { stopped <- crew.Work(ctx, q, queue.WorkerOptions{Concurrency: 32}) }()
	var memory runtime.MemStats
	var peak uint64
	_, err = submitted.Wait(ctx, func(queue.Progress, error) {
		runtime.ReadMemStats(&memory)
		peak = max(peak, memory.HeapInuse)
	})
	stop()
	must(err)
	must(<-stopped)
	must(batch.Results{Flow: f, Inputs: f.InputNames(), Format: rows.CSV}.Write(b.Context(), io.Discard, submitted, func(r queue.Result) {
		if r.Status != flow.Done || !r.Wrote {
			b.Fatalf("%+v", r)
		}
	}))
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(count)/time.Since(started).Seconds(), "rows/s")
	b.ReportMetric(float64(peak)/(1<<20), "heap-MB")
}
