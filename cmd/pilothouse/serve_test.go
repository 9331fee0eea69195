package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/pilothouse-dev/pilothouse/internal/browsertest"
)

// server is the program as a client starts it, spoken to on the wire.
type server struct {
	*testing.T
	cmd     *exec.Cmd
	stdin   io.WriteCloser
	output  io.Closer
	stdout  *bufio.Reader
	sent    int
	scratch string
}

func startServer(t *testing.T, scratch string) *server {
	s := &server{T: t, cmd: exec.Command("pilothouse"), scratch: scratch}
	s.cmd.Dir = t.TempDir()
	s.cmd.Env = append(os.Environ(), "TMPDIR="+scratch, "PILOTHOUSE_HOME="+s.cmd.Dir,
		"PILOTHOUSE_HEADLESS=1", "PILOTHOUSE_ALLOW_PRIVATE=1", "PILOTHOUSE_ADBLOCK_LISTS=none")
	s.stdin, _ = s.cmd.StdinPipe()
	stdout, _ := s.cmd.StdoutPipe()
	s.output, s.stdout = stdout, bufio.NewReader(stdout)
	if err := s.cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = s.stdin.Close(), s.cmd.Wait() })
	s.send("initialize", `{"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}`)
	s.receive()
	return s
}

func (s *server) send(method, params string) {
	s.sent++
	fmt.Fprintf(s.stdin, `{"jsonrpc": "2.0", "id": %d, "method": %q, "params": %s}`+"\n", s.sent, method, params)
}

// receive fails on any line that is not the protocol's.
func (s *server) receive() json.RawMessage {
	line, err := s.stdout.ReadBytes('\n')
	var message struct{ Result json.RawMessage }
	if err != nil || json.Unmarshal(line, &message) != nil || message.Result == nil {
		s.Fatalf("the server wrote %q: %v", line, err)
	}
	return message.Result
}

func (s *server) open() *browsertest.Site {
	site := browsertest.NewSite(s.T, map[string]string{"/": `<script>console.log('noise')</script>Hello`})
	s.send("tools/call", fmt.Sprintf(`{"name": "browser_navigate", "arguments": {"url": %q}}`, site.URL))
	if reply := string(s.receive()); !strings.Contains(reply, "Hello") {
		s.Fatal(reply)
	}
	return site
}

func (s *server) profiles() []string {
	found, _ := filepath.Glob(filepath.Join(s.scratch, "pilothouse-*"))
	return found
}

// shortTempDir is for Chromium, which puts a socket there whose path must be short.
func shortTempDir(t *testing.T) string {
	dir, err := os.MkdirTemp("", "")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}

func TestToolsAreListedFlatWithHintsAndStartNoBrowser(t *testing.T) {
	s := startServer(t, shortTempDir(t))
	s.send("tools/list", "{}")
	var list struct {
		Tools []struct {
			Name                     string
			InputSchema, Annotations map[string]any
		}
	}
	if err := json.Unmarshal(s.receive(), &list); err != nil || len(list.Tools) < 20 {
		t.Fatalf("%d tools: %v", len(list.Tools), err)
	}
	for _, tool := range list.Tools {
		for key := range tool.InputSchema {
			if key != "type" && key != "properties" && key != "required" {
				t.Errorf("%s has %s", tool.Name, key)
			}
		}
		if tool.Annotations["destructiveHint"] == nil || tool.Name == "browser_query" && tool.Annotations["readOnlyHint"] != true {
			t.Errorf("%s has the hints %v", tool.Name, tool.Annotations)
		}
	}
	if len(s.profiles()) > 0 {
		t.Error("a browser was started")
	}
}

func TestTheServerLeavesNothingBehindWhenItEndsInTheMiddleOfACall(t *testing.T) {
	signal := func(signal os.Signal) func(*server) { return func(s *server) { _ = s.cmd.Process.Signal(signal) } }
	for name, c := range map[string]struct {
		end    func(*server)
		status int
	}{
		"its input closes":  {func(s *server) { s.stdin.Close() }, 0},
		"its output closes": {func(s *server) { s.output.Close(); s.send("ping", "{}") }, 1},
		"SIGTERM":           {signal(syscall.SIGTERM), 130},
		"SIGINT":            {signal(os.Interrupt), 130},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := startServer(t, shortTempDir(t))
			site := s.open()
			asked := make(chan struct{})
			site.HandleFunc("/never", func(_ http.ResponseWriter, r *http.Request) { asked <- struct{}{}; <-r.Context().Done() })
			for range 20 { // To wait for these would take ten minutes.
				s.send("tools/call", fmt.Sprintf(`{"name": "browser_navigate", "arguments": {"url": "%s/never"}}`, site.URL))
			}
			<-asked
			go func() { _, _ = io.Copy(io.Discard, s.stdout) }()
			c.end(s)
			if err := s.cmd.Wait(); s.cmd.ProcessState.ExitCode() != c.status {
				t.Errorf("it ended with %v", err)
			}
			if left, _ := os.ReadDir(s.scratch); len(left) > 0 {
				t.Errorf("it left %v", left)
			}
		})
	}
}

func TestAKilledServersProfileIsSweptAndALiveOnesIsNot(t *testing.T) {
	scratch := shortTempDir(t)
	killed, live := startServer(t, scratch), startServer(t, scratch)
	killed.open()
	dead := killed.profiles()[0]
	live.open()
	_, _ = killed.cmd.Process.Kill(), killed.cmd.Wait()
	// Each next start sweeps, and the dead browser may write for a moment yet.
	for deadline := time.Now().Add(time.Minute); len(live.profiles()) != 1; {
		if time.Now().After(deadline) {
			t.Fatalf("the profiles are %v", live.profiles())
		}
		next := startServer(t, scratch)
		next.open()
		_, _ = next.stdin.Close(), next.cmd.Wait()
	}
	if live.profiles()[0] == dead {
		t.Error("the wrong profile was swept")
	}
	live.open()
}
