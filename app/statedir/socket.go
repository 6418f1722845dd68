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

// Listener admits only processes of the same user.
type Listener struct {
	listener *net.UnixListener
	path     string
	file     os.FileInfo
}

// Listen replaces whatever has the socket's name. The caller must hold the
// server's claim, or have been started by its holder.
func (d Dir) Listen(name Socket) (*Listener, error) {
	l, err := inEither(d, func(folder string) (*Listener, error) { return d.listenIn(folder, name) })
	if err != nil {
		return nil, fmt.Errorf("listen in %s: %w; set %s to a writable folder", d.Path, err, EnvVar)
	}
	return l, nil
}

func (d Dir) listenIn(folder string, name Socket) (*Listener, error) {
	addr, done, err := d.address(folder, name)
	if err != nil {
		return nil, err
	}
	defer done()
	l := &Listener{path: filepath.Join(folder, string(name))}
	_ = os.Remove(l.path) // if it stays, listening fails
	l.listener, err = net.ListenUnix("unix", addr)
	if err != nil {
		return nil, err
	}
	l.listener.SetUnlinkOnClose(false)
	_ = os.Chmod(l.path, 0o600) // Accept checks the user in any case
	l.file, _ = os.Lstat(l.path)
	return l, nil
}

// Accept waits for a connection. After Close it returns net.ErrClosed.
func (l *Listener) Accept() (*net.UnixConn, error) {
	for {
		conn, err := l.listener.AcceptUnix()
		if err != nil || sameUser(conn) {
			return conn, err
		}
		_ = conn.Close()
	}
}

// Close stops listening and removes the socket, unless a successor has replaced it.
func (l *Listener) Close() error {
	if now, err := os.Lstat(l.path); err == nil && os.SameFile(now, l.file) {
		_ = os.Remove(l.path) // a stale socket is harmless
	}
	return l.listener.Close()
}

// Dial connects to a socket, or returns ErrNotRunning. It creates and starts nothing.
func (d Dir) Dial(name Socket) (*net.UnixConn, error) {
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
