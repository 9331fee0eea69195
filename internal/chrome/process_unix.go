//go:build unix

package chrome

import (
	"os"
	"os/exec"
	"syscall"
)

// inherit hands the pipe over as descriptors 3 and 4.
func inherit(cmd *exec.Cmd, commands, answers *os.File) {
	cmd.ExtraFiles = []*os.File{commands, answers}
	standApart(cmd)
}

// standApart gives the browser a process group, which keeps Ctrl-C from it and lets killAll reach its helpers.
func standApart(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }

// askToExit uses the signal on which Chromium shuts down in order; on SIGTERM it leaves its newest cookies unsaved.
func askToExit(cmd *exec.Cmd) error { return cmd.Process.Signal(os.Interrupt) }

func killAll(cmd *exec.Cmd) {
	_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // It fails when all have exited already.
}
