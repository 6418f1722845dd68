package client

import (
	"os"

	"golang.org/x/sys/unix"
)

// stdinPath returns the terminal's device, or nothing if it cannot be told.
func stdinPath() string {
	path, _ := os.Readlink("/proc/self/fd/0")
	return path
}

func discard(queue int) { _ = unix.IoctlSetInt(unix.Stdin, unix.TCFLSH, queue) }
