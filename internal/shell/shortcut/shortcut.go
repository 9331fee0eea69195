// Package shortcut makes a plain `pilothouse browse` call before the rest of the program has been initialised,
// which is a quarter of a click's time. It decides nothing: the background process parses the words, and takes them
// only with a ticket that an ordinary call from the same place, on the same terms, has earned.
//
// Go initialises a package as soon as its imports are ready, so this one must import little: not even net or filepath.
package shortcut

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"
)

func init() {
	if len(os.Args) < 3 || os.Args[1] != "browse" || !isPlain(os.Stdout) || !isPlain(os.Stderr) {
		return
	}
	ticket := Ticket()
	if conn, err := dial(ticket); err == nil {
		if status, taken := call(conn, Request{Ticket: ticket, Words: os.Args[2:]}); taken {
			os.Exit(status)
		}
		conn.Close()
	}
}

// isPlain reports a pipe or a file. At a terminal there may be questions to ask and progress to show.
func isPlain(file *os.File) bool {
	info, err := file.Stat()
	return err == nil && info.Mode()&os.ModeCharDevice == 0
}

// Ticket is a digest of all that picks a session and its settings, flags aside.
func Ticket() string {
	digest := sha256.New()
	dir, _ := os.Getwd()
	program, _ := os.Executable()
	if info, err := os.Stat(program); err == nil {
		fmt.Fprintf(digest, "%q %d %d", program, info.Size(), info.ModTime().UnixNano())
	}
	for _, entry := range slices.Sorted(slices.Values(os.Environ())) {
		if strings.HasPrefix(entry, "PILOTHOUSE_") || strings.HasPrefix(entry, "XDG_") || strings.HasPrefix(entry, "HOME=") {
			fmt.Fprintf(digest, "%q", entry)
		}
	}
	for ; dir != path.Dir(dir); dir = path.Dir(dir) {
		project, noProject := os.ReadFile(path.Join(dir, ".pilothouse", "config.json"))
		_, noRepository := os.Stat(path.Join(dir, ".git"))
		fmt.Fprintf(digest, "%q %q %v %v", dir, project, noProject, noRepository)
	}
	return fmt.Sprintf("%x", digest.Sum(nil)[:16])
}

// Request is a shortcut's call. An ordinary call that sends a ticket, and no words, earns it.
type Request struct {
	Ticket string   `json:",omitempty"`
	Words  []string `json:",omitempty"`
}

// Answer is the one line that a shortcut gets back.
type Answer struct {
	// Taken is false when nothing was done, and the call must go the ordinary way.
	Taken  bool
	Text   string
	Failed bool
}

func call(conn *os.File, request Request) (status int, taken bool) {
	if json.NewEncoder(conn).Encode(request) != nil {
		return 0, false
	}
	var answer Answer
	if err := json.NewDecoder(conn).Decode(&answer); err != nil {
		fmt.Fprintln(os.Stderr, "pilothouse: the background process went away during the call, which may or may not have acted:", err)
		return 1, true
	}
	if !answer.Taken {
		return 0, false
	}
	if _, err := fmt.Fprintln(os.Stdout, answer.Text); err != nil || answer.Failed {
		return 1, true
	}
	return 0, true
}
