package proc

import (
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

// Device returns the device number of a terminal, to compare with Info.TTY.
func Device(path string) (uint64, error) {
	var st unix.Stat_t
	if err := unix.Stat(path, &st); err != nil {
		return 0, &os.PathError{Op: "stat", Path: path, Err: err}
	}
	if st.Mode&unix.S_IFMT != unix.S_IFCHR {
		return 0, fmt.Errorf("%s is not a terminal", path)
	}
	return uint64(st.Rdev), nil //nolint:unconvert // narrower on macOS
}

// Foreground returns the foreground process group of the PTY behind a master.
func Foreground(master *os.File) (int, error) {
	raw, err := master.SyscallConn()
	if err != nil {
		return 0, err
	}
	var pgid int
	var ioctlErr error
	if err := raw.Control(func(fd uintptr) { pgid, ioctlErr = unix.IoctlGetInt(int(fd), unix.TIOCGPGRP) }); err != nil {
		return 0, err
	}
	if ioctlErr != nil {
		return 0, fmt.Errorf("read the terminal's foreground group: %w", ioctlErr)
	}
	if pgid <= 0 {
		return 0, ErrGone
	}
	return pgid, nil
}

// ReadsLines reports whether a terminal holds back what is typed until Enter, as it does unless a program has taken over the keys.
func ReadsLines(path string) bool {
	fd, err := unix.Open(path, unix.O_RDONLY|unix.O_NOCTTY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		return false
	}
	defer unix.Close(fd)
	modes, err := unix.IoctlGetTermios(fd, getTermios)
	return err == nil && modes.Lflag&unix.ICANON != 0
}
