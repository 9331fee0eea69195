package shortcut

import (
	"hash/fnv"
	"io"
	"os"
	"path"
	"slices"
	"strconv"
)

// Ticket is a digest of all that picks a session and its settings, flags aside. It is no secret: the folder of
// tickets keeps others out.
func Ticket() string {
	digest := fnv.New64a()
	add := func(fact string) { _, _ = io.WriteString(digest, strconv.Itoa(len(fact))+":"+fact) }
	program, _ := os.Executable()
	if info, err := os.Stat(program); err == nil {
		add(program + " " + strconv.FormatInt(info.Size(), 10) + " " + strconv.FormatInt(info.ModTime().UnixNano(), 10))
	}
	for _, entry := range slices.Sorted(slices.Values(os.Environ())) {
		if slices.ContainsFunc([]string{"PILOTHOUSE_", "XDG_", "HOME="}, func(start string) bool { return entry[:min(len(start), len(entry))] == start }) {
			add(entry)
		}
	}
	for dir, _ := os.Getwd(); ; dir = path.Dir(dir) {
		project, noProject := os.ReadFile(path.Join(dir, ".pilothouse", "config.json"))
		_, noRepository := os.Stat(path.Join(dir, ".git"))
		add(dir + " " + strconv.FormatBool(noProject == nil) + " " + strconv.FormatBool(noRepository == nil))
		add(string(project))
		if dir == path.Dir(dir) {
			return strconv.FormatUint(digest.Sum64(), 16)
		}
	}
}
