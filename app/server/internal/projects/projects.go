// Package projects opens a folder's project as a workspace, and saves a workspace as a project.
package projects

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/paneward/paneward/app/server/internal/change"
	"github.com/paneward/paneward/app/server/internal/layout"
	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/app/server/internal/mux"
	"github.com/paneward/paneward/app/server/internal/store"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/pane/posix"
	"github.com/paneward/paneward/snapshot"
	"github.com/paneward/paneward/snapshot/project"
)

// Projects has no state of its own: a workspace knows its project's folder, and approvals are on disk.
type Projects struct {
	loop      *loop.Loop
	store     *store.Store
	layout    *layout.Layout
	mux       *mux.Mux
	approvals project.Approvals
}

// New returns the projects.
func New(l *loop.Loop, st *store.Store, lay *layout.Layout, mx *mux.Mux, approvals project.Approvals) *Projects {
	return &Projects{loop: l, store: st, layout: lay, mux: mx, approvals: approvals}
}

// Open answers with the pane to focus in a folder's workspace, which it builds unless that is open.
// A folder with no file gets a shell. A file that is not approved gets a Question, and nothing is built until its Yes.
// The panes get env, or if that is nil the newest terminal's environment.
func (ps *Projects) Open(folder string, env []string, done loop.Answer) {
	ps.loop.Do(func() loop.Step {
		dir, err := resolve(folder)
		if err != nil {
			return func() { done.Fail(err) }
		}
		file, approved, err := ps.Load(dir)
		return func() {
			switch w := ps.WorkspaceOf(dir); {
			case w != nil:
				done(loop.Result{Pane: w.Focus()})
			case err != nil:
				done.Fail(err)
			case approved:
				ps.Build(file.Layout(dir), env, done)
			default:
				ps.AskToAllow(dir, file, func() { ps.Open(dir, env, done) }, done)
			}
		}
	})
}

// Load reads a folder's file, so it is for outside Update. With none, the project is one shell.
func (ps *Projects) Load(dir string) (file project.Project, approved bool, err error) {
	if file, err = project.Load(dir); errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return file, ps.approvals.Has(file), err
}

// AskToAllow answers with a Question. Its Yes approves the file as it was read, and then calls again.
func (ps *Projects) AskToAllow(dir string, file project.Project, again loop.Step, done loop.Answer) {
	text := filepath.Join(dir, project.FileName) + " is new or has changed. It would:\n\n" + strings.Join(file.Effects(), "\n")
	done(loop.Result{Question: &loop.Question{Title: "Allow this project's commands?", Text: text, Yes: func() { ps.approve(file, again, done) }}})
}

// resolve gives a folder the one name that its workspace knows it by.
func resolve(folder string) (string, error) {
	if !posix.IsDir(folder) {
		return "", fmt.Errorf("there is no folder %s; create it or choose another", folder)
	}
	return filepath.EvalSymlinks(folder)
}

// WorkspaceOf is the open workspace of the project in a folder, or nil.
func (ps *Projects) WorkspaceOf(dir string) *layout.Workspace {
	for _, w := range ps.layout.Workspaces() {
		if w.Project() == dir {
			return w
		}
	}
	return nil
}

func (ps *Projects) approve(file project.Project, then loop.Step, done loop.Answer) {
	ps.loop.Do(func() loop.Step {
		if err := ps.approvals.Add(file); err != nil {
			return func() { done.Fail(err) }
		}
		return then
	})
}

// Build adds a layout of one workspace, and answers with its focused pane once every pane
// has been started. One that could not be stays, behind its banner.
func (ps *Projects) Build(saved snapshot.Layout, env []string, done loop.Answer) {
	if err := ps.layout.RoomFor(len(saved.Panes)); err != nil {
		done.Fail(err)
		return
	}
	saved = ps.layout.AddSaved(saved)
	ps.mux.AddSaved(saved.Panes)
	result, starting := loop.Result{Pane: saved.Workspaces[0].Focus}, len(saved.Panes)
	for _, each := range saved.Panes {
		p := ps.mux.Pane(each.ID)
		p.SetEnv(env)
		ps.loop.Emit(change.PaneOpened{Pane: each.ID})
		ps.mux.RunAgain(p, func(r loop.Result) {
			if r.Err != nil {
				result.Notices = append(result.Notices, fmt.Sprintf("pane %s was not started: %v", each.ID, r.Err))
			}
			if starting--; starting == 0 {
				done(result)
			}
		})
	}
}

// Save writes a workspace as the project file of a folder, and makes it that project's workspace.
func (ps *Projects) Save(w *layout.Workspace, folder string, replace bool, then func(path string, notices []string, err error)) {
	saved := snapshot.Workspace{Name: w.Name(), Tree: w.Tree()}
	var panes []snapshot.Pane
	for _, p := range ps.mux.PanesOf(w) {
		panes = append(panes, ps.describe(p))
	}
	ps.loop.Do(func() loop.Step {
		var outside []snapshot.Pane
		dir, err := resolve(folder)
		if err == nil {
			outside, err = project.Save(dir, saved, panes, replace)
		}
		var notices []string
		for _, p := range outside {
			notices = append(notices, fmt.Sprintf("pane %s is outside the project, in %s, so it is saved as a plain shell", p.ID, p.Dir))
		}
		return func() {
			if err == nil && w.Project() == "" && ps.WorkspaceOf(dir) == nil {
				ps.layout.SetProject(w, dir)
			}
			then(filepath.Join(dir, project.FileName), notices, err)
		}
	})
}

// describe names an agent without its flags: the file is shared, and a permission that one person gave is not.
func (ps *Projects) describe(p *mux.Pane) snapshot.Pane {
	s, _ := ps.store.Carried(p.ID())
	if agent, err := hooks.Lookup(s.Agent); err == nil {
		return snapshot.Pane{ID: p.ID(), Dir: cmp.Or(s.Launch.Dir, p.Dir()), Command: []string{agent.Executable}}
	}
	if job := p.Job(); job.Command != nil {
		return snapshot.Pane{ID: p.ID(), Dir: job.Dir, Command: job.Command}
	}
	return snapshot.Pane{ID: p.ID(), Dir: p.Dir(), Command: p.Command()}
}
