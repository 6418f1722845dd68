package mend

import (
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
)

// watch runs a pass shortly after the launch, and after each sign that one is due. In between it runs no timer.
func (m *Mender) watch() {
	signal.Notify(m.due, statedir.MendSignal)
	dir := m.held.Dir
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		m.log.Warn("cannot watch the state folder, so a removal shows only at the next save or command", "error", err)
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
		// A folder that has been made anew needs a new watch. On a full disk there may be none yet.
		if watcher != nil && dir.Create() == nil {
			_ = watcher.Add(dir.Path)
			_ = watcher.Add(filepath.Dir(dir.HookScript()))
		}
		if !m.pass() {
			time.AfterFunc(retryDelay, m.schedule)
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
