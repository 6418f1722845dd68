package hooks

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// namesIn lists an open folder. On macOS unix.ReadDirent reads it anew at each call, and repeats or skips a name if it changes meanwhile.
func namesIn(folder int) ([]string, error) {
	fd, err := unix.FcntlInt(uintptr(folder), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	f := os.NewFile(uintptr(fd), "")
	defer f.Close()
	names, err := f.Readdirnames(0)
	if failed, ok := errors.AsType[*os.PathError](err); ok {
		err = failed.Err // the caller knows the path
	}
	return names, err
}
