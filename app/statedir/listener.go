package statedir

import (
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"sync"
)

// Listener admits only processes of the same user.
type Listener struct {
	dir  Dir
	name Socket

	mu     sync.Mutex
	bound  binding
	closed bool
}

// binding is a listening socket and its file.
type binding struct {
	*net.UnixListener
	path string
	file os.FileInfo
}

func (b binding) inPlace() bool {
	now, err := os.Lstat(b.path)
	return err == nil && os.SameFile(now, b.file)
}

// Listen replaces whatever has the socket's name. The caller must hold the
// server's claim, or have been started by its holder. On MendSignal it should call Renew.
func (d Dir) Listen(name Socket) (*Listener, error) {
	bound, err := d.bind(name)
	if err != nil {
		return nil, err
	}
	d.enrol(name)
	return &Listener{dir: d, name: name, bound: bound}, nil
}

func (d Dir) bind(name Socket) (binding, error) {
	bound, err := inEither(d, func(folder string) (binding, error) { return d.bindIn(folder, name) })
	if err != nil {
		return binding{}, fmt.Errorf("listen in %s: %w; set %s to a writable folder", d.Path, err, EnvVar)
	}
	return bound, nil
}

func (d Dir) bindIn(folder string, name Socket) (b binding, err error) {
	addr, done, err := d.address(folder, name)
	if err != nil {
		return b, err
	}
	defer done()
	b.path = filepath.Join(folder, string(name))
	_ = os.Remove(b.path) // if it stays, listening fails
	b.UnixListener, err = net.ListenUnix("unix", addr)
	if err != nil {
		return b, err
	}
	b.SetUnlinkOnClose(false)
	_ = os.Chmod(b.path, 0o600) // Accept checks the user in any case
	b.file, _ = os.Lstat(b.path)
	return b, nil
}

// Renew listens again if the socket has been removed or replaced, and reports
// whether it had. It returns ErrLocked if another process answers there now.
func (l *Listener) Renew() (renewed bool, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.closed {
		return false, nil
	}
	l.dir.enrol(l.name)
	if l.bound.inPlace() {
		return false, nil
	}
	if other, err := l.dir.dial(l.name); err == nil {
		return false, errors.Join(ErrLocked, other.Close())
	}
	if err := l.dir.Create(); err != nil {
		return false, err
	}
	bound, err := l.dir.bind(l.name)
	if err != nil {
		return false, err
	}
	old := l.bound
	l.bound = bound
	return true, old.Close()
}

func (l *Listener) current() *net.UnixListener {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.bound.UnixListener
}

// Accept waits for a connection. After Close it returns net.ErrClosed.
func (l *Listener) Accept() (*net.UnixConn, error) {
	for {
		socket := l.current()
		switch conn, err := socket.AcceptUnix(); {
		case err != nil && socket != l.current(): // renewed
		case err != nil || sameUser(conn):
			return conn, err
		default:
			_ = conn.Close()
		}
	}
}

// Close stops listening and removes the socket, unless a successor has replaced it.
func (l *Listener) Close() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.closed {
		l.dir.withdraw(l.name)
	}
	l.closed = true
	if l.bound.inPlace() {
		_ = os.Remove(l.bound.path) // a stale socket is harmless
	}
	return l.bound.Close()
}
