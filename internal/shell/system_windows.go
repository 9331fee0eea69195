package shell

import (
	"os"
	"syscall"

	"golang.org/x/sys/windows"
)

func shortTempDir() string { return os.TempDir() }

func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP | windows.DETACHED_PROCESS}
}
