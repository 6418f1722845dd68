package task

import "syscall"

// syncDisk writes out every file system, as macOS has no call for one.
func syncDisk(string) error { return syscall.Sync() }
