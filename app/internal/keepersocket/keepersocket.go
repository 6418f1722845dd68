// Package keepersocket joins a new keeper to its first server, which then need not wait for the keeper to listen.
package keepersocket

import (
	"fmt"
	"os"
	"sync/atomic"
	"syscall"
)

// inherited is the end that this server was launched with, until it is taken.
var inherited atomic.Pointer[os.File]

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

// Inherit is for a server whose launcher has started a keeper too, and has left it the socket as fd.
func Inherit(fd int) {
	syscall.CloseOnExec(fd)
	inherited.Store(open(fd))
}

// TakeInherited returns that socket once, and otherwise nil.
func TakeInherited() *os.File { return inherited.Swap(nil) }

func open(fd int) *os.File { return os.NewFile(uintptr(fd), "keeper socket") }
