package client

import "golang.org/x/sys/unix"

// stdinPath returns the terminal's device, or nothing if it cannot be told.
func stdinPath() string { return devicePath(stdinDevice()) }

func discard(queue int) { _ = unix.IoctlSetPointerInt(unix.Stdin, unix.TIOCFLUSH, queue) }
