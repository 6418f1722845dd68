package pane

import (
	"syscall"
	"unsafe"
)

// readQuietly reads a descriptor that never blocks, without telling Go's scheduler. Told, that
// wakes its monitor thread, which costs an idle server more than an agent's spinner does.
func readQuietly(fd int, buf []byte) (int, error) {
	n, _, errno := syscall.RawSyscall(syscall.SYS_READ, uintptr(fd), uintptr(unsafe.Pointer(&buf[0])), uintptr(len(buf)))
	if errno != 0 {
		return 0, errno
	}
	return int(n), nil
}
