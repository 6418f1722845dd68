package durable

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"sync"

	"github.com/fsnotify/fsnotify"

	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
)

// follower syncs one session's files. It has a goroutine only while it looks at them.
type follower struct {
	syncer *Syncer

	mu   sync.Mutex
	news news
	due  bool // there is news that matters
	busy bool // it is looking or resting, or has left for good
	left bool

	// The rest belongs to whoever made it busy.
	files    hooks.Files
	watched  []string
	watchErr error
	synced   map[string]os.FileInfo // each file as it was just before its last sync
}

// news is what has happened since the last look.
type news struct {
	session journal.Session
	// ran means that the session has been live. Otherwise its files are from an
	// earlier run, and syncing them all would only slow a launch down.
	ran bool
	// moved means that the list of files may be out of date.
	moved   bool
	written map[string]bool
}

// newFollower returns one whose first look is due. The caller sees to that, with start or catchUp.
func newFollower(s *Syncer, session journal.Session) *follower {
	s.running.Add(1)
	return &follower{syncer: s, due: true,
		news: news{session: session, ran: session.Phase == journal.Live, moved: true, written: map[string]bool{}}}
}

func (f *follower) update(session journal.Session) {
	f.note(func(n *news) bool {
		changed := !reflect.DeepEqual(n.session, session)
		n.session, n.ran, n.moved = session, n.ran || session.Phase == journal.Live, n.moved || changed
		return changed
	})
}

// note adds to the news, and has that seen to if add says that it matters.
func (f *follower) note(add func(*news) bool) {
	f.mu.Lock()
	matters := add(&f.news)
	f.due = f.due || matters
	f.mu.Unlock()
	if matters {
		f.start()
	}
}

// leave ends the follower, after one last look.
func (f *follower) leave() {
	f.note(func(*news) bool {
		f.left = true
		return true
	})
}

func (f *follower) start() {
	if f.begin() {
		go f.run()
	}
}

// catchUp takes a look that is due on the caller's goroutine.
func (f *follower) catchUp() {
	if f.begin() {
		f.look()
		if !f.end() {
			go f.run()
		}
	}
}

// begin reports whether there is news that no goroutine is seeing to. The caller then has to.
func (f *follower) begin() bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.busy || !f.due {
		return false
	}
	f.busy = true
	return true
}

// end gives that up, unless more news has come.
func (f *follower) end() bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.busy = f.due || f.left
	return !f.busy
}

func (f *follower) hasLeft() bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.left
}

func (f *follower) lookAgain() {
	f.note(func(n *news) bool {
		n.moved = true
		return true
	})
}

// fileChanged hears of a file or folder that the follower watches.
func (f *follower) fileChanged(e fsnotify.Event) {
	f.note(func(n *news) bool {
		if e.Has(fsnotify.Write) {
			n.written[e.Name] = true
		}
		n.moved = n.moved || e.Op != fsnotify.Write
		return true
	})
}

// entryChanged hears of something inside a folder that the follower watches.
// Writes there are other conversations', unless this one's id is unknown.
func (f *follower) entryChanged(e fsnotify.Event) {
	f.note(func(n *news) bool {
		matters := e.Has(fsnotify.Create) || n.session.IsPlaceholder() && filepath.Ext(e.Name) == ".jsonl"
		n.moved = n.moved || matters
		return matters
	})
}

func (f *follower) takeNews() news {
	f.mu.Lock()
	defer f.mu.Unlock()
	n := f.news
	f.due, f.news.moved, f.news.written = false, false, map[string]bool{}
	return n
}

func (f *follower) run() {
	if f.hasLeft() {
		f.rest(f.finish) // agents write after their hooks have returned
		return
	}
	f.look()
	f.rest(func() {
		if !f.end() {
			f.run()
		}
	})
}

func (f *follower) finish() {
	f.lookAgain()
	f.look()
	_ = f.syncer.watcher.aim(f, f.watched, nil) // only adding a watch can fail
	f.syncer.running.Done()
}

// rest runs then after a pause, which Close cuts short. It holds no goroutine meanwhile:
// after a crash hundreds rest at once, since keeping a transcript counts as a change to it.
func (f *follower) rest(then func()) {
	pause, release := context.WithTimeout(f.syncer.open, f.syncer.rest)
	context.AfterFunc(pause, func() {
		release()
		then()
	})
}

// look watches before it syncs, so that no write falls between the two.
func (f *follower) look() {
	n := f.takeNews()
	// A file hears nothing when a folder above it is renamed.
	if n.moved || len(f.files.Folders) > 0 || slices.ContainsFunc(f.files.Transcripts, gone) {
		f.files = f.syncer.host.Files(n.session)
		f.watch(n.session.Phase == journal.Live)
	}
	paths := slices.Collect(maps.Keys(n.written))
	if n.ran {
		paths = slices.Concat(f.files.Transcripts, f.files.Others, paths)
	}
	f.syncer.looked(n.session.Key, cmp.Or(f.syncFiles(paths, n.written), f.watchErr))
}

func (f *follower) watch(live bool) {
	paths := f.files.Transcripts
	if live {
		paths = slices.Concat(paths, f.files.Others, f.files.Folders)
	}
	var targets []string
	for _, path := range paths {
		if target := nearest(path, f.syncer.host.Home); target != "" && !slices.Contains(targets, target) {
			targets = append(targets, target)
		}
	}
	f.watchErr = f.syncer.watcher.aim(f, f.watched, targets)
	if live && !slices.Equal(f.watched, targets) {
		f.lookAgain() // a file may have appeared just before its folder was watched
	}
	f.watched = targets
}

// syncFiles syncs those of the files that have changed, and the folders of the new ones.
func (f *follower) syncFiles(paths []string, written map[string]bool) (failure error) {
	synced, folders := map[string]os.FileInfo{}, map[string]bool{}
	for _, path := range paths {
		path, info, err := regularFile(path)
		if synced[path] != nil {
			continue
		}
		last := f.synced[path]
		if err == nil && (written[path] || !unchanged(last, info)) {
			err = f.syncer.sync(path)
		}
		if err != nil {
			if !errors.Is(err, fs.ErrNotExist) {
				failure = cmp.Or(failure, fmt.Errorf("%w; check that file and its disk", err))
			}
			continue
		}
		synced[path] = info
		if !os.SameFile(last, info) {
			f.syncFolders(path, folders)
		}
	}
	f.synced = synced
	return failure
}

// syncFolders makes a new file's name last, and those of the folders that were made for it.
func (f *follower) syncFolders(path string, done map[string]bool) {
	for folder := filepath.Dir(path); !done[folder]; folder = filepath.Dir(folder) {
		done[folder] = true
		_ = f.syncer.sync(folder) // some file systems refuse it, and have no need of it
		if folder == f.syncer.host.Home {
			return
		}
	}
}

// regularFile follows links. Anything but a regular file counts as absent.
func regularFile(path string) (string, os.FileInfo, error) {
	path, err := filepath.EvalSymlinks(path)
	if err != nil {
		return "", nil, err
	}
	info, err := os.Stat(path)
	if err == nil && !info.Mode().IsRegular() {
		err = fs.ErrNotExist
	}
	return path, info, err
}

func unchanged(last, now os.FileInfo) bool {
	return os.SameFile(last, now) && last.Size() == now.Size() && last.ModTime().Equal(now.ModTime())
}

func gone(path string) bool {
	_, err := os.Stat(path)
	return err != nil
}
