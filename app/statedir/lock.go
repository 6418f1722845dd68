package statedir

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
)

// ErrLocked means that another process holds the lock.
var ErrLocked = errors.New("another paneward holds the lock")

// Lock is held until Release or the death of its holder, so it is never stale.
// The caller must keep it reachable: the garbage collector releases it too.
type Lock struct{ file *os.File }

// Release gives the lock up.
func (l *Lock) Release() { _ = l.file.Close() }

// LockWrite waits for the right to write the database. The server holds it for life.
func (d Dir) LockWrite() (*Lock, error) { return d.lockWrite(0) }

// TryLockWrite is LockWrite that returns ErrLocked instead of waiting.
func (d Dir) TryLockWrite() (*Lock, error) { return d.lockWrite(syscall.LOCK_NB) }

func (d Dir) lockWrite(flags int) (*Lock, error) {
	file, err := inEither(d, func(folder string) (*os.File, error) {
		return os.OpenFile(filepath.Join(folder, "write.lock"), os.O_RDWR|os.O_CREATE, 0o600)
	})
	if err != nil {
		return nil, fmt.Errorf("open the write lock: %w", err)
	}
	return lock(file, flags)
}

// lockServer locks the folder itself: that needs no free space, and there is
// no file whose removal would let a second server in.
func (d Dir) lockServer() (*Lock, error) {
	folder, err := inEither(d, os.Open)
	if err != nil {
		return nil, fmt.Errorf("open the state folder: %w", err)
	}
	return lock(folder, syscall.LOCK_NB)
}

func lock(file *os.File, flags int) (*Lock, error) {
	for {
		err := syscall.Flock(int(file.Fd()), syscall.LOCK_EX|flags)
		if err == nil {
			return &Lock{file}, nil
		}
		if errors.Is(err, syscall.EINTR) {
			continue
		}
		_ = file.Close()
		if errors.Is(err, syscall.EWOULDBLOCK) {
			return nil, ErrLocked
		}
		return nil, fmt.Errorf("lock %s: %w; set %s to a folder on a local disk", file.Name(), err, EnvVar)
	}
}
