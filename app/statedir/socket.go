package statedir

import (
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"syscall"
)

// Socket is the file name of a unix socket in the state folder.
type Socket string

// The sockets of a state folder.
const (
	ServerSocket Socket = "server.sock"
	KeeperSocket Socket = "keeper.sock"
)

// maxAddress is the longest socket path that both Linux and macOS accept.
const maxAddress = 103

// ErrNotRunning means that nobody listens on the socket.
var ErrNotRunning = errors.New("paneward is not running")

// ErrNoSocket means that the process runs, but its socket has been removed. It
// has been asked to listen again, so try again in a moment.
var ErrNoSocket = errors.New("paneward runs, but its socket is missing")

// Dial connects to a socket, or returns ErrNotRunning or ErrNoSocket. It creates and starts nothing.
func (d Dir) Dial(name Socket) (*net.UnixConn, error) {
	conn, err := d.dial(name)
	if !errors.Is(err, ErrNotRunning) {
		return conn, err
	}
	pid := d.Owner(name)
	if pid == 0 || syscall.Kill(pid, MendSignal) != nil {
		return nil, err
	}
	return nil, fmt.Errorf("%w, and pid %d has not made a new one; see %s", ErrNoSocket, pid, d.LogPath())
}

func (d Dir) dial(name Socket) (*net.UnixConn, error) {
	conn, err := d.dialIn(d.Path, name)
	if err == nil {
		return conn, nil
	}
	if spare, spareErr := d.existingSpare(); spareErr == nil {
		conn, err = d.dialIn(spare, name)
	}
	for _, absent := range []error{syscall.ENOENT, syscall.ECONNREFUSED, syscall.ENOTSOCK} {
		if errors.Is(err, absent) {
			return nil, ErrNotRunning
		}
	}
	return conn, err
}

func (d Dir) dialIn(folder string, name Socket) (*net.UnixConn, error) {
	addr, done, err := d.address(folder, name)
	if err != nil {
		return nil, err
	}
	defer done()
	conn, err := net.DialUnix("unix", nil, addr)
	if err != nil {
		return nil, err
	}
	if !sameUser(conn) {
		_ = conn.Close()
		return nil, fmt.Errorf("another user's paneward runs in %s; set %s to a folder of your own", folder, EnvVar)
	}
	return conn, nil
}

// address names a socket in few enough bytes. The name holds until done is called.
func (d Dir) address(folder string, name Socket) (addr *net.UnixAddr, done func(), err error) {
	done = func() {}
	if len(folder)+1+len(name) > maxAddress {
		folder, done, err = d.shortcut()
		if err != nil {
			return nil, nil, err
		}
	}
	return &net.UnixAddr{Net: "unix", Name: filepath.Join(folder, string(name))}, done, nil
}

func sameUser(conn *net.UnixConn) bool {
	raw, err := conn.SyscallConn()
	if err != nil {
		return false
	}
	same := false
	err = raw.Control(func(fd uintptr) {
		uid, err := peerUser(int(fd))
		same = err == nil && uid == os.Geteuid()
	})
	return err == nil && same
}
