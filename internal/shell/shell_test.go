package shell

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/pilothouse-dev/pilothouse/internal/ask"
	"github.com/pilothouse-dev/pilothouse/internal/tool"
)

// serve starts a server with one tool. The channel is closed when it has left.
func serve(t *testing.T, idle time.Duration, run func(context.Context) (string, error)) (Address, <-chan struct{}) {
	t.Helper()
	address, err := AddressOf(t.TempDir(), "session")
	if err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(string(address), nil, 0o600); err != nil { // as a killed process leaves it
		t.Fatal(err)
	}
	definition := tool.New("work", tool.Reads, "", func(ctx context.Context, _ struct{}) (tool.Reply, error) {
		text, err := run(ctx)
		return tool.Reply{Text: text}, err
	})
	left := make(chan struct{})
	go func() {
		defer close(left)
		if err := (Server{Tools: []tool.Definition{definition}, Terms: map[string]string{"HOSTS": "a"}, Idle: idle}).Serve(t.Context(), address); err != nil {
			t.Error(err)
		}
	}()
	t.Cleanup(func() { <-left; os.Remove(address.lockFile()) })
	for !address.isLive() {
		select {
		case <-left:
			return address, left
		case <-time.After(pollEvery):
		}
	}
	return address, left
}

func TestOnlyTheTermsInForceAreAccepted(t *testing.T) {
	address, left := serve(t, time.Hour, func(context.Context) (string, error) { return "done", nil })
	if err := (Server{}).Serve(t.Context(), address); err != nil {
		t.Errorf("a second server must give way: %v", err)
	}
	for _, c := range []struct {
		request Request
		want    string
	}{
		{Request{Tool: "work"}, "done"},
		{Request{Tool: "work", Terms: map[string]string{"HOSTS": "a"}}, "done"},
		{Request{Tool: "work", Terms: map[string]string{"HOSTS": "b"}}, "REFUSED (other settings): HOSTS"},
		{Request{Tool: "play"}, "no tool"},
		{Request{Tool: "work", Terms: map[string]string{"HOSTS": "b"}, Last: true}, "done"},
		{Request{Tool: "work"}, ErrNotRunning.Error()},
	} {
		if reply, err := address.Call(t.Context(), c.request); !strings.Contains(fmt.Sprint(reply.Text, err), c.want) {
			t.Errorf("%+v: got %q, %v", c.request, reply.Text, err)
		}
	}
	<-left
}

func TestQuestionsReachTheCaller(t *testing.T) {
	address, _ := serve(t, time.Hour, func(ctx context.Context) (string, error) {
		first, err := ask.User(ctx, ask.Question{Subject: "Save"})
		second, _ := ask.User(ctx, ask.Question{Subject: "Delete"})
		return fmt.Sprint(first, second), err
	})
	ctx := ask.With(t.Context(), func(_ context.Context, q ask.Question) (bool, error) { return q.Subject == "Save", nil })
	if reply, err := address.Call(ctx, Request{Tool: "work"}); err != nil || reply.Text != "true false" {
		t.Errorf("got %q, %v", reply.Text, err)
	}
	if _, err := address.Call(t.Context(), Request{Tool: "work"}); !errors.Is(err, Failure(ask.ErrCannotAsk.Error())) {
		t.Errorf("got %v", err)
	}
}

func TestACallEndsWithItsCaller(t *testing.T) {
	caller, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	ended := make(chan struct{})
	address, _ := serve(t, time.Hour, func(ctx context.Context) (string, error) {
		interrupt()
		<-ctx.Done()
		close(ended)
		return "", nil
	})
	if _, err := address.Call(caller, Request{Tool: "work"}); err == nil {
		t.Error("the call succeeded")
	}
	<-ended
}

func TestAnIdleServerLeaves(t *testing.T) {
	address, left := serve(t, time.Millisecond, nil)
	<-left
	if _, err := os.Stat(string(address)); err == nil {
		t.Error("the socket is still there")
	}
}

func TestOnlyTheUserCanReachTheSocket(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no modes")
	}
	home, err := os.MkdirTemp("/tmp", "")
	if err != nil {
		t.Fatal(err)
	}
	defer os.RemoveAll(home)
	if address, err := AddressOf(filepath.Join(home, strings.Repeat("long", 30))); err != nil || len(address) > maxSocketPath {
		t.Errorf("got %q, %v", address, err)
	}
	address, _ := AddressOf(home)
	if err := os.Chmod(filepath.Dir(string(address)), 0o755); err != nil {
		t.Fatal(err)
	}
	if _, err := AddressOf(home); err == nil || !strings.Contains(err.Error(), "only you") {
		t.Errorf("got %v", err)
	}
}
