// Package shortcut makes a plain `pilothouse browse` call before the rest of the program has been initialised,
// which is a quarter of a click's time. It decides nothing: the background process parses the words, and takes them
// only with a ticket that an ordinary call from the same place, on the same terms, has earned.
//
// Go initialises packages in the order of their paths, each once its imports are ready. Most libraries wait for
// unicode, so this one must import nothing that does: no strings, no fmt and no JSON.
package shortcut

import (
	"io"
	"os"
	"strconv"
)

// A call is one line, and so is its answer. Each is a quoted Go string, so that one that was cut off shows.
const (
	// Separator stands between a call's ticket and its words, none of which can hold it.
	Separator = "\x00"
	// Done or Failed starts an answer, and the reply follows.
	Done   = "0"
	Failed = "1"
	// NotTaken says that nothing was done, and that the call must go the ordinary way.
	NotTaken = "-"
)

func init() {
	if len(os.Args) < 3 || os.Args[1] != "browse" || !isPlain(os.Stdout) || !isPlain(os.Stderr) {
		return
	}
	ticket := Ticket()
	if conn, err := dial(ticket); err == nil {
		if status, taken := call(conn, ticket, os.Args[2:]); taken {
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

func call(conn *os.File, line string, words []string) (status int, taken bool) {
	for _, word := range words {
		line += Separator + word
	}
	if _, err := conn.WriteString(strconv.Quote(line) + "\n"); err != nil {
		return 0, false
	}
	quoted, _ := io.ReadAll(conn)
	answer, _ := strconv.Unquote(string(quoted))
	switch answer {
	case "":
		_, _ = os.Stderr.WriteString("pilothouse: the background process went away during the call, which may or may not have acted\n")
		return 1, true
	case NotTaken:
		return 0, false
	}
	if _, err := os.Stdout.WriteString(answer[1:] + "\n"); err != nil || answer[:1] != Done {
		return 1, true
	}
	return 0, true
}
