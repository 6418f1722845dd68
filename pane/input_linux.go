package pane

import "golang.org/x/sys/unix"

// DiscardInput drops what was typed at a terminal and not yet read. On anything else it does nothing.
func DiscardInput(fd int) { _ = unix.IoctlSetInt(fd, unix.TCFLSH, unix.TCIFLUSH) }
