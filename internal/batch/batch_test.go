//go:build linux

package batch_test

import (
	"bytes"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/pilothouse-dev/pilothouse/internal/queue/postgrestest"
)

func TestRowsShareASignInAndNothingElse(t *testing.T) {
	t.Parallel()
	o := newOffice(t, &site{guarded: true, nosy: true})
	rows := numbered(9)
	o.writeRows(rows...)
	o.exits(o.batch("--concurrency", "3"), 0, "9 rows: 9 done")
	var want []string
	for i, r := range o.results() {
		if want = append(want, rows[i]+"local session"); r.Customer+","+r.Amount != rows[i] || r.Number != "N"+r.Amount {
			t.Errorf("row %d is %+v", i, r)
		}
	}
	if o.saw(want...); o.signIns != 2 {
		t.Errorf("the batch signed in %d times", o.signIns-1)
	}
	files, _ := filepath.Glob(filepath.Join(o.dir, "*"))
	for _, file := range files {
		if content, _ := os.ReadFile(file); bytes.Contains(content, []byte(password)) {
			t.Error("the secret is in", file)
		}
	}

	o.writeRows("Cy," + password)
	o.exits(o.batch(), 1, "line 2: amount holds the value of a secret")
}

func TestRowsStartFromAProfileOrPauseForAPerson(t *testing.T) {
	t.Parallel()
	o := newOffice(t, &site{guarded: true, profile: "work"})
	o.change(func() { o.nosy = true })
	o.env = append(o.env, "PILOTHOUSE_SECRETS=")
	o.writeRows("Ada,1", "Cy,2")
	o.exits(o.batch("--concurrency", "1"), 1, "Paused: line 2 needs a person")
	o.statuses("needs_person pending")
	o.exits(o.batch("--concurrency", "1", "--profile", "work"), 0)
	o.saw("Ada,1local", "Cy,2local")
}

func TestAWorkerUsesItsOwnSecretsAndGuards(t *testing.T) {
	t.Parallel()
	o, database := newOffice(t, &site{guarded: true}), postgrestest.Start(t).NewDatabase(t)
	o.writeRows("Ada,1", "Cy,2")
	worker := func(args ...string) *process {
		return o.launch(append([]string{"worker", "--database", database, "--concurrency", "1", "--home", t.TempDir()}, args...)...)
	}
	strict, willing := worker("--allowed-hosts", "example.com"), o.env
	o.env = append(slices.Clone(o.env), "PILOTHOUSE_SECRETS=")
	o.exits(o.batch("--database", database), 1, "REFUSED (not allowed)")
	o.statuses("failed failed")
	strict.kill()

	held, release := o.holdFirst(t, "/save")
	p := o.batch("--database", database)
	o.env = willing
	worker()
	o.untilHeld(p, held)
	o.must(p.Process.Signal(os.Interrupt))
	o.untilSays(p, "Letting the running rows finish")
	release()
	o.exits(p, 130, "Paused: it was interrupted")
	o.statuses("done pending")
	o.saw("Ada,1")
}

func TestADeathIsRetriedOnlyBeforeTheIntent(t *testing.T) {
	t.Parallel()
	o := newOffice(t, &site{})
	o.writeRows("Ada,1", "Cy,2", "Bob,3", "Ada,4")
	one := []string{"--concurrency", "1"}

	held, _ := o.holdFirst(t, "/new")
	p := o.batch(one...)
	o.untilHeld(p, held)
	p.kill()

	held, _ = o.holdFirst(t, "/save")
	p = o.batch(one...)
	o.untilHeld(p, held)
	p.kill()
	o.saw("Ada,1")

	held, _ = o.holdFirst(t, "/new")
	p = o.batch(one...)
	o.untilHeld(p, held)
	held, _ = o.holdFirst(t, "/save")
	p.killBrowser()
	o.untilHeld(p, held)
	held, release := o.holdFirst(t, "/save")
	p.killBrowser()

	o.untilHeld(p, held)
	o.must(p.Process.Signal(os.Interrupt))
	o.untilSays(p, "Letting the running rows finish")
	release()
	o.exits(p, 130, `line 2 ("Ada", "1") unknown`, "2 rows may have written")
	o.statuses("unknown unknown done pending")

	o.exits(o.batch("--rerun", "3"), 1, "An earlier run had done 1 row")
	o.statuses("unknown done done done")
	o.saw("Ada,1", "Cy,2", "Bob,3", "Ada,4", "Cy,2")
}

func TestIrreversibleStepsNeedAYesAndTroubleAPause(t *testing.T) {
	t.Parallel()
	o := newOffice(t, &site{button: "Send invoice"})
	o.writeRows(numbered(4)...)
	o.exits(o.batch(), 1, "needs confirmation", "each of 4 rows", "Send invoice", "--yes")
	o.saw()

	var overloaded atomic.Bool
	o.change(func() {
		o.intercept = func(w http.ResponseWriter, r *http.Request) bool {
			switch {
			case r.URL.Path == "/save" && r.FormValue("amount") == "3":
				panic(http.ErrAbortHandler) // Left to itself, Chromium would send it again.
			case r.URL.Path == "/save":
				http.Error(w, "Something went wrong", http.StatusInternalServerError)
			case r.URL.Path == "/new" && !overloaded.Swap(true):
				http.Error(w, "Busy", http.StatusServiceUnavailable)
			default:
				return false
			}
			return true
		}
	})
	o.exits(o.batch("--yes", "--concurrency", "1", "--pause-after", "2"), 1, "Paused: 2 rows in a row stopped at the same step", "500", "closed the connection")
	o.statuses("pending diverged unknown pending")

	o.change(func() { o.intercept = nil })
	o.exits(o.batch("--yes"), 1, "2 rows may have written")
	o.statuses("done diverged unknown done")
	o.saw(numbered(4)...)
}
