package shell

import (
	"os"
	"syscall"

	"golang.org/x/sys/windows"
)

func shortTempDir() string { return os.TempDir() }

// checkPrivate has no mode to check. A folder in the user's profile inherits access for that user alone.
func checkPrivate(string) error { return nil }

func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP | windows.DETACHED_PROCESS}
}
