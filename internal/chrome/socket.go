package chrome

import (
	"net"
	"os"
	"path/filepath"
)

// longestTempDir leaves room in a socket's address for the names that Chromium adds. It crashes on a longer one.
const longestTempDir = 55

// removeSocket removes the temporary folder in which a killed browser has left its profile's socket.
func removeSocket(profile string) {
	const name = "SingletonSocket"
	socket, err := os.Readlink(filepath.Join(profile, name))
	if err != nil || filepath.Base(socket) != name {
		return
	}
	if live, err := net.Dial("unix", socket); err == nil {
		live.Close()
		return
	}
	folder := filepath.Dir(socket)
	for _, path := range []string{socket, filepath.Join(folder, "SingletonCookie"), folder} {
		_ = os.Remove(path) // A folder that holds anything else stays.
	}
}
