package proc

import (
	"errors"
	"fmt"
	"net"
	"os"
)

// Peer describes the process at the other end of a socket, which must be this user's.
func Peer(conn *net.UnixConn) (Info, error) {
	raw, err := conn.SyscallConn()
	if err != nil {
		return Info{}, err
	}
	var pid, uid int
	var askErr error
	err = raw.Control(func(fd uintptr) { pid, uid, askErr = peerOf(int(fd)) })
	err = errors.Join(err, askErr)
	if err != nil {
		return Info{}, fmt.Errorf("ask who is at the other end of a socket: %w", err)
	}
	if uid != os.Geteuid() {
		return Info{}, fmt.Errorf("process %d is another user's", pid)
	}
	return Lookup(pid)
}
