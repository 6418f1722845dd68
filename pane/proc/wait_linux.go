package proc

import (
	"context"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// awaitExit parks on a pidfd in Go's poller and reports whether it saw the exit.
func awaitExit(ctx context.Context, id ID) bool {
	fd, err := unix.PidfdOpen(id.PID, 0)
	if err != nil {
		return false
	}
	_ = unix.SetNonblock(fd, true) // if not, the read below fails and the caller polls
	pidfd := os.NewFile(uintptr(fd), "pidfd")
	defer pidfd.Close()
	raw, err := pidfd.SyscallConn()
	if err != nil {
		return false
	}
	defer context.AfterFunc(ctx, func() { _ = pidfd.SetReadDeadline(time.Unix(1, 0)) })()
	return raw.Read(func(uintptr) bool { return !Alive(id) }) == nil
}
