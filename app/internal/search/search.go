// Package search finds conversations by what was said in them, in every agent's own store.
//
//	stores ── survey ──► backlog ── Update ──► index ── Search ──► hits
//
// The index is a cache, which is built anew if it is missing or damaged. Any
// number of processes may read it; one at a time writes it, under a file lock.
package search

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/paneward/paneward/app/statedir"
	"github.com/paneward/paneward/hooks"
)

// Place is where an index lies, and whose conversations it has.
type Place struct {
	Host hooks.Host
	Path string
}

// PlaceOf does no I/O. Each state folder has an index of its own, as each keeps and forgets other conversations.
func PlaceOf(dir statedir.Dir, host hooks.Host) Place {
	return Place{Host: host, Path: dir.SearchIndex()}
}

func (p Place) exists() bool {
	_, err := os.Lstat(p.Path)
	return err == nil
}

// errLocked means that another process is writing the index.
var errLocked = errors.New("another paneward is indexing")

// patience says whether to wait for the lock.
type patience int

const (
	wait   patience = 0
	giveUp patience = syscall.LOCK_NB
)

// locked runs use as the index's only writer. The lock is on the folder, so it outlives a file that is replaced.
func (p Place) locked(how patience, use func() error) error {
	if err := os.MkdirAll(filepath.Dir(p.Path), 0o700); err != nil {
		return fmt.Errorf("make room for the search index: %w; set XDG_CACHE_HOME to a folder of your own", err)
	}
	folder, err := os.Open(filepath.Dir(p.Path))
	if err != nil {
		return err
	}
	defer folder.Close()
	for err = syscall.EINTR; errors.Is(err, syscall.EINTR); {
		err = syscall.Flock(int(folder.Fd()), syscall.LOCK_EX|int(how))
	}
	switch {
	case errors.Is(err, syscall.EWOULDBLOCK):
		return errLocked
	case err != nil:
		return fmt.Errorf("lock %s: %w; set XDG_CACHE_HOME to a folder on a local disk", folder.Name(), err)
	}
	return use()
}

// write runs use on the index as its only writer. If the file is missing or turns out to be damaged, use gets an empty one.
func (p Place) write(how patience, use func(*Index) error) error {
	attempt := func() error {
		ix, err := p.openOrCreate()
		if err != nil {
			return err
		}
		return errors.Join(use(ix), ix.Close())
	}
	return p.locked(how, func() error {
		err := attempt()
		if Unusable(err) {
			if err = p.remove(); err == nil {
				err = attempt()
			}
		}
		if err != nil {
			return fmt.Errorf("write the search index %s: %w", p.Path, err)
		}
		return nil
	})
}

// Discard removes an index that a reader has found Unusable. It leaves alone one that is being written.
func (p Place) Discard() error {
	if err := p.locked(giveUp, p.remove); !errors.Is(err, errLocked) {
		return err
	}
	return nil
}

// remove takes the log first, which SQLite would play into the next file of that name.
func (p Place) remove() error {
	for _, suffix := range []string{"-wal", "-shm", ""} {
		if err := os.Remove(p.Path + suffix); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// millis is how the index stores a time.
func millis(t time.Time) int64 { return max(0, t.UnixMilli()) }
