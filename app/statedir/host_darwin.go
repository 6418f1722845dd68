package statedir

import (
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

func isRemote(path string) (bool, error) {
	var disk unix.Statfs_t
	err := unix.Statfs(path, &disk)
	return err == nil && disk.Flags&unix.MNT_LOCAL == 0, err
}

// machineID is the hardware's UUID.
func machineID() string {
	var id [16]byte
	patience := unix.Timespec{Sec: 1}
	_, _, errno := syscall.Syscall(syscall.SYS_GETHOSTUUID, uintptr(unsafe.Pointer(&id)), uintptr(unsafe.Pointer(&patience)), 0)
	if errno != 0 {
		return ""
	}
	return string(id[:])
}
