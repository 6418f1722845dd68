package linecounts

import (
	"context"
	"io/fs"
	"path/filepath"
	"runtime"
	"slices"
	"sync"

	"github.com/fsnotify/fsnotify"

	"github.com/paneward/paneward/app/internal/git"
)

// mostFolders is how many of a worktree's are watched. The user's editor and dev servers need watches too.
const mostFolders = 2000

// foldersOf lists those in which a write can change a checkout's counts. It is nil if they
// are too many, and on macOS, where a watch takes a descriptor for every file.
func foldersOf(c git.Checkout) []string {
	if runtime.GOOS != "linux" {
		return nil
	}
	ignored, err := c.Ignored()
	if err != nil {
		return nil
	}
	folders := []string{c.GitDir, filepath.Join(c.CommonDir, "refs", "heads")} // a merge moves the base
	_ = filepath.WalkDir(c.Root, func(path string, entry fs.DirEntry, err error) error {
		switch inside, _ := filepath.Rel(c.Root, path); {
		case err != nil || !entry.IsDir():
			return nil //nolint:nilerr // what can't be read has no lines to count
		case entry.Name() == ".git" || slices.Contains(ignored, inside+"/"):
			return fs.SkipDir
		case len(folders) == mostFolders:
			folders = nil
			return fs.SkipAll
		}
		folders = append(folders, path)
		return nil
	})
	return folders
}

// watcher shares one kernel queue among the worktrees. It is for outside Update.
type watcher struct {
	ctx     context.Context
	changed func(worktree string)

	mu     sync.Mutex
	kernel *fsnotify.Watcher   // nil until there is something to watch
	owners map[string][]string // by folder: the worktrees that it matters to
}

func newWatcher(ctx context.Context, changed func(worktree string)) *watcher {
	return &watcher{ctx: ctx, changed: changed, owners: map[string][]string{}}
}

// watch replaces a worktree's folders, and reports whether there are some and all are watched.
func (w *watcher) watch(worktree string, folders []string) (all bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.kernel == nil && (folders == nil || !w.start()) {
		return false
	}
	for folder, owners := range w.owners {
		w.owners[folder] = slices.DeleteFunc(slices.Clone(owners), func(owner string) bool { return owner == worktree })
	}
	all = folders != nil
	for _, folder := range folders {
		w.owners[folder] = append(w.owners[folder], worktree)
		all = w.kernel.Add(folder) == nil && all
	}
	for folder, owners := range w.owners {
		if len(owners) == 0 {
			delete(w.owners, folder)
			_ = w.kernel.Remove(folder) // it may be gone
		}
	}
	return all
}

func (w *watcher) start() bool {
	kernel, err := fsnotify.NewWatcher()
	if err != nil {
		return false
	}
	w.kernel = kernel
	go func() {
		defer kernel.Close()
		for {
			select {
			case event := <-kernel.Events:
				w.tell(filepath.Dir(event.Name))
			case <-kernel.Errors: // an overflow, whose earlier events have asked for a count already
			case <-w.ctx.Done():
				return
			}
		}
	}()
	return true
}

func (w *watcher) tell(folder string) {
	w.mu.Lock()
	owners := w.owners[folder]
	w.mu.Unlock()
	for _, worktree := range owners {
		w.changed(worktree)
	}
}
