// Package linecounts keeps the sidebar's "+12 −3" of each worktree that has a pane.
// Git runs outside Update, only while a terminal is attached, and only after a sign of change.
package linecounts

import (
	"time"

	"github.com/paneward/paneward/app/internal/git"
	"github.com/paneward/paneward/app/internal/task"
	"github.com/paneward/paneward/app/server/internal/change"
	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/app/server/internal/mux"
	"github.com/paneward/paneward/app/server/internal/settings"
	"github.com/paneward/paneward/app/server/internal/viewers"
)

const (
	// delay gathers a burst of writes into one count.
	delay = 300 * time.Millisecond
	// restFactor leaves git at most a tenth of the time in a worktree that keeps changing.
	restFactor = 10
)

// Counts follows the panes.
type Counts struct {
	loop     *loop.Loop
	settings *settings.Settings
	viewers  *viewers.Viewers
	mux      *mux.Mux
	files    task.Store
	watcher  *watcher

	homes     map[string]string    // by pane: its worktree
	worktrees map[string]*worktree // by path
}

type worktree struct {
	stat git.Stat
	// watched means that the kernel tells of its changes. Otherwise the output of its panes stands for them.
	watched   bool
	due, busy bool
}

// New returns Counts that has counted nothing.
func New(l *loop.Loop, s *settings.Settings, v *viewers.Viewers, m *mux.Mux, files task.Store) *Counts {
	c := &Counts{loop: l, settings: s, viewers: v, mux: m, files: files, homes: map[string]string{}, worktrees: map[string]*worktree{}}
	c.watcher = newWatcher(l.Context(), func(path string) { l.Post(func() { c.count(path) }) })
	return c
}

// Of is what a worktree has changed since it left its base. It is zero if that is not known.
func (c *Counts) Of(path string) git.Stat {
	if w := c.worktrees[path]; w != nil {
		return w.stat
	}
	return git.Stat{}
}

// Handle implements loop.Listener.
func (c *Counts) Handle(news change.Change) {
	switch news := news.(type) {
	case change.PaneChanged:
		if p := c.mux.Pane(news.Pane); p != nil {
			c.move(news.Pane, p.Checkout().Worktree)
		}
	case change.PaneClosed:
		c.move(news.Pane, "")
	case change.ScanDue:
		if path := c.homes[news.Pane]; path != "" && !c.worktrees[path].watched {
			c.count(path)
		}
	case change.ViewersChanged:
		for path, w := range c.worktrees {
			if w.due {
				c.count(path)
			}
		}
	}
}

func (c *Counts) move(pane, to string) {
	from := c.homes[pane]
	if from == to {
		return
	}
	delete(c.homes, pane)
	if to != "" {
		c.homes[pane] = to
		if c.worktrees[to] == nil {
			c.worktrees[to] = &worktree{}
			c.count(to)
		}
	}
	for _, path := range c.homes {
		if path == from {
			return
		}
	}
	if from != "" {
		delete(c.worktrees, from)
		c.unwatch(from)
	}
}

func (c *Counts) unwatch(path string) {
	c.loop.Do(func() loop.Step {
		c.watcher.watch(path, nil)
		return func() { c.count(path) } // in case a pane has come back meanwhile
	})
}

func (c *Counts) count(path string) {
	w := c.worktrees[path]
	if w == nil {
		return
	}
	if w.due = true; w.busy || !c.viewers.Any() {
		return
	}
	w.busy = true
	c.loop.After(delay, func() {
		w.due = false
		files := c.files.With(c.settings.Host().Env)
		c.loop.Do(func() loop.Step {
			began := time.Now()
			stat, watched := c.measure(files, path)
			return func() { c.finish(path, w, stat, watched, time.Since(began)) }
		})
	})
}

// measure watches first, so that no change falls between the two. If git fails, nothing is shown; `task diff` says why.
func (c *Counts) measure(files task.Store, path string) (stat git.Stat, watched bool) {
	t, err := files.WithPath(path)
	if err != nil {
		return git.Stat{}, false
	}
	checkout, err := files.Checkout(t)
	if err != nil {
		return git.Stat{}, false
	}
	watched = c.watcher.watch(path, foldersOf(checkout))
	if stat, err = t.Stat(checkout); err != nil {
		return git.Stat{}, watched
	}
	return stat, watched
}

func (c *Counts) finish(path string, w *worktree, stat git.Stat, watched bool, took time.Duration) {
	if c.worktrees[path] != w { // its last pane has gone meanwhile
		c.unwatch(path)
		return
	}
	if stat != w.stat {
		c.loop.Emit(change.ChromeChanged{})
	}
	w.stat, w.watched = stat, watched
	c.loop.After(restFactor*took, func() {
		if w.busy = false; w.due {
			c.count(path)
		}
	})
}
