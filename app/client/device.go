package client

import (
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"

	"github.com/paneward/paneward/pane/proc"
)

// devicePath finds a terminal by its number. It is empty if there is none.
func devicePath(device uint64) string {
	for _, pattern := range []string{"/dev/pts/*", "/dev/tty?*"} {
		paths, _ := filepath.Glob(pattern)
		for _, path := range paths {
			if found, err := proc.Device(path); err == nil && found == device {
				return path
			}
		}
	}
	return ""
}

func stdinDevice() uint64 {
	var stdin unix.Stat_t
	_ = unix.Fstat(unix.Stdin, &stdin) // it is a terminal
	return uint64(stdin.Rdev)          //nolint:unconvert // narrower on macOS
}

// unaliasStdin puts the terminal itself in place of /dev/tty, as in `paneward </dev/tty`. That
// name means nothing to the server, which is in another session, and macOS cannot poll it.
func unaliasStdin() {
	if alias, err := proc.Device("/dev/tty"); err != nil || alias != stdinDevice() {
		return
	}
	self, _ := proc.Lookup(os.Getpid()) // with no device, opening fails
	fd, err := unix.Open(devicePath(self.TTY), unix.O_RDWR|unix.O_NOCTTY|unix.O_CLOEXEC, 0)
	if err != nil {
		return // after su it is not ours to open, and /dev/tty has to do
	}
	defer unix.Close(fd)
	// Only the controlling terminal tells its foreground group, while a container's may have the same number.
	if _, err := unix.IoctlGetInt(fd, unix.TIOCGPGRP); err == nil {
		_ = unix.Dup2(fd, unix.Stdin) // both are open
	}
}
