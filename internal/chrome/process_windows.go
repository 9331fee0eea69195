package chrome

import (
	"fmt"
	"os"
	"os/exec"
	"syscall"
)

// inherit hands the pipe over by handle, since Windows has no descriptors 3 and 4.
func inherit(cmd *exec.Cmd, commands, answers *os.File) {
	standApart(cmd)
	cmd.SysProcAttr.AdditionalInheritedHandles = []syscall.Handle{syscall.Handle(commands.Fd()), syscall.Handle(answers.Fd())}
	cmd.Args = append(cmd.Args, fmt.Sprintf("--remote-debugging-io-pipes=%d,%d", commands.Fd(), answers.Fd()))
}

// standApart keeps Ctrl-C from the browser.
func standApart(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

// askToExit closes the browser's windows.
func askToExit(cmd *exec.Cmd) error {
	return exec.Command("taskkill", "/pid", fmt.Sprint(cmd.Process.Pid)).Run()
}

// killAll ends the browser, whose helpers are in a job that ends with it.
func killAll(cmd *exec.Cmd) {
	_ = cmd.Process.Kill() // It fails when the browser has exited already.
}
