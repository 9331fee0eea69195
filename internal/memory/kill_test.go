package memory_test

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"os/exec"
	"sync"
	"testing"
	"time"

	"github.com/pilothouse-dev/pilothouse/internal/flow"
	"github.com/pilothouse-dev/pilothouse/internal/memory"
	"github.com/pilothouse-dev/pilothouse/internal/store"
)

const writerHome = "TEST_WRITER_HOME"

// TestMain makes the test program a writer when asked: it saves flows for ever, and prints the name of each.
func TestMain(m *testing.M) {
	home := os.Getenv(writerHome)
	if home == "" {
		os.Exit(m.Run())
	}
	shared := memory.NewSQLite(store.New(home))
	fmt.Println()
	for i := 0; ; i++ {
		name := fmt.Sprint(os.Getpid(), "-", i)
		must(shared.SaveFlow(context.Background(), sample(name, "https://a.test", "Greet ${who}"), "taught", 0))
		fmt.Println(name)
		must(shared.SaveRun(context.Background(), flow.Run{Flow: name, Version: 1, Status: flow.Done}))
	}
}

// killWriter starts a writer, kills it after it has saved some flows and a moment more, and returns their names.
func killWriter(t *testing.T, home string, saves int, moment time.Duration) (names []string) {
	writer := exec.Command(os.Args[0])
	writer.Env, writer.Stderr = append(os.Environ(), writerHome+"="+home), os.Stderr
	lines := bufio.NewScanner(must(writer.StdoutPipe()))
	if err := writer.Start(); err != nil {
		t.Error(err)
		return nil
	}
	for lines.Scan() {
		if lines.Text() != "" {
			names = append(names, lines.Text())
		}
		if len(names) == saves {
			time.AfterFunc(moment, func() { _ = writer.Process.Kill() })
		}
	}
	if _ = writer.Wait(); writer.ProcessState.ExitCode() == 2 {
		t.Error("the writer failed by itself")
	}
	return names
}

func TestKilledProcessesLoseNoSavedFlow(t *testing.T) {
	home := t.TempDir()
	var writers sync.WaitGroup
	saved := make([][]string, 3)
	for i := range saved {
		writers.Go(func() {
			// The first rounds die while the file is being created and migrated.
			for round := range 8 {
				saved[i] = append(saved[i], killWriter(t, home, round/2, time.Duration(round*3+i)*700*time.Microsecond)...)
			}
		})
	}
	writers.Wait()
	m := inSQLite(t, home)
	for _, names := range saved {
		for _, name := range names {
			if _, err := m.Flow(t.Context(), name, 0); err != nil {
				t.Error(err)
			}
		}
		equal(t, len(names) >= 12, true)
	}
}
