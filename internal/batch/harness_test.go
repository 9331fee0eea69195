//go:build linux

package batch_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/pilothouse-dev/pilothouse/internal/browsertest"
	"github.com/pilothouse-dev/pilothouse/internal/cli"
	"github.com/pilothouse-dev/pilothouse/internal/config"
	"github.com/pilothouse-dev/pilothouse/internal/guard/hosts"
)

const secrets = `{"password": {"value": "` + password + `", "allowedHosts": ["127.0.0.1"]}}`

// The test binary is also the program, so that the tests have processes to kill.
func TestMain(m *testing.M) {
	if os.Getenv("BE_PILOTHOUSE") != "" {
		os.Exit(cli.Main())
	}
	os.Exit(m.Run())
}

// office is a folder in which the flow "invoice" has been taught on a site.
type office struct {
	testing.TB
	*site
	dir string
	env []string
}

func newOffice(t testing.TB, s *site) *office {
	o := &office{TB: t, site: s.start(t), dir: t.TempDir()}
	o.env = []string{"BE_PILOTHOUSE=1", "PILOTHOUSE_HOME=" + o.dir, "PILOTHOUSE_ALLOW_PRIVATE=1", "PILOTHOUSE_ADBLOCK_LISTS=none", "PILOTHOUSE_SECRETS=" + secrets}
	teacher := browsertest.NewApp(t, func(settings *config.Settings) {
		settings.Home, settings.Secrets, settings.Profile = o.dir, secrets, s.profile
		settings.PreapprovedHosts, _ = hosts.ParseList("127.0.0.1")
	})
	defer teacher.Close()
	a := browsertest.NewAgent(t, teacher)
	if a.Open(s.url + map[bool]string{true: "/new?customer=Bob"}[s.brief]); s.guarded {
		a.Type("Email", "ann@example.test")
		a.Type("Password", "{{password}}")
		a.Click("Sign in")
	}
	if s.profile != "" {
		a.Open(s.url)
	}
	if !s.brief {
		a.Click("New invoice", "Bob")
		a.Type("Note", "March")
		a.Call("select", browsertest.Args{"ref": a.Ref("Currency"), "values": []string{"EUR"}})
	}
	a.Type("Amount", "120")
	a.Click("<button>")
	a.Call("save_flow", browsertest.Args{
		"name": "invoice", "inputs": browsertest.Args{"customer": "Bob", "amount": "120"},
		"outputs": browsertest.Args{"number": "document.getElementById('number').textContent"},
	})
	s.change(func() { s.saves = nil })
	return o
}

func (o *office) must(err error) {
	o.Helper()
	if err != nil {
		o.Fatal(err)
	}
}

// numbered returns rows whose amounts count up.
func numbered(count int) (rows []string) {
	for i := range count {
		rows = append(rows, fmt.Sprint(customers[i%len(customers)], ",", i+1))
	}
	return rows
}

func (o *office) writeRows(rows ...string) {
	o.must(os.WriteFile(filepath.Join(o.dir, "rows.csv"), []byte("customer,amount\n"+strings.Join(rows, "\n")), 0o600))
}

// process is the program, running.
type process struct {
	*exec.Cmd
	log   string
	ended chan bool
}

func (o *office) launch(args ...string) *process {
	log, err := os.CreateTemp(o.dir, "log")
	o.must(err)
	defer log.Close()
	program, err := os.Executable()
	o.must(err)
	p := &process{Cmd: exec.Command(program, args...), log: log.Name(), ended: make(chan bool)}
	p.Dir, p.Env, p.Stderr = o.dir, append(os.Environ(), o.env...), log
	o.must(p.Start())
	go func() { _ = p.Wait(); close(p.ended) }()
	o.Cleanup(p.kill)
	return p
}

func (o *office) batch(args ...string) *process {
	return o.launch(append([]string{"batch", "invoice", "--inputs", "rows.csv", "--out", "out.jsonl"}, args...)...)
}

func (p *process) kill() {
	_ = p.Process.Kill()
	<-p.ended
}

func (p *process) hasEnded() bool {
	select {
	case <-p.ended:
		return true
	default:
		return false
	}
}

// browsers returns the ids of the process's children.
func (p *process) browsers() (ids []int) {
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", p.Process.Pid))
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for child := range strings.FieldsSeq(string(children)) {
			id, _ := strconv.Atoi(child)
			ids = append(ids, id)
		}
	}
	return ids
}

func (p *process) killBrowser() {
	for _, id := range p.browsers() {
		_ = syscall.Kill(id, syscall.SIGKILL)
	}
}

func (p *process) said() string {
	log, _ := os.ReadFile(p.log)
	return string(log)
}

// exits waits for the process, and checks its status and what it said.
func (o *office) exits(p *process, status int, says ...string) {
	o.Helper()
	<-p.ended
	if p.ProcessState.ExitCode() != status || slices.ContainsFunc(says, func(text string) bool { return !strings.Contains(p.said(), text) }) {
		o.Fatalf("%v, want %d and %q:\n%s", p.ProcessState, status, says, p.said())
	}
}

// until waits for a condition while a process runs.
func (o *office) until(p *process, holds func() bool) {
	o.Helper()
	for deadline := time.Now().Add(3 * time.Minute); !holds(); time.Sleep(5 * time.Millisecond) {
		if p.hasEnded() && !holds() || time.Now().After(deadline) {
			o.Fatal("waited in vain:\n", p.said())
		}
	}
}

func (o *office) untilSays(p *process, text string) {
	o.Helper()
	o.until(p, func() bool { return strings.Contains(p.said(), text) })
}

func (o *office) untilHeld(p *process, held <-chan bool) {
	o.Helper()
	select {
	case <-held:
	case <-p.ended:
		o.Fatal(p.said())
	}
}

type result struct{ Customer, Amount, Status, Reason, Number string }

func (o *office) results() (results []result) {
	file, err := os.ReadFile(filepath.Join(o.dir, "out.jsonl"))
	o.must(err)
	for line := range strings.Lines(string(file)) {
		var r result
		o.must(json.Unmarshal([]byte(line), &r))
		results = append(results, r)
	}
	return results
}

func (o *office) statuses(want string) {
	o.Helper()
	var got []string
	for _, r := range o.results() {
		got = append(got, r.Status)
	}
	if strings.Join(got, " ") != want {
		o.Fatalf("got %+v, want %s", o.results(), want)
	}
}

// saw checks the site's saves, in any order.
func (o *office) saw(want ...string) {
	o.Helper()
	if got := o.saved(); !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
		o.Fatalf("the site saw %q, want %q", got, want)
	}
}
