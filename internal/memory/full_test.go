//go:build unix

package memory_test

import (
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/pilothouse-dev/pilothouse/internal/flow"
	"github.com/pilothouse-dev/pilothouse/internal/memory"
	"github.com/pilothouse-dev/pilothouse/internal/store"
)

// fillDisk lets no file of this process grow past a size.
func fillDisk(t *testing.T, size int64) (makeRoom func()) {
	var usual syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual); err != nil {
		t.Fatal(err)
	}
	if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: uint64(size), Max: usual.Max}); err != nil {
		t.Fatal(err)
	}
	return func() { _ = syscall.Setrlimit(syscall.RLIMIT_FSIZE, &usual) }
}

func TestAFullDiskFailsEachWriteWholeAndLosesNothing(t *testing.T) {
	s := store.New(t.TempDir())
	defer s.Close()
	m, job := memory.NewSQLite(s), sample("job", "https://a.test", "Greet ${who}")
	must(m.SaveFlow(t.Context(), job, "taught", 0))

	makeRoom := fillDisk(t, must(os.Stat(s.Path()+"-wal")).Size())
	_, flowErr := m.SaveFlow(t.Context(), job, "healed", 0)
	id, runErr := m.SaveRun(t.Context(), flow.Run{Flow: "job", Version: 1, Status: flow.Done})
	saved, readErr := m.Flow(t.Context(), "job", 0)
	makeRoom()

	if flowErr == nil || !strings.Contains(flowErr.Error(), s.Path()) || runErr == nil || id != 0 {
		t.Errorf("the flow gave %v, and the run %d, %v", flowErr, id, runErr)
	}
	if readErr != nil || saved.Version.Number != 1 || saved.Tally.Done != 0 {
		t.Errorf("read %+v, %v", saved, readErr)
	}
	if version := must(m.SaveFlow(t.Context(), job, "healed", 0)); version != 2 {
		t.Errorf("the next version is %d", version)
	}
}
