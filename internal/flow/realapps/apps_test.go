//go:build apps

package realapps

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"path/filepath"
	"testing"

	"github.com/pilothouse-dev/pilothouse/internal/browsertest"
	"github.com/pilothouse-dev/pilothouse/internal/config"
	"github.com/pilothouse-dev/pilothouse/internal/guard/hosts"
	"github.com/pilothouse-dev/pilothouse/internal/tool/tasks"
)

type args = browsertest.Args

const secrets = `{"password": {"value": "` + browsertest.AppPassword + `", "allowedHosts": ["127.0.0.1"]}, "initial": {"value": "Tulip-river-8812", "allowedHosts": ["127.0.0.1"]}}`

// webApp is a real app with fresh data.
type webApp struct {
	testing.TB
	url string
	db  *sql.DB
}

func start(t testing.TB, name, database string) *webApp {
	origin, dir := browsertest.StartApp(t, name)
	db, err := sql.Open("sqlite", "file:"+filepath.Join(dir, database)+"?mode=ro&_pragma=busy_timeout(5000)")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	return &webApp{TB: t, url: origin, db: db}
}

// holds checks the one value that a query of the app's own database gives.
func (a *webApp) holds(want any, query string, arguments ...any) {
	a.Helper()
	var got any
	if err := a.db.QueryRow(query, arguments...).Scan(&got); err != nil || fmt.Sprint(got) != fmt.Sprint(want) {
		a.Fatalf("%s %v gives %v (%v), want %v", query, arguments, got, err, want)
	}
}

func newAgent(t testing.TB, home string) *browsertest.Agent {
	return browsertest.NewAgent(t, browsertest.NewApp(t, func(s *config.Settings) {
		s.Home, s.Secrets, s.AllowScreenshots = home, secrets, false
		s.PreapprovedHosts, _ = hosts.ParseList("127.0.0.1")
	}))
}

func runTask(a *browsertest.Agent, arguments args) (reply tasks.Reply) {
	a.Helper()
	if err := json.Unmarshal([]byte(a.Call("run_task", arguments)), &reply); err != nil {
		a.Fatal(err)
	}
	return reply
}

func mustRun(a *browsertest.Agent, arguments args) tasks.Reply {
	a.Helper()
	reply := runTask(a, arguments)
	if reply.Status != "done" {
		a.Fatalf("%s: %+v", reply.Status, reply.Stop)
	}
	return reply
}
