package mend

import (
	"errors"
	"io/fs"
	"os/signal"
	"path/filepath"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/paneward/paneward/app/statedir"
)

const (
	// settleTime lets `rm -r` finish, which fails if a file appears behind it.
	settleTime = 100 * time.Millisecond
	retryDelay = 2 * time.Second

	unwatched = "cannot watch the state folder, so a removal shows only at the next save or command"
)

// watch runs a pass shortly after the launch, and after each sign that one is due. In between it runs no timer.
func (m *Mender) watch() {
	signal.Notify(m.due, statedir.MendSignal)
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		m.log.Warn(unwatched, "error", err)
	} else {
		go m.listen(watcher)
	}
	m.schedule()
	for {
		select {
		case <-m.loop.Ended():
			return
		case <-m.due:
		}
		time.Sleep(settleTime)
		select {
		case <-m.loop.Ended():
			return
		case <-m.due: // this pass answers that too
		default:
		}
		if watcher != nil {
			m.rewatch(watcher)
		}
		if !m.pass() {
			time.AfterFunc(retryDelay, m.schedule)
		}
	}
}

// rewatch is for a folder that has been made anew. On a full disk there may be none yet.
func (m *Mender) rewatch(watcher *fsnotify.Watcher) {
	dir := m.held.Dir
	for _, err := range []error{dir.Create(), watcher.Add(dir.Path), watcher.Add(filepath.Dir(dir.HookScript()))} {
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			m.log.Warn(unwatched, "error", err)
		}
	}
}

func (m *Mender) listen(watcher *fsnotify.Watcher) {
	for {
		select {
		case event := <-watcher.Events:
			if matters(m.held.Dir, event) {
				m.schedule()
			}
		case <-watcher.Errors: // events were lost
			m.schedule()
		}
	}
}

// matters leaves out the server's own writing: to the two logs, and the drafts of what a pass puts back.
func matters(dir statedir.Dir, event fsnotify.Event) bool {
	switch {
	case event.Name == dir.Database(), event.Name == dir.HookScript():
		return true
	case filepath.Dir(event.Name) == filepath.Dir(dir.HookScript()), strings.Contains(filepath.Base(event.Name), ".draft"):
		return false
	}
	return event.Has(fsnotify.Create | fsnotify.Remove | fsnotify.Rename)
}
