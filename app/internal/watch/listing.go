package watch

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/paneward/paneward/hooks"
)

// trustedFor bounds how long a change stays unseen that the kernel tells no folder of, such as a write through a hard link elsewhere.
const trustedFor = 10 * time.Minute

// listing is one store's files.
type listing struct {
	roots    []string
	made     time.Time
	revision int
	files    []hooks.Transcript // in the order of their paths
	queue    queue
	// unwatched is how the roots and the links were. No watched folder hears of a change to what they lead to.
	unwatched map[string]status
	// blind means that some of the store could not be watched or read, so that files is of no use.
	blind bool
}

func (l *listing) fill(store hooks.Store, roots []string) {
	*l = listing{roots: roots, made: time.Now(), revision: l.revision + 1, unwatched: map[string]status{}}
	if l.blind = len(roots) == 0; l.blind { // it is a database
		return
	}
	for _, root := range roots {
		l.unwatched[root] = stat(root)
	}
	var adding sync.Mutex
	_, err := store.TranscriptsExcept(hooks.Except{
		Folder: func(path string) bool {
			adding.Lock()
			defer adding.Unlock()
			l.blind = l.blind || l.watch(path) != nil
			return l.blind
		},
		Known: func(t hooks.Transcript) bool {
			adding.Lock()
			defer adding.Unlock()
			l.files = append(l.files, t)
			return true
		},
	})
	slices.SortFunc(l.files, byPath)
	if l.blind = l.blind || err != nil; l.blind {
		l.queue.close()
	}
}

// watch comes before the folder is listed, so that no change falls between the two.
func (l *listing) watch(folder string) error {
	if there, err := l.queue.add(folder); !there {
		return err
	}
	entries, err := os.ReadDir(folder)
	for _, entry := range entries {
		if entry.Type()&os.ModeSymlink != 0 {
			link := filepath.Join(folder, entry.Name())
			l.unwatched[link] = stat(link)
		}
	}
	return err
}

// catchUp takes in what has been written to the files. It returns false after any other change.
func (l *listing) catchUp() bool {
	if time.Since(l.made) > trustedFor {
		return false
	}
	if l.blind {
		return true
	}
	for path, was := range l.unwatched {
		if stat(path) != was {
			return false
		}
	}
	written, onlyThat := l.queue.drain()
	// Two files of one conversation may be hard links, of which the kernel names only the one that was opened.
	ids := map[string]bool{}
	for path := range written {
		if i, listed := slices.BinarySearchFunc(l.files, hooks.Transcript{Path: path}, byPath); listed {
			ids[l.files[i].ID] = true
		}
	}
	for i := 0; i < len(l.files) && len(ids) > 0; i++ {
		if t := &l.files[i]; ids[t.ID] {
			now := stat(t.Path)
			if now.failure != nil {
				return false
			}
			t.Size, t.Modified = now.size, now.modified
			l.revision++
		}
	}
	return onlyThat
}

// except is not ok if only the store can say what a file is, since its id is inside it.
func (l *listing) except(known func(hooks.Transcript) bool) (found []hooks.Transcript, ok bool) {
	if l.blind {
		return nil, false
	}
	for _, t := range l.files {
		if known(t) {
			continue
		}
		if t.ID == "" {
			return nil, false
		}
		found = append(found, t)
	}
	return found, true
}

func byPath(a, b hooks.Transcript) int { return strings.Compare(a.Path, b.Path) }

// status is what a path leads to, or why to nothing.
type status struct {
	device, inode uint64
	mode          fs.FileMode
	size          int64
	modified      time.Time
	failure       error
}

func stat(path string) status {
	info, err := os.Stat(path)
	if err != nil {
		return status{failure: errors.Unwrap(err)}
	}
	sys := info.Sys().(*syscall.Stat_t)
	return status{uint64(sys.Dev), sys.Ino, info.Mode(), info.Size(), info.ModTime(), nil} //nolint:unconvert // Dev is narrower on macOS
}
