package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/pilothouse-dev/pilothouse/internal/browsertest"
)

// server is the program as a client starts it, spoken to on the wire.
type server struct {
	*testing.T
	cmd     *exec.Cmd
	stdin   io.WriteCloser
	stdout  *bufio.Reader
	scratch string
}

func startServer(t *testing.T, scratch string) *server {
	s := &server{T: t, cmd: exec.Command("pilothouse"), scratch: scratch}
	s.cmd.Dir = t.TempDir()
	s.cmd.Env = append(os.Environ(), "TMPDIR="+scratch, "PILOTHOUSE_HOME="+s.cmd.Dir,
		"PILOTHOUSE_HEADLESS=1", "PILOTHOUSE_ALLOW_PRIVATE=1", "PILOTHOUSE_ADBLOCK_LISTS=none")
	s.stdin, _ = s.cmd.StdinPipe()
	stdout, _ := s.cmd.StdoutPipe()
	s.stdout = bufio.NewReader(stdout)
	if err := s.cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = s.stdin.Close(), s.cmd.Wait() })
	s.send("initialize", `{"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}`)
	s.receive()
	return s
}

func (s *server) send(method, params string) {
	fmt.Fprintf(s.stdin, `{"jsonrpc": "2.0", "id": %d, "method": %q, "params": %s}`+"\n", time.Now().UnixMicro(), method, params)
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

func (s *server) open() {
	site := browsertest.NewSite(s.T, map[string]string{"/": `<script>console.log('noise')</script>Hello`})
	s.send("tools/call", fmt.Sprintf(`{"name": "browser_navigate", "arguments": {"url": %q}}`, site.URL))
	if reply := string(s.receive()); !strings.Contains(reply, "Hello") {
		s.Fatal(reply)
	}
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

func TestTheServerLeavesNothingBehindWhenItsClientGoesInTheMiddleOfACall(t *testing.T) {
	s := startServer(t, shortTempDir(t))
	s.open()
	s.send("tools/call", `{"name": "browser_wait", "arguments": {"seconds": 10}}`)
	s.stdin.Close()
	if err := s.cmd.Wait(); err != nil {
		t.Error(err)
	}
	if left, _ := os.ReadDir(s.scratch); len(left) > 0 {
		t.Errorf("it left %v", left)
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
