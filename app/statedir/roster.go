package statedir

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"os"
	"sync"
	"syscall"
)

// The roster says which process means to listen on each socket. It lies outside
// the state folder, so it still knows after `rm -r` of that. It is one empty file
// for each user, in which a listener locks one byte; the kernel drops the lock with
// the process, and tells anyone who asks its pid.
//
// Closing any descriptor of a file drops all of a process's locks on it, so there is only this one.
var roster struct {
	sync.Mutex
	file *os.File
}

// MendSignal asks a listener to check its socket and what else it keeps in the state folder.
const MendSignal = syscall.SIGUSR1

// lockRoster is one fcntl on a socket's byte. Without a roster it does nothing, and the folder's own locks have to do.
func (d Dir) lockRoster(name Socket, command int, kind int16) (after syscall.Flock_t, ok bool) {
	roster.Lock()
	defer roster.Unlock()
	path := fmt.Sprintf("/tmp/paneward-%d.roster", os.Getuid())
	if roster.file == nil || !isAt(roster.file, path) { // old files in /tmp get swept
		_ = roster.file.Close()
		roster.file = openOwn(path, command == syscall.F_SETLK)
	}
	if roster.file == nil {
		return after, false
	}
	sum := sha256.Sum256([]byte(d.Path + "/" + string(name)))
	after = syscall.Flock_t{Type: kind, Start: int64(binary.BigEndian.Uint64(sum[:]) >> 2), Len: 1}
	return after, syscall.FcntlFlock(roster.file.Fd(), command, &after) == nil
}

// openOwn returns nil for a file that another user could have planted.
func openOwn(path string, create bool) *os.File {
	flags := os.O_RDWR | syscall.O_NOFOLLOW | syscall.O_NONBLOCK
	if create {
		flags |= os.O_CREATE
	}
	file, err := os.OpenFile(path, flags, 0o600)
	if err != nil {
		return nil
	}
	var st syscall.Stat_t
	if syscall.Fstat(int(file.Fd()), &st) != nil || int(st.Uid) != os.Getuid() || st.Mode&0o077 != 0 {
		_ = file.Close()
		return nil
	}
	return file
}

func (d Dir) enrol(name Socket)    { d.lockRoster(name, syscall.F_SETLK, syscall.F_WRLCK) }
func (d Dir) withdraw(name Socket) { d.lockRoster(name, syscall.F_SETLK, syscall.F_UNLCK) }

// Owner is the pid of the other process that means to listen on a socket, even
// if the socket has been removed. It is 0 if none is known.
func (d Dir) Owner(name Socket) int {
	held, ok := d.lockRoster(name, syscall.F_GETLK, syscall.F_WRLCK)
	if !ok || held.Type == syscall.F_UNLCK {
		return 0
	}
	return max(int(held.Pid), 0) // one in another PID namespace has no number here
}

// isAt reports whether path still names an open file.
func isAt(file *os.File, path string) bool {
	open, openErr := file.Stat()
	named, namedErr := os.Stat(path)
	return openErr == nil && namedErr == nil && os.SameFile(open, named)
}
