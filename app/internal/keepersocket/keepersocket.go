// Package keepersocket joins a new keeper to its first server, which then need not wait for the keeper to listen.
package keepersocket

import (
	"fmt"
	"os"
	"syscall"
)

// StartedVar tells a server that its launcher has started a keeper too, and has left it the socket as serverFD.
const StartedVar = "PANEWARD_KEEPER_STARTED"

const serverFD = 5 // after the lock and the pipe that every launched server gets

// Pair makes the two ends.
func Pair() (forServer, forKeeper *os.File, err error) {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	fds, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err != nil {
		return nil, nil, fmt.Errorf("make the keeper's socket: %w", err)
	}
	syscall.CloseOnExec(fds[0])
	syscall.CloseOnExec(fds[1])
	return open(fds[0]), open(fds[1]), nil
}

// FromLauncher returns the end that this server was launched with. It is nil if there is none, and after the first call.
func FromLauncher() *os.File {
	if os.Getenv(StartedVar) == "" {
		return nil
	}
	_ = os.Unsetenv(StartedVar) // never fails
	return open(serverFD)
}

func open(fd int) *os.File { return os.NewFile(uintptr(fd), "keeper socket") }
