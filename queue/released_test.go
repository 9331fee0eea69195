//go:build unix

package queue_test

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/pilothouse-dev/pilothouse"
	"github.com/pilothouse-dev/pilothouse/internal/queue/postgrestest"
	"github.com/pilothouse-dev/pilothouse/pilothousetest"
	"github.com/pilothouse-dev/pilothouse/queue"
)

const released = "../testdata/released"

func TestReleasedQueueGoesOnInSQLite(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	if err := os.CopyFS(home, os.DirFS(released)); err != nil {
		t.Fatal(err)
	}
	goesOn(t, "", home)
}

func TestReleasedQueueGoesOnInPostgreSQL(t *testing.T) {
	t.Parallel()
	address := postgrestest.Start(t).NewDatabase(t)
	conn := must(pgx.Connect(t.Context(), address))
	defer conn.Close(t.Context())
	must(conn.Exec(t.Context(), string(must(os.ReadFile(released+"/postgres.sql")))))
	goesOn(t, address, t.TempDir())
}

// goesOn works a queue that holds one task that has ended and one that waits.
func goesOn(t *testing.T, database, home string) {
	settings := pilothouse.DefaultSettings()
	settings.Home = home
	q := must(queue.Open(t.Context(), database, settings))
	defer q.Close()
	flow := must(pilothouse.DecodeFlow(strings.NewReader(lookUp)))
	must(q.Enqueue(t.Context(), pilothouse.Task{ID: "ended", Definition: &flow, Input: map[string]string{"number": "A17"}}, queue.Options{}))

	site := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { fmt.Fprintf(w, "<p>%s</p>", r.URL.Path) })
	working, stop := context.WithCancel(t.Context())
	stopped := make(chan error)
	go func() {
		stopped <- q.Work(working, queue.WorkerOptions{NewBrowser: func() pilothouse.Adapter { return pilothousetest.NewBrowser(site) }})
	}()
	for id, want := range map[string]string{"ended": `done "Lisbon"`, "waiting": `done "/parcels/B4"`} {
		result := must(q.Wait(t.Context(), id))
		if got := fmt.Sprintf("%s %s", result.Status, result.Data["where"]); got != want {
			t.Errorf("%s is %s, want %s", id, got, want)
		}
	}
	stop()
	if err := <-stopped; err != nil {
		t.Error(err)
	}
}
