package api

import (
	"github.com/paneward/paneward/app/internal/task"
	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/app/server/internal/mux"
	"github.com/paneward/paneward/app/server/internal/tasks"
	"github.com/paneward/paneward/app/server/internal/viewers"
	"github.com/paneward/paneward/app/wire"
)

// worktrees serves the requests about tasks.
type worktrees struct {
	loop    *loop.Loop
	viewers *viewers.Viewers
	tasks   *tasks.Tasks
}

func (w worktrees) create(r *request, n wire.NewTask) {
	wanted := tasks.Request{Name: n.Name, Base: n.Base, Prompt: n.Prompt, Agents: n.Agents, Dir: n.Dir, Env: n.Env}
	w.tasks.Create(wanted, func(panes []string, result loop.Result) {
		reply := wire.Reply{Panes: panes, Notices: result.Notices, Unapproved: result.Question != nil}
		if result.Err != nil {
			reply.Error = result.Err.Error()
		}
		r.reply(reply)
	})
}

func (w worktrees) setUp(r *request, which wire.Task) {
	r.withPane(which.Pane, func(p *mux.Pane) { w.tasks.FinishSetup(p, which.Path, r.answer) })
}

func (w worktrees) archive(r *request, which wire.Task) {
	w.withTask(r, which, func(t task.Task) { w.tasks.Archive(t, which.Omit, which.Env, r.answer) })
}

func (w worktrees) restore(r *request, which wire.Task) {
	w.withTask(r, which, func(t task.Task) {
		w.tasks.Restore(t, which.Env, func(result loop.Result) {
			w.viewers.Focus(w.viewers.Latest(), result.Pane)
			r.answer(result)
		})
	})
}

func (w worktrees) ask(r *request, which wire.Task) {
	w.withTask(r, which, func(t task.Task) {
		pane, err := w.tasks.Ask(t, which.Prompt, loop.Ignore)
		r.finish(wire.Reply{ID: pane}, err)
	})
}

func (w worktrees) withTask(r *request, which wire.Task, use func(task.Task)) {
	files := w.tasks.Files(which.Env)
	w.loop.Do(func() loop.Step {
		t, err := files.WithPath(which.Path)
		if err != nil {
			return func() { r.fail(err) }
		}
		return func() { use(t) }
	})
}
