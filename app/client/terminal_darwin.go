package client

import (
	"path/filepath"

	"golang.org/x/sys/unix"
)

// stdinPath returns the terminal's device, or nothing if it cannot be told.
// It is never /dev/tty, which macOS cannot poll.
func stdinPath() string {
	var stdin, device unix.Stat_t
	if unix.Fstat(unix.Stdin, &stdin) != nil {
		return ""
	}
	paths, _ := filepath.Glob("/dev/tty?*")
	for _, path := range paths {
		if unix.Stat(path, &device) == nil && device.Rdev == stdin.Rdev {
			return path
		}
	}
	return ""
}

func discardOutput() { _ = unix.IoctlSetPointerInt(unix.Stdin, unix.TIOCFLUSH, unix.TCOFLUSH) }
