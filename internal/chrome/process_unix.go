//go:build unix

package chrome

import (
	"os"
	"os/exec"
	"syscall"
)

// inherit hands the pipe over as descriptors 3 and 4. A process group of its own keeps Ctrl-C from the browser,
// and lets killAll reach its helpers.
func inherit(cmd *exec.Cmd, commands, answers *os.File) {
	cmd.ExtraFiles = []*os.File{commands, answers}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
}

func killAll(cmd *exec.Cmd) {
	_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // It fails when all have exited already.
}
