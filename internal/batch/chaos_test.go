//go:build linux

package batch_test

import (
	"flag"
	"math/rand/v2"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/pilothouse-dev/pilothouse/internal/queue/postgrestest"
)

var (
	chaosRows        = flag.Int("chaos.rows", 24, "how many rows the kill tests run")
	chaosKills       = flag.Int("chaos.kills", 2, "how many processes they kill, and as many browsers")
	chaosWorkers     = flag.Int("chaos.workers", 2, "how many workers share PostgreSQL")
	chaosConcurrency = flag.String("chaos.concurrency", "2", "how many rows each process runs at a time")
)

// havoc calls strike at moments spread over the first four fifths of a batch.
func (o *office) havoc(strikes int, running func() *process, strike func(i int)) {
	for i := range strikes {
		saves := max(len(o.saved())+1, *chaosRows*4/5*(i+1)/(strikes+1))
		o.until(running(), func() bool { return len(o.saved()) >= saves })
		time.Sleep(rand.N(100 * time.Millisecond))
		strike(i)
	}
}

// neverTwice checks the results against what the site saw.
func (o *office) neverTwice(p *process, rows []string) {
	<-p.ended
	results, saves, tally := o.results(), o.saved(), map[string]int{}
	if len(results) != len(rows) {
		o.Fatalf("%d results:\n%s", len(results), p.said())
	}
	seen := map[string]int{}
	for _, save := range saves {
		if seen[save]++; seen[save] > 1 || !slices.Contains(rows, save) {
			o.Errorf("the site saw %s, %d times", save, seen[save])
		}
	}
	for i, r := range results {
		if tally[r.Status]++; r.Customer+","+r.Amount != rows[i] || r.Status != "unknown" && (r.Status != "done" || seen[rows[i]] != 1) {
			o.Errorf("%s was saved %d times, and is %+v", rows[i], seen[rows[i]], r)
		}
	}
	o.Logf("%v, and the site saw %d saves", tally, len(saves))
}

func TestKillsOnSQLite(t *testing.T) {
	t.Parallel()
	o, rows := newOffice(t, &site{brief: true, latency: 50 * time.Millisecond}), numbered(*chaosRows)
	o.writeRows(rows...)
	p := o.batch("--concurrency", *chaosConcurrency)
	o.havoc(*chaosKills, func() *process { return p }, func(int) {
		p.kill()
		p = o.batch("--concurrency", *chaosConcurrency)
	})
	o.neverTwice(p, rows)
}

func TestKillsOnPostgres(t *testing.T) {
	t.Parallel()
	server := postgrestest.Start(t)
	o, rows := newOffice(t, &site{brief: true, latency: 50 * time.Millisecond}), numbered(*chaosRows)
	o.writeRows(rows...)
	database := server.NewDatabase(t)
	p := o.batch("--database", database)
	o.untilSays(p, "Waiting for a worker")
	hire := func() *process {
		return o.launch("worker", "--database", database, "--concurrency", *chaosConcurrency, "--home", t.TempDir())
	}
	var workers []*process
	for range *chaosWorkers {
		workers = append(workers, hire())
	}
	o.havoc(2**chaosKills, func() *process { return p }, func(i int) {
		if i == *chaosKills {
			server.Crash(t)
		}
		if victim := rand.N(len(workers)); i%2 == 0 {
			workers[victim].kill()
			workers[victim] = hire()
		} else {
			workers[victim].killBrowser()
		}
	})
	o.neverTwice(p, rows)
	for _, worker := range workers {
		o.untilSays(worker, "waiting for rows")
		o.must(worker.Process.Signal(os.Interrupt))
		o.exits(worker, 0)
	}
}
