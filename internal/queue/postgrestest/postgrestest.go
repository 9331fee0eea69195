//go:build unix

// Package postgrestest starts a real PostgreSQL server for a test, and installs one if the machine has none.
package postgrestest

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5"
)

// nobody runs the server for root, as whom PostgreSQL refuses to start.
const nobody = 65534

// Server is one on a free port of loopback, which ends with its test.
type Server struct {
	programs, folder string
	port, databases  int
}

// Start returns a server that is ready.
func Start(t testing.TB) *Server {
	t.Helper()
	module, err := exec.Command("go", "env", "GOMOD").Output()
	must(t, err)
	install := exec.Command(filepath.Join(filepath.Dir(string(module)), "scripts", "install-postgres"))
	install.Stderr = os.Stderr
	programs, err := install.Output()
	must(t, err)
	s := &Server{programs: strings.TrimSpace(string(programs))}
	// Only its owner can enter the parent of t.TempDir.
	s.folder, err = os.MkdirTemp("", "pilothouse-postgres-")
	must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(s.folder) })
	if os.Geteuid() == 0 {
		must(t, os.Chown(s.folder, nobody, nobody))
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	s.port = listener.Addr().(*net.TCPAddr).Port
	s.run(t, "initdb", "--auth=trust", "--username=test", "--no-sync", "--no-locale", "--encoding=UTF8")
	must(t, listener.Close())
	s.control(t, "start")
	t.Cleanup(func() { s.control(t, "stop") })
	return s
}

// Crash ends the server without a checkpoint or a word to its clients, and starts it again.
func (s *Server) Crash(t testing.TB) { s.control(t, "restart") }

// NewDatabase returns the address of an empty database.
func (s *Server) NewDatabase(t testing.TB) string {
	t.Helper()
	address := fmt.Sprintf("postgres://test@127.0.0.1:%d/", s.port)
	conn, err := pgx.Connect(t.Context(), address+"postgres")
	must(t, err)
	defer conn.Close(t.Context())
	s.databases++
	name := fmt.Sprint("test", s.databases)
	_, err = conn.Exec(t.Context(), "CREATE DATABASE "+name)
	must(t, err)
	return address + name
}

func (s *Server) control(t testing.TB, command string) {
	options := fmt.Sprintf("-c listen_addresses=127.0.0.1 -c port=%d -c unix_socket_directories= -c jit=off", s.port)
	s.run(t, "pg_ctl", command, "--wait", "--timeout=120", "--mode=immediate", "--log=log", "--options="+options)
}

func (s *Server) run(t testing.TB, program string, args ...string) {
	t.Helper()
	cmd := exec.Command(filepath.Join(s.programs, program), args...)
	libraries, _ := filepath.Glob(filepath.Join(s.programs, "../../../*-linux-gnu*")) // Those of an unpacked copy.
	cmd.Dir, cmd.Env = s.folder, []string{"PGDATA=" + filepath.Join(s.folder, "data"), "LC_ALL=C", "LD_LIBRARY_PATH=" + strings.Join(libraries, ":")}
	if os.Geteuid() == 0 {
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	}
	if output, err := cmd.CombinedOutput(); err != nil {
		log, _ := os.ReadFile(filepath.Join(s.folder, "log"))
		t.Fatalf("%s: %v\n%s%s", program, err, output, log)
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
