// Package tasks gives tasks their panes: it opens a new one's workspace, and stops and
// brings back the panes of one that is archived. Package task does the work on the files.
package tasks

import (
	"log/slog"

	"github.com/paneward/paneward/app/internal/task"
	"github.com/paneward/paneward/app/server/internal/history"
	"github.com/paneward/paneward/app/server/internal/layout"
	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/app/server/internal/machine"
	"github.com/paneward/paneward/app/server/internal/mux"
	"github.com/paneward/paneward/app/server/internal/projects"
	"github.com/paneward/paneward/app/server/internal/prompts"
	"github.com/paneward/paneward/app/server/internal/settings"
	"github.com/paneward/paneward/app/server/internal/store"
)

// Parts is what tasks are made of.
type Parts struct {
	Loop     *loop.Loop
	Log      *slog.Logger
	Machine  machine.Machine
	Settings *settings.Settings
	Store    *store.Store
	Layout   *layout.Layout
	Mux      *mux.Mux
	History  *history.History
	Projects *projects.Projects
	Prompts  *prompts.Queue
	Files    task.Store
	// Self is the path by which a pane runs this program.
	Self string
}

// Tasks keeps nothing of a task in memory, so a server that dies in the middle of an operation leaves nothing to hand over.
type Tasks struct {
	parts Parts
	busy  int // operations that are at work outside Update
	// returning has the worktrees whose restored panes wait for the database.
	returning map[string]bool
}

// New finishes, in the background, the archives that the last server was killed in.
func New(p Parts) *Tasks {
	ts := &Tasks{parts: p, returning: map[string]bool{}}
	files := ts.Files(nil)
	ts.do(func() loop.Step {
		if err := files.Settle(); err != nil {
			p.Log.Warn("cannot finish an archive", "error", err)
		}
		return func() {}
	})
	return ts
}

// Files is the store of tasks, with git running in env or, if that is nil, in the newest terminal's environment.
func (ts *Tasks) Files(env []string) task.Store { return ts.parts.Files.With(ts.Environ(env)) }

// Environ is env or, if that is nil, the newest terminal's environment.
func (ts *Tasks) Environ(env []string) []string {
	if env == nil {
		return ts.parts.Settings.Host().Env
	}
	return env
}

// Busy reports whether an operation is under way, for which a server with no panes has to stay.
func (ts *Tasks) Busy() bool { return ts.busy > 0 || len(ts.returning) > 0 }

func (ts *Tasks) do(work func() loop.Step) {
	ts.busy++
	ts.parts.Loop.Do(func() loop.Step {
		next := work()
		return func() {
			ts.busy--
			next()
		}
	})
}

// Panes lists those of a task: its workspace's, and any other that is in its worktree or carries a conversation from there.
func (ts *Tasks) Panes(t task.Task) (panes []*mux.Pane) {
	for _, p := range ts.parts.Mux.Panes() {
		s, _ := ts.parts.Store.Carried(p.ID())
		if t.IsMainCheckout() && p.Checkout().Worktree != "" { // a worktree may lie inside it
			continue
		}
		if ts.parts.Layout.Home(p.ID()).Project() == t.Path || p.Checkout().Worktree == t.Path || t.Holds(p.Dir()) || t.Holds(s.Launch.Dir) {
			panes = append(panes, p)
		}
	}
	return panes
}
