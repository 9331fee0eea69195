//go:build apps

package realapps

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/pilothouse-dev/pilothouse/internal/browsertest"
	"github.com/pilothouse-dev/pilothouse/internal/config"
	"github.com/pilothouse-dev/pilothouse/internal/guard/hosts"
	"github.com/pilothouse-dev/pilothouse/internal/tool/tasks"
)

type args = browsertest.Args

const secrets = `{"password": {"value": "pilot-test-pw-1", "allowedHosts": ["127.0.0.1"]}, "initial": {"value": "Tulip-river-8812", "allowedHosts": ["127.0.0.1"]}}`

// webApp is a real app with fresh data.
type webApp struct {
	testing.TB
	url string
	db  *sql.DB
}

// start runs the program that START_APP names, as `START_APP NAME PORT DIR`.
func start(t testing.TB, name, database string) *webApp {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	port, dir := listener.Addr().(*net.TCPAddr).Port, t.TempDir()
	listener.Close()
	server := exec.Command(os.Getenv("START_APP"), name, fmt.Sprint(port), dir)
	if err := server.Start(); err != nil {
		t.Fatalf("START_APP: %v", err)
	}
	t.Cleanup(func() { _, _ = server.Process.Kill(), server.Wait() })
	app := &webApp{TB: t, url: fmt.Sprint("http://127.0.0.1:", port)}
	for deadline := time.Now().Add(3 * time.Minute); ; time.Sleep(200 * time.Millisecond) {
		if response, err := http.Get(app.url); err == nil {
			response.Body.Close()
			break
		} else if time.Now().After(deadline) {
			t.Fatalf("%s did not start: %v", name, err)
		}
	}
	if app.db, err = sql.Open("sqlite", "file:"+filepath.Join(dir, database)+"?mode=ro&_pragma=busy_timeout(5000)"); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { app.db.Close() })
	return app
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
