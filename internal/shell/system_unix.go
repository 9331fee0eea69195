//go:build unix

package shell

import "syscall"

func shortTempDir() string { return "/tmp" }

// detached keeps the process from the Ctrl-C and hang-up of the terminal that started it.
func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }
