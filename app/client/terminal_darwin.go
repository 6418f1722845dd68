package client

import "golang.org/x/sys/unix"

// stdinPath returns the terminal's device, or nothing if it cannot be told.
func stdinPath() string { return devicePath(stdinDevice()) }

func discardOutput() { _ = unix.IoctlSetPointerInt(unix.Stdin, unix.TIOCFLUSH, unix.TCOFLUSH) }
