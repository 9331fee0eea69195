package install

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pilothouse-dev/pilothouse/internal/atomicfile"
)

// Launch is how a client starts Pilothouse.
type Launch struct {
	// Command is the program, with any arguments that come before "serve".
	Command []string
	// Flags follow "serve", each as --name=value.
	Flags []string
	// Shell is the program as an agent would type it.
	Shell string

	// copyOf is the running program, when Command names a copy of it that is yet to be made.
	copyOf string
}

// Ways lists the ways in which an entry can name the program.
func Ways() []string { return []string{"path", "name", "npx"} }

// Launch returns the way to start the running program: by its absolute path, by its bare name or through npx.
func (m Machine) Launch(way string) (Launch, error) {
	switch way {
	case "name":
		return Launch{Command: []string{Name}, Shell: Name}, nil
	case "npx":
		launch := Launch{Command: []string{"npx", "-y", Name}, Shell: "npx -y " + Name}
		if m.OS == "windows" { // npx is a batch file there, which clients cannot start by themselves.
			launch.Command = append([]string{"cmd", "/c"}, launch.Command...)
		}
		return launch, nil
	case "path":
		program, err := os.Executable()
		return m.launchByPath(program), err
	}
	return Launch{}, fmt.Errorf("%q is not one of %s", way, strings.Join(Ways(), ", "))
}

func (m Machine) launchByPath(program string) Launch {
	if isInCache(program) {
		lasting := m.lastingCopy(program)
		return Launch{Command: []string{lasting}, Shell: ShellWords(lasting), copyOf: program}
	}
	// A link on the PATH outlives an upgrade, where the file behind it often does not.
	if link, err := exec.LookPath(Name); err == nil && filepath.IsAbs(link) && sameFile(link, program) {
		return Launch{Command: []string{link}, Shell: Name}
	}
	return Launch{Command: []string{program}, Shell: ShellWords(program)}
}

func (m Machine) lastingCopy(program string) string {
	return filepath.Join(m.Data, "bin", Name+filepath.Ext(program))
}

// isInCache reports whether a program was started by npx, pnpm dlx, bunx or go run, which delete it in time.
func isInCache(program string) bool {
	return slices.ContainsFunc(strings.Split(filepath.ToSlash(program), "/"), func(folder string) bool {
		return folder == "_npx" || folder == "dlx" || strings.HasPrefix(folder, "bunx-") || strings.HasPrefix(folder, "go-build")
	})
}

func sameFile(a, b string) bool {
	first, errFirst := os.Stat(a)
	second, errSecond := os.Stat(b)
	return errFirst == nil && errSecond == nil && os.SameFile(first, second)
}

// makeCopy puts the program where Command says that it is.
func (l Launch) makeCopy() error {
	if l.copyOf == "" {
		return nil
	}
	content, err := os.ReadFile(l.copyOf)
	if err != nil {
		return err
	}
	// Windows cannot replace a program that a client is running.
	if old, _ := os.ReadFile(l.Command[0]); bytes.Equal(old, content) {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(l.Command[0]), 0o700); err != nil {
		return err
	}
	return atomicfile.Write(l.Command[0], content, 0o755)
}

// ShellWords writes a command as it would be typed in a POSIX shell.
func ShellWords(words ...string) string {
	quoted := slices.Clone(words)
	for i, word := range words {
		if word == "" || strings.ContainsAny(word, " \t\n\"'`$&|;<>()[]{}*?!#~\\") {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}
