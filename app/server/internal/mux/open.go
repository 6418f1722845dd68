package mux

import (
	"errors"

	"github.com/paneward/paneward/app/server/internal/change"
	"github.com/paneward/paneward/app/server/internal/layout"
	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/app/server/internal/machine"
	"github.com/paneward/paneward/pane/split"
)

var errNoRoom = errors.New("there is no room for another pane there; enlarge the terminal or use another workspace")

// Spec describes a pane to open.
type Spec struct {
	// Dir may be empty, for the folder that From is in at that moment.
	Dir     string
	From    *Pane
	Command []string // a shell if empty
	RCFiles bool     // the command gets them, as with Run
	Env     []string // the newest terminal's if nil
	Size    int      // for Split: its percentage of the room, or 0 for half
}

// OpenWorkspace opens a pane in a workspace of its own, and returns its id, or
// "" if there is no room. Done hears when its process has started.
func (m *Mux) OpenWorkspace(name string, spec Spec, done loop.Answer) string {
	p, err := m.AddWorkspace(name, spec.Dir)
	if err != nil {
		done.Fail(err)
		return ""
	}
	m.startNew(p, spec, done)
	return p.id
}

// AddWorkspace adds a workspace with one Deferred pane.
func (m *Mux) AddWorkspace(name, dir string) (*Pane, error) {
	if err := m.layout.RoomFor(1); err != nil {
		return nil, err
	}
	p := m.newPane(dir)
	m.layout.AddWorkspace(name, p.id)
	m.layout.MarkEdited()
	return p, nil
}

// Split is OpenWorkspace for a pane that goes beside spec.From or, if that is
// not in the workspace w, beside w's focused pane.
func (m *Mux) Split(w *layout.Workspace, dir split.Dir, spec Spec, done loop.Answer) string {
	beside := spec.From.id
	if m.layout.Home(beside) != w {
		beside = w.Focus()
	}
	err := m.layout.RoomFor(1)
	if err == nil && w.Tree() != nil && !m.viewers.Arrange(w).CanSplit(beside, dir) {
		err = errNoRoom
	}
	if err != nil {
		done.Fail(err)
		return ""
	}
	p := m.newPane(spec.Dir)
	m.layout.Insert(p.id, w, beside, dir, spec.Size)
	m.layout.MarkEdited()
	m.Fit(w)
	m.startNew(p, spec, done)
	return p.id
}

// startNew starts a new pane's first process. If that fails the pane goes
// again, unless it is all that a terminal has to show.
func (m *Mux) startNew(p *Pane, spec Spec, done loop.Answer) {
	m.startFirst(p, spec, func(r loop.Result) {
		if r.Err != nil && !p.closed && !m.onlyThingShown(p) {
			home := m.layout.Home(p.id)
			m.remove(p)
			m.Fit(home)
		}
		done(r)
	})
	m.loop.Emit(change.PaneOpened{Pane: p.id, Command: spec.Command})
}

func (m *Mux) startFirst(p *Pane, spec Spec, done loop.Answer) {
	program := machine.Program{Role: machine.Shell}
	if len(spec.Command) > 0 {
		program = machine.Program{Role: machine.Command, Command: spec.Command, RCFiles: spec.RCFiles}
	}
	p.env, p.rcFiles = spec.Env, spec.RCFiles
	var findDir func() string
	if p.dir == "" && spec.From != nil {
		p.dir, p.info.checkout, findDir = spec.From.dir, spec.From.Checkout(), m.DirFinder(spec.From)
	}
	m.start(p, program, findDir, done)
}

func (m *Mux) onlyThingShown(p *Pane) bool {
	w := m.layout.Home(p.id)
	return m.viewers.Any() && len(m.layout.Workspaces()) == 1 && w.Kind() == layout.Normal && w.Tree().IsLeaf()
}

// EnsureWorkspace opens a shell in dir if there is no workspace, as the Dock cannot be shown alone.
func (m *Mux) EnsureWorkspace(dir string) {
	if len(m.layout.Workspaces()) == 0 {
		p := m.newPane(dir)
		m.layout.AddWorkspace("", p.id)
		m.start(p, machine.Program{Role: machine.Shell}, m.DirFinder(p), loop.Ignore)
	}
}
