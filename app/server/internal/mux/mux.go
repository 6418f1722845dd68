// Package mux holds the panes, with their screens and processes: it opens,
// starts, moves and closes them. It knows nothing of agents.
package mux

import (
	"fmt"
	"log/slog"
	"slices"

	"github.com/paneward/paneward/app/server/internal/layout"
	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/app/server/internal/machine"
	"github.com/paneward/paneward/app/server/internal/settings"
	"github.com/paneward/paneward/app/server/internal/store"
	"github.com/paneward/paneward/app/server/internal/viewers"
	"github.com/paneward/paneward/restore"
	"github.com/paneward/paneward/snapshot"
)

// Mux has one Pane for each pane id in the layout.
type Mux struct {
	loop     *loop.Loop
	log      *slog.Logger
	machine  machine.Machine
	settings *settings.Settings
	store    *store.Store
	layout   *layout.Layout
	viewers  *viewers.Viewers

	panes  map[string]*Pane
	popups map[string]*Pane // these are in no layout, and are never saved

	rewrapTurn chan struct{}
	effects    *loop.Batcher // what the panes' output asks for
}

// New returns a Mux with no panes.
func New(l *loop.Loop, log *slog.Logger, m machine.Machine, s *settings.Settings, st *store.Store, lay *layout.Layout, v *viewers.Viewers) *Mux {
	return &Mux{loop: l, log: log, machine: m, settings: s, store: st, layout: lay, viewers: v, panes: map[string]*Pane{}, popups: map[string]*Pane{},
		rewrapTurn: make(chan struct{}, 1), effects: loop.NewBatcher(l)}
}

// Pane returns the pane with that id, or nil.
func (m *Mux) Pane(id string) *Pane { return m.panes[id] }

// Len is the number of panes.
func (m *Mux) Len() int { return len(m.panes) }

// Panes lists every pane in the order of the workspaces, with the Dock's last.
func (m *Mux) Panes() []*Pane { return m.byID(m.layout.Panes()) }

// PanesOf lists a workspace's panes in reading order.
func (m *Mux) PanesOf(w *layout.Workspace) []*Pane { return m.byID(w.Panes()) }

func (m *Mux) byID(ids []string) []*Pane {
	panes := make([]*Pane, len(ids))
	for i, id := range ids {
		panes[i] = m.panes[id]
	}
	return panes
}

// OnTTY returns the pane or popup whose process has that terminal device, or nil.
func (m *Mux) OnTTY(device uint64) *Pane {
	for p := range m.panesAndPopups {
		if p.process != nil && p.tty == device {
			return p
		}
	}
	return nil
}

// FindPane is Pane for an id that the user gave.
func (m *Mux) FindPane(id string) (*Pane, error) {
	if p := m.panes[id]; p != nil {
		return p, nil
	}
	return nil, fmt.Errorf("there is no pane %q; `paneward ls` lists them", id)
}

// FindWorkspace takes an id or a name that the user gave.
func (m *Mux) FindWorkspace(ref string) (*layout.Workspace, error) {
	if w := m.layout.Workspace(ref); w != nil {
		return w, nil
	}
	named := slices.DeleteFunc(slices.Clone(m.layout.Workspaces()), func(w *layout.Workspace) bool { return m.WorkspaceName(w) != ref })
	switch len(named) {
	case 0:
		return nil, fmt.Errorf("there is no workspace %q; `paneward ls` lists them", ref)
	case 1:
		return named[0], nil
	}
	return nil, fmt.Errorf("%d workspaces are called %q; use an id from `paneward ls`", len(named), ref)
}

// WorkspaceName is the user's name for a workspace, or else its first pane's folder.
func (m *Mux) WorkspaceName(w *layout.Workspace) string {
	if w.Kind() == layout.Dock {
		return "Dock"
	}
	first := w.Tree()
	for !first.IsLeaf() {
		first = first.First
	}
	return restore.WorkspaceName(w.Name(), m.panes[first.Pane].dir, m.settings.Home())
}

// AddSaved makes Deferred panes for ids that the layout has just been given.
func (m *Mux) AddSaved(panes []snapshot.Pane) {
	for _, saved := range panes {
		m.panes[saved.ID] = &Pane{emit: m.loop.Emit, id: saved.ID, name: saved.Name, dir: saved.Dir, command: saved.Command, rcFiles: saved.RCFiles, imported: saved.Import}
	}
	m.findCheckouts(panes)
}

// newPane makes a Deferred pane that is nowhere yet. The caller checks for room, and places it.
func (m *Mux) newPane(dir string) *Pane {
	id := m.layout.NewPaneID()
	m.AddSaved([]snapshot.Pane{{ID: id, Dir: dir}})
	return m.panes[id]
}

// Snapshot is the whole layout as it is saved.
func (m *Mux) Snapshot() snapshot.Layout {
	saved := m.layout.Saved()
	for _, p := range m.Panes() {
		saved.Panes = append(saved.Panes, m.saved(p))
	}
	return saved
}

func (m *Mux) saved(p *Pane) snapshot.Pane {
	s, _ := m.store.Carried(p.id)
	saved := snapshot.Pane{ID: p.id, Name: p.name, Dir: p.dir, Command: p.command, RCFiles: p.rcFiles && p.command != nil, Session: s.Key, Import: p.imported, Unread: p.unread}
	if p.job.Lasting {
		saved.Dir, saved.Command, saved.RCFiles = p.job.Dir, p.job.Command, true
	}
	if p.state == Exited {
		saved.Exited, saved.Exit, saved.ExitCode = true, p.problem, p.exitCode
	}
	return saved
}
