//go:build apps

package browsertest

import (
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"syscall"
	"testing"
	"time"
)

// AppPassword is that of the user "admin" in every app that StartApp starts.
const AppPassword = "pilot-test-pw-1"

// Start runs a program until the test ends.
func Start(t testing.TB, program *exec.Cmd) {
	t.Helper()
	if err := program.Start(); err != nil {
		t.Fatalf("starting %q: %v", program.Args, err)
	}
	t.Cleanup(func() { _, _ = program.Process.Signal(syscall.SIGTERM), program.Wait() })
}

// StartApp runs a real app with fresh data in dir, as `START_APP NAME PORT DIR`.
func StartApp(t testing.TB, name string) (origin, dir string) {
	t.Helper()
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	_ = free.Close()
	origin, dir = "http://"+free.Addr().String(), t.TempDir()
	Start(t, exec.Command(os.Getenv("START_APP"), name, fmt.Sprint(free.Addr().(*net.TCPAddr).Port), dir))
	// The first start installs the app.
	for deadline := time.Now().Add(5 * time.Minute); ; time.Sleep(200 * time.Millisecond) {
		if response, err := http.Get(origin); err == nil {
			_ = response.Body.Close()
			return origin, dir
		} else if time.Now().After(deadline) {
			t.Fatalf("%s did not start: %v", name, err)
		}
	}
}
