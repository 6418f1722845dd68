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
type Lock struct {
	file *os.File
	on   lockable
}

// lockable opens whatever has a lock's name now. A func would do, but Lock has to stay comparable.
type lockable interface{ open() (*os.File, error) }

type (
	writeLock  Dir
	folderLock Dir
)

// Release gives the lock up.
func (l *Lock) Release() { _ = l.file.Close() }

// Renew moves the lock to a new file if its own has been removed or replaced. It
// returns ErrLocked if another process got there first.
func (l *Lock) Renew() error {
	file, err := l.on.open()
	if err != nil {
		return err
	}
	if isAt(l.file, file.Name()) {
		return file.Close()
	}
	if err := flock(file, syscall.LOCK_NB); err != nil {
		return err
	}
	l.Release()
	l.file = file
	return nil
}

// LockWrite waits for the right to write the database. The server holds it for life.
func (d Dir) LockWrite() (*Lock, error) { return lock(writeLock(d), 0) }

// TryLockWrite is LockWrite that returns ErrLocked instead of waiting.
func (d Dir) TryLockWrite() (*Lock, error) { return d.tryLock(writeLock(d)) }

// lockServer locks the folder itself, which needs no free space.
func (d Dir) lockServer() (*Lock, error) { return d.tryLock(folderLock(d)) }

// tryLock leaves a server whose folder was removed the moment that it needs to renew its locks.
func (d Dir) tryLock(on lockable) (*Lock, error) {
	if d.Owner(ServerSocket) != 0 {
		return nil, ErrLocked
	}
	return lock(on, syscall.LOCK_NB)
}

func (l writeLock) open() (*os.File, error) {
	file, err := inEither(Dir(l), func(folder string) (*os.File, error) {
		return os.OpenFile(filepath.Join(folder, "write.lock"), os.O_RDWR|os.O_CREATE, 0o600)
	})
	if err != nil {
		return nil, fmt.Errorf("open the write lock: %w", err)
	}
	return file, nil
}

func (l folderLock) open() (*os.File, error) {
	folder, err := inEither(Dir(l), os.Open)
	if err != nil {
		return nil, fmt.Errorf("open the state folder: %w", err)
	}
	return folder, nil
}

// LocksHeld reports whether a process holds both the folder and the write lock, as a server must.
func (d Dir) LocksHeld() bool {
	for _, on := range []lockable{folderLock(d), writeLock(d)} {
		free, err := lock(on, syscall.LOCK_NB)
		if err == nil {
			free.Release()
		}
		if !errors.Is(err, ErrLocked) {
			return false
		}
	}
	return true
}

func lock(on lockable, flags int) (*Lock, error) {
	file, err := on.open()
	if err == nil {
		err = flock(file, flags)
	}
	if err != nil {
		return nil, err
	}
	return &Lock{file, on}, nil
}

// flock closes the file if it fails.
func flock(file *os.File, flags int) error {
	err := syscall.Flock(int(file.Fd()), syscall.LOCK_EX|flags)
	if errors.Is(err, syscall.EINTR) {
		return flock(file, flags)
	}
	if err == nil {
		return nil
	}
	_ = file.Close()
	if errors.Is(err, syscall.EWOULDBLOCK) {
		return ErrLocked
	}
	return fmt.Errorf("lock %s: %w; set %s to a folder on a local disk", file.Name(), err, EnvVar)
}
