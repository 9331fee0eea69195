//go:build unix

package shell

import (
	"fmt"
	"os"
	"syscall"
)

func shortTempDir() string { return "/tmp" }

// checkPrivate refuses a folder in which someone else could listen, or connect.
func checkPrivate(dir string) error {
	info, err := os.Lstat(dir)
	if err != nil {
		return err
	}
	if !info.IsDir() || info.Mode().Perm()&0o077 != 0 || int(info.Sys().(*syscall.Stat_t).Uid) != os.Getuid() {
		return fmt.Errorf("%s must be a folder that you own and that only you can open (mode 700)", dir)
	}
	return nil
}

// detached keeps the process from the Ctrl-C and hang-up of the terminal that started it.
func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }
