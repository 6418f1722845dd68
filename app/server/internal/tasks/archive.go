package tasks

import (
	"errors"
	"slices"

	"github.com/paneward/paneward/app/internal/task"
	"github.com/paneward/paneward/app/server/internal/change"
	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/app/server/internal/mux"
	"github.com/paneward/paneward/app/server/internal/store"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/snapshot"
	"github.com/paneward/paneward/snapshot/project"
)

// Archive stops a task's panes, and puts it away less the bulky folders in omit. If that fails, the panes come back.
func (ts *Tasks) Archive(t task.Task, omit, env []string, done loop.Answer) {
	files, disk := ts.Files(env), ts.parts.Store.Disk()
	ts.do(func() loop.Step {
		var stopped []string
		notices, err := files.Archive(t, omit, func() (err error) {
			stopped, err = ts.stop(t, files, disk)
			return err
		})
		return func() {
			if err == nil || len(stopped) > 0 {
				ts.parts.Layout.RememberArchive(t.Path, stopped)
				ts.parts.Loop.Emit(change.TaskArchived{Name: t.Name, Notices: notices, Err: err})
			}
			if err != nil && len(stopped) > 0 {
				ts.Restore(t, env, func(loop.Result) { done.Fail(err) })
				return
			}
			done(loop.Result{Notices: notices, Err: err})
		}
	})
}

// stop runs outside Update. The layout is on the disk before the panes close, and their processes are gone when it returns.
func (ts *Tasks) stop(t task.Task, files task.Store, disk store.Disk) (stopped []string, err error) {
	var panes []*mux.Pane
	var saved snapshot.Layout
	var returning bool
	caughtUp := make(chan struct{})
	if err := ts.call(func() {
		panes, returning = ts.Panes(t), ts.returning[t.Path]
		saved = ts.only(panes)
		ts.parts.Store.WhenWritten(func(error) { close(caughtUp) })
	}); err != nil {
		return nil, err
	}
	if returning {
		return nil, t.Busy()
	}
	// A restore deletes the task's saved layout once the database has its panes. Wait for that,
	// or a restore that has only just ended would delete the layout that is saved below.
	<-caughtUp
	if len(panes) == 0 { // the user has closed them, or an archive that was cut short has
		saved, err = ts.lastLayout(t, files, disk)
	} else {
		saved, err = withConversation(saved, t, disk)
	}
	if err != nil {
		return nil, err
	}
	if err := files.SaveLayout(t, saved); err != nil {
		return nil, err
	}
	var leaders []journal.Process
	written := make(chan struct{})
	if err := ts.call(func() {
		stopped, leaders = ts.close(t, slices.DeleteFunc(panes, (*mux.Pane).Closed))
		ts.parts.Store.WhenWritten(func(error) { close(written) })
	}); err != nil {
		return nil, err
	}
	<-written
	ts.parts.Machine.EndSessions(leaders)
	return stopped, nil
}

// call fails if the step did not run, so that no file goes from under panes that the next server takes over.
func (ts *Tasks) call(step loop.Step) error {
	ran := make(chan struct{})
	ts.parts.Loop.Call(func() {
		step()
		close(ran)
	})
	select {
	case <-ran:
		return nil
	default:
		return errors.New("the server is stopping; archive again")
	}
}

// only is the present layout, cut down to some panes.
func (ts *Tasks) only(panes []*mux.Pane) snapshot.Layout {
	all := ts.parts.Mux.Snapshot().Without(func(id string) bool { return !slices.Contains(panes, ts.parts.Mux.Pane(id)) })
	return snapshot.Layout{Workspaces: all.Workspaces, Current: all.Current, Dock: all.Dock, Panes: all.Panes}
}

// close opens a shell in the repository if these are the last panes, whose close would end the server in the middle of the archive.
func (ts *Tasks) close(t task.Task, panes []*mux.Pane) (ids []string, leaders []journal.Process) {
	m := ts.parts.Mux
	remaining := ts.parts.Mux.Snapshot().Without(func(id string) bool { return slices.Contains(panes, m.Pane(id)) })
	if len(panes) > 0 && len(remaining.Workspaces) == 0 {
		m.OpenWorkspace("", mux.Spec{Dir: t.Repo}, loop.Ignore)
	}
	for _, p := range panes {
		ids = append(ids, p.ID())
		if p.HasProcess() {
			leaders = append(leaders, p.Process())
		}
		m.Close(p)
	}
	return ids, leaders
}

// lastLayout is that of a task with no panes: the one that an archive saved, or else the project's
// with the worktree's latest conversation in its agent's pane. It runs outside Update.
func (ts *Tasks) lastLayout(t task.Task, files task.Store, disk store.Disk) (snapshot.Layout, error) {
	if saved, err := files.Layout(t); err != nil || len(saved.Panes) > 0 {
		return saved, err
	}
	file, _ := project.Load(t.Path) // a mistake in it must not keep the task shut, and its commands wait for approval like any saved one
	saved := layoutOf(t, file, nil, nil)
	saved.Panes[slices.IndexFunc(saved.Panes, func(p snapshot.Pane) bool { return p.ID == saved.Workspaces[0].Focus })].Command = nil
	if _, err := files.Start(t); err == nil { // it was closed before its set-up had succeeded
		saved = holdForSetup(saved, &task.Start{}, ts.parts.Self)
	}
	return withConversation(saved, t, disk)
}

// withConversation gives a layout that has none the worktree's latest, as when the user quit the agent before
// the archive. It takes the focused pane if that is a shell, and else a new one. It runs outside Update.
func withConversation(saved snapshot.Layout, t task.Task, disk store.Disk) (snapshot.Layout, error) {
	if slices.ContainsFunc(saved.Panes, func(p snapshot.Pane) bool { return p.Session.ID != "" }) {
		return saved, nil
	}
	sessions, err := disk.Journal.Sessions()
	latest := slices.IndexFunc(sessions, func(s journal.Session) bool {
		return s.Resumable && !s.IsPlaceholder() && t.Holds(s.Launch.Dir) && t.ExistedAt(s.LastActive)
	})
	if latest < 0 {
		return saved, err
	}
	if len(saved.Workspaces) == 0 { // its only panes were in the dock
		saved.Workspaces = []snapshot.Workspace{{ID: "task", Name: t.Name, Project: t.Path}}
	}
	w := &saved.Workspaces[0]
	at := slices.IndexFunc(saved.Panes, func(p snapshot.Pane) bool { return p.ID == w.Focus && p.Command == nil })
	if at < 0 {
		at = addAgentPane(&saved, t)
	}
	agent := &saved.Panes[at]
	agent.Session, agent.Dir, w.Focus = sessions[latest].Key, sessions[latest].Launch.Dir, agent.ID
	return saved, err
}

// Restore gives a task its files and its panes, whichever it lacks, and answers with the pane to focus.
func (ts *Tasks) Restore(t task.Task, env []string, done loop.Answer) {
	files, disk := ts.Files(env), ts.parts.Store.Disk()
	ts.do(func() loop.Step {
		t, notices, err := files.Restore(t)
		if err != nil {
			return func() { done.Fail(err) }
		}
		saved, err := ts.lastLayout(t, files, disk)
		return func() {
			ts.parts.Layout.ForgetArchive(t.Path)
			back := ts.dropLayoutOnceSaved(t, files, done.Noting(notices...))
			switch open := ts.Panes(t); {
			case len(open) > 0:
				back(loop.Result{Pane: ts.parts.Layout.Home(open[0].ID()).Focus()})
			case err != nil:
				done.Fail(err)
			case ts.returning[t.Path]:
				done.Fail(t.Busy())
			default:
				ts.returning[t.Path] = true
				ts.parts.History.Return(saved, func(r loop.Result) {
					delete(ts.returning, t.Path)
					back(r)
				})
			}
		}
	})
}

// dropLayoutOnceSaved lets go of the archive's layout when the database has the panes.
func (ts *Tasks) dropLayoutOnceSaved(t task.Task, files task.Store, done loop.Answer) loop.Answer {
	return func(r loop.Result) {
		if r.Err == nil {
			ts.parts.Store.SaveLayout(ts.parts.Mux.Snapshot())
			ts.parts.Store.WhenWritten(func(saveError error) {
				if saveError == nil {
					saveError = files.DropLayout(t)
				}
				if saveError != nil {
					ts.parts.Log.Warn("a restored task keeps its saved layout", "task", t.Name, "error", saveError)
				}
			})
		}
		done(r)
	}
}

// Ask sends a prompt to a task's agent, and returns that one's pane. Done hears when the agent has it.
func (ts *Tasks) Ask(t task.Task, text string, done loop.Answer) (pane string, err error) {
	var latest journal.Session
	for _, p := range ts.Panes(t) {
		if s, carries := ts.parts.Store.Carried(p.ID()); carries && (pane == "" || s.LastActive.After(latest.LastActive)) {
			pane, latest = p.ID(), s
		}
	}
	if pane == "" {
		return "", errors.New("no agent is open in " + t.Name + "; start or resume one there, and send again")
	}
	return pane, ts.parts.Prompts.Add(pane, text, done)
}
