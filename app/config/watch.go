package config

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/paneward/paneward/pane/posix"
)

// settleTime lets an editor finish saving, so that half a file is not read as a mistake.
const settleTime = 50 * time.Millisecond

// Watch calls changed, from a goroutine of its own, whenever the file at path, or a manifest,
// may have been written, replaced, created or removed, until ctx ends. Neither
// the file nor its folder need exist, and links are followed. It does not poll.
// To miss nothing, call Watch before Load.
func Watch(ctx context.Context, path string, changed func()) error {
	if path == "" {
		return nil
	}
	events, err := fsnotify.NewWatcher()
	if err != nil {
		return fmt.Errorf("cannot watch %s, so reload it from the command palette: %w", path, err)
	}
	w := &watcher{path: path, events: events}
	w.updateWatches()
	go w.run(ctx, changed)
	return nil
}

// watcher watches folders, not the file: many editors save by renaming a new
// file over the old one.
type watcher struct {
	path   string
	events *fsnotify.Watcher
	names  []string // the paths whose events matter
	agents string   // where the folder of manifests leads
}

func (w *watcher) run(ctx context.Context, changed func()) {
	defer w.events.Close()
	var settled <-chan time.Time
	for {
		select {
		case <-ctx.Done():
			return
		case event := <-w.events.Events:
			if slices.Contains(w.names, event.Name) || filepath.Dir(event.Name) == w.agents && filepath.Ext(event.Name) == ".toml" {
				settled = time.After(settleTime)
			}
		case <-w.events.Errors: // events were lost, perhaps ours
			settled = time.After(settleTime)
		case <-settled:
			w.updateWatches()
			changed()
		}
	}
}

// updateWatches watches the folders that decide what the path leads to now. It looks
// again afterwards, in case a folder appeared before its parent was watched.
func (w *watcher) updateWatches() {
	var watched []string
	for paths := w.paths(); !slices.Equal(paths, watched); paths = w.paths() {
		watched, w.names = paths, nil
		for _, path := range paths {
			dir := filepath.Dir(path)
			w.names = append(w.names, path, dir)
			// On macOS a watch opens all that a folder holds, which in the
			// home folder sets off the privacy prompts.
			if runtime.GOOS != "darwin" || dir != os.Getenv("HOME") {
				_ = w.events.Add(dir) // a folder that can't be watched leaves reloading by hand
			}
		}
	}
	for _, dir := range w.events.WatchList() {
		if !slices.Contains(w.names, dir) {
			_ = w.events.Remove(dir) // fails only if the folder has gone
		}
	}
}

func (w *watcher) paths() []string {
	w.agents, _ = filepath.EvalSymlinks(AgentsFolder(w.path))
	return append(pathsToWatch(w.path), pathsToWatch(filepath.Join(AgentsFolder(w.path), "*.toml"))...)
}

// pathsToWatch lists each link on the way to path, and then the file itself or the
// first thing that is missing.
func pathsToWatch(path string) []string {
	const maxLinks = 40
	path, _ = filepath.Abs(path)
	var paths []string
	at, rest := "/", strings.Split(path, "/")
	for len(rest) > 0 && len(paths) < maxLinks {
		next := filepath.Join(at, rest[0])
		rest = rest[1:]
		if target, err := os.Readlink(next); err == nil {
			paths, rest = append(paths, next), append(strings.Split(target, "/"), rest...)
			if filepath.IsAbs(target) {
				at = "/"
			}
			continue
		}
		at = next
		if !posix.IsDir(at) {
			break
		}
	}
	return append(paths, at)
}
