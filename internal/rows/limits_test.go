package rows

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func TestAFileWithoutEndInEitherDirectionIsRefused(t *testing.T) {
	for want, file := range map[string]string{
		"more than 5000000 lines":               "a\n1" + strings.Repeat("\n", maxLines),
		"line 2: a row has more than 16384":     "a\n1" + strings.Repeat(",", maxColumns),
		"line 1: a row has more than 16384 col": `{"a":1` + strings.Repeat(`,"b":1`, maxColumns) + "}",
	} {
		if _, err := Read(strings.NewReader(file), []string{"a"}, Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// readFile reads a file of that size, which is padded with zeros, and counts the bytes that this allocates.
func readFile(t *testing.T, text string, size int) (table Table, allocated int, err error) {
	path := filepath.Join(t.TempDir(), "rows.csv")
	if err := errors.Join(os.WriteFile(path, []byte(text), 0o600), os.Truncate(path, int64(size))); err != nil {
		t.Fatal(err)
	}
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	table, err = Read(file, []string{"a"}, Options{})
	runtime.ReadMemStats(&after)
	return table, int(after.TotalAlloc - before.TotalAlloc), err
}

func TestAFileThatIsTooLargeIsRefusedUnread(t *testing.T) {
	if _, allocated, err := readFile(t, "a\n1", MaxFileBytes+1); err == nil || !strings.Contains(err.Error(), "256 MB") || allocated > 1<<20 {
		t.Errorf("got %v after allocating %d bytes", err, allocated)
	}
}

func TestAFileIsHeldOnce(t *testing.T) {
	text := "\ufeffa,b\n" + strings.Repeat("1,"+strings.Repeat("x", 100_000)+"\n", 100)
	if table, allocated, err := readFile(t, text, len(text)); err != nil || len(table.Rows) != 100 || allocated > 2*len(text) {
		t.Errorf("got %d rows and %v after allocating %d bytes for %d", len(table.Rows), err, allocated, len(text))
	}
}
