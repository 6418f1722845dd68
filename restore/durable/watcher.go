package durable

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"

	"github.com/fsnotify/fsnotify"
)

// watcher shares one of the kernel's watchers among the followers, since a user
// may have few. It watches files rather than their folders where it can: on
// macOS, a watched folder costs a descriptor for each file in it.
type watcher struct {
	// aiming guards the kernel's watcher. It is apart from mu, so that events
	// keep flowing while a watch is being added.
	aiming sync.Mutex
	events *fsnotify.Watcher
	files  map[string]os.FileInfo // what each path led to when it was watched

	mu        sync.Mutex
	followers map[string][]*follower
}

// aim moves a follower's watches from one list of paths to another.
func (w *watcher) aim(f *follower, old, paths []string) (failure error) {
	found := map[string]os.FileInfo{}
	for _, path := range paths {
		found[path], _ = os.Stat(path) // adding the watch will say what is wrong
	}
	w.aiming.Lock()
	defer w.aiming.Unlock()
	if w.events == nil {
		if len(paths) == 0 {
			return nil
		}
		if err := w.start(); err != nil {
			return cannotWatch(paths[0], err)
		}
	}
	for _, path := range w.route(f, old, paths) {
		_ = w.events.Remove(path) // fails if the file has gone, and its watch with it
		delete(w.files, path)
	}
	for _, path := range paths {
		if !os.SameFile(w.files[path], found[path]) {
			_ = w.events.Remove(path) // or the watch would stay on the file that was replaced
		}
		w.files[path] = found[path]
		if err := w.events.Add(path); errors.Is(err, fs.ErrNotExist) {
			f.lookAgain()
		} else if err != nil {
			failure = cmp.Or(failure, cannotWatch(path, err))
		}
	}
	return failure
}

func cannotWatch(path string, err error) error {
	if errors.Is(err, fs.ErrPermission) {
		return fmt.Errorf("watch %s: %w; make it readable", path, err)
	}
	return fmt.Errorf("watch %s: %w; raise the system's limit on file watches", path, err)
}

func (w *watcher) start() (err error) {
	w.events, err = fsnotify.NewWatcher()
	if err == nil {
		w.files, w.followers = map[string]os.FileInfo{}, map[string][]*follower{}
		go w.deliver(w.events)
	}
	return err
}

func (w *watcher) close() {
	w.aiming.Lock()
	defer w.aiming.Unlock()
	if w.events != nil {
		_ = w.events.Close()
	}
}

// route changes who hears of which path, and returns the paths that nobody wants any more.
func (w *watcher) route(f *follower, old, paths []string) (unwanted []string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, path := range old {
		w.followers[path] = slices.DeleteFunc(w.followers[path], func(other *follower) bool { return other == f })
	}
	for _, path := range paths {
		w.followers[path] = append(w.followers[path], f)
	}
	for _, path := range old {
		if len(w.followers[path]) == 0 {
			delete(w.followers, path)
			unwanted = append(unwanted, path)
		}
	}
	return unwanted
}

func (w *watcher) deliver(events *fsnotify.Watcher) {
	for {
		select {
		case e, open := <-events.Events:
			if !open {
				return
			}
			w.tell(e)
		case <-events.Errors: // events were lost, and may have been anyone's
			w.tellAll()
		}
	}
}

func (w *watcher) tell(e fsnotify.Event) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, f := range w.followers[e.Name] {
		f.fileChanged(e)
	}
	for _, f := range w.followers[filepath.Dir(e.Name)] {
		f.entryChanged(e)
	}
}

func (w *watcher) tellAll() {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, followers := range w.followers {
		for _, f := range followers {
			f.lookAgain()
		}
	}
}

// nearest is what to watch for news of path: the path with its links resolved
// or, while it does not exist, the closest folder above it. It is empty if there is none.
func nearest(path, home string) string {
	for ; filepath.IsAbs(path) && path != "/"; path = filepath.Dir(path) {
		if runtime.GOOS == "darwin" && path == home {
			break // opening all that it holds sets off the privacy prompts
		}
		if gone(path) { // one call, where resolving takes one for each folder
			continue
		}
		if target, err := filepath.EvalSymlinks(path); err == nil {
			return target
		}
	}
	return ""
}
