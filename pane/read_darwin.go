package pane

import "syscall"

// readQuietly is a plain read, since macOS takes system calls only through its C library.
func readQuietly(fd int, buf []byte) (int, error) { return syscall.Read(fd, buf) }
