//go:build soak && linux

package soak

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"runtime/pprof"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/pilothouse-dev/pilothouse/internal/chrome"
	"github.com/pilothouse-dev/pilothouse/internal/cli"
)

// vitals are what only the server's own process can tell.
type vitals struct {
	Heap       uint64
	Goroutines int
	Stacks     string
}

// TestMain is also the server: the real program, which tells its vitals on request and as it exits.
func TestMain(m *testing.M) {
	if len(os.Args) < 2 || os.Args[1] != "serve" {
		os.Exit(m.Run())
	}
	questions, answers := os.NewFile(3, "questions"), json.NewEncoder(os.NewFile(4, "answers"))
	tell := func() {
		var memory runtime.MemStats
		var stacks strings.Builder
		runtime.GC()
		runtime.GC() // The second empties the pools.
		runtime.ReadMemStats(&memory)
		_ = pprof.Lookup("goroutine").WriteTo(&stacks, 1)
		_ = answers.Encode(vitals{memory.HeapAlloc, runtime.NumGoroutine(), stacks.String()})
	}
	go func() {
		for asked := make([]byte, 1); ; tell() {
			if _, err := questions.Read(asked); err != nil {
				return
			}
		}
	}()
	status := cli.Main()
	tell()
	os.Exit(status)
}

type server struct {
	*mcp.ClientSession
	t         *testing.T
	cmd       *exec.Cmd
	temp      string
	questions *os.File
	answers   *json.Decoder
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func pipe() (from, into *os.File) {
	from, into, err := os.Pipe()
	return must(from, err), into
}

func startServer(t *testing.T, host string) *server {
	s := &server{t: t, cmd: exec.Command(must(os.Executable()), "serve"), temp: must(os.MkdirTemp("", "soak"))}
	t.Cleanup(func() { _ = os.RemoveAll(s.temp) })
	theirQuestions, questions := pipe()
	answers, theirAnswers := pipe()
	defer theirQuestions.Close()
	defer theirAnswers.Close()
	s.questions, s.answers = questions, json.NewDecoder(answers)
	s.cmd.Dir, s.cmd.Stderr, s.cmd.ExtraFiles = t.TempDir(), os.Stderr, []*os.File{theirQuestions, theirAnswers}
	// The page may then collect its garbage.
	program := filepath.Join(s.cmd.Dir, "chromium")
	script := fmt.Sprintf("#!/bin/bash\nexec %q \"${@/#--js-flags=/--js-flags=--expose-gc,}\"\n", must(chrome.Find(os.Getenv("PILOTHOUSE_CHROME"), "", true)))
	if err := os.WriteFile(program, []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	s.cmd.Env = append(os.Environ(), "TMPDIR="+s.temp, "PILOTHOUSE_HOME="+s.cmd.Dir, "PILOTHOUSE_HEADLESS=1",
		"PILOTHOUSE_ALLOWED_HOSTS="+host, "PILOTHOUSE_ADBLOCK_LISTS=none", "PILOTHOUSE_CHROME="+program)
	client := mcp.NewClient(&mcp.Implementation{Name: "soak"}, nil)
	s.ClientSession = must(client.Connect(t.Context(), &mcp.CommandTransport{Command: s.cmd, TerminateDuration: time.Minute}, nil))
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func (s *server) vitals() (v vitals) {
	_, _ = s.questions.WriteString("?") // After its exit, the server has answered unasked.
	if err := s.answers.Decode(&v); err != nil {
		s.t.Fatal(err)
	}
	return v
}

// browser returns the ids of the browser's processes. Each names its profile, or has inherited the server's TMPDIR.
func (s *server) browser() (ids []int) {
	for _, dir := range must(filepath.Glob("/proc/[0-9]*")) {
		id := must(strconv.Atoi(filepath.Base(dir)))
		if id != s.cmd.Process.Pid && bytes.Contains(append(proc(id, "cmdline"), proc(id, "environ")...), []byte(s.temp)) {
			ids = append(ids, id)
		}
	}
	return ids
}

// proc returns nothing for a process that has gone.
func proc(id int, name string) []byte {
	content, _ := os.ReadFile(fmt.Sprintf("/proc/%d/%s", id, name))
	return content
}

// megabytes adds up one line of the processes' memory maps.
func megabytes(line string, ids ...int) (sum float64) {
	for _, id := range ids {
		var kilobytes float64
		_, rest, _ := bytes.Cut(proc(id, "smaps_rollup"), []byte("\n"+line+":"))
		_, _ = fmt.Sscan(string(rest), &kilobytes)
		sum += kilobytes / 1024
	}
	return sum
}

// browserMegabytes leaves out mapped files, whose share depends on what other browsers run.
func (s *server) browserMegabytes() float64 {
	return megabytes("Pss_Anon", s.browser()...) + megabytes("Pss_Shmem", s.browser()...)
}

func (s *server) openFiles() int {
	return len(must(os.ReadDir(fmt.Sprintf("/proc/%d/fd", s.cmd.Process.Pid))))
}

// notOurs matches the goroutines of this check and of the runtime.
var notOurs = regexp.MustCompile(`soak\.TestMain|os/signal\.|runtime\.run(Cleanups|Finalizers)`)

// leaveNothing ends the server as a client does, and checks what is left.
func (s *server) leaveNothing() {
	if err := s.Close(); err != nil {
		s.t.Error(err)
	}
	for stack := range strings.SplitSeq(s.vitals().Stacks, "\n\n") {
		if strings.Contains(stack, "#") && !notOurs.MatchString(stack) {
			s.t.Errorf("a goroutine was left:\n%s", stack)
		}
	}
	// The browser's crash handler is in no process group of ours, and takes a moment to notice.
	for deadline := time.Now().Add(5 * time.Second); len(s.browser()) > 0; time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			s.t.Fatalf("the processes %v were left", s.browser())
		}
	}
	if left := must(os.ReadDir(s.temp)); len(left) > 0 {
		s.t.Errorf("the temporary files %v were left", left)
	}
}
