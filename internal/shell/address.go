package shell

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/pilothouse-dev/pilothouse/internal/shell/shortcut"
)

// maxSocketPath is the shortest limit among the systems: that of macOS.
const maxSocketPath = 103

// Address is the path of a background process's socket.
type Address string

// AddressOf returns the address that belongs to a list of names, in a folder that only the user can enter.
func AddressOf(home string, names ...string) (Address, error) {
	sum := sha256.Sum256([]byte(home + "\x00" + strings.Join(names, "\x00")))
	name := fmt.Sprintf("%x.sock", sum[:8])
	dir := filepath.Join(home, "run")
	if len(dir)+1+len(name) > maxSocketPath {
		dir = filepath.Join(shortTempDir(), fmt.Sprintf("pilothouse-run-%d", os.Getuid()))
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	return Address(filepath.Join(dir, name)), shortcut.CheckPrivate(dir)
}

func (a Address) lockFile() string { return string(a) + ".lock" }
func (a Address) logFile() string  { return string(a) + ".log" }
