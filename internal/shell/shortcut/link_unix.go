//go:build unix

package shortcut

import (
	"errors"
	"os"
	"path"
	"strconv"
	"syscall"
)

// folder holds a link from each ticket to its socket.
func folder() string { return "/tmp/pilothouse-tickets-" + strconv.Itoa(os.Getuid()) }

// CheckPrivate refuses a folder in which someone else could listen, or connect.
func CheckPrivate(dir string) error {
	info, err := os.Lstat(dir)
	if err != nil {
		return err
	}
	if !info.IsDir() || info.Mode().Perm()&0o077 != 0 || int(info.Sys().(*syscall.Stat_t).Uid) != os.Getuid() {
		return errors.New(dir + " must be a folder that you own and that only you can open (mode 700)")
	}
	return nil
}

// Link leads a ticket to a socket, until unlink is called.
func Link(ticket, socket string) (unlink func(), err error) {
	if err := errors.Join(os.MkdirAll(folder(), 0o700), CheckPrivate(folder())); err != nil {
		return nil, err
	}
	link := path.Join(folder(), path.Base(ticket))
	_ = os.Remove(link) // A killed process leaves its links.
	return func() { _, _ = os.Remove(link), os.Remove(folder()) }, os.Symlink(socket, link)
}

func dial(ticket string) (*os.File, error) {
	if err := CheckPrivate(folder()); err != nil {
		return nil, err
	}
	socket, err := syscall.Socket(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err != nil {
		return nil, err
	}
	// During a blocking read the runtime's monitor wakes every 20 µs, which slows the browser on a small machine.
	if err := errors.Join(syscall.Connect(socket, &syscall.SockaddrUnix{Name: path.Join(folder(), ticket)}), syscall.SetNonblock(socket, true)); err != nil {
		return nil, errors.Join(err, syscall.Close(socket))
	}
	return os.NewFile(uintptr(socket), ticket), nil
}
