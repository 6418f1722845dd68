package server

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/paneward/paneward/pane/split"
	"github.com/paneward/paneward/restore"
	"github.com/paneward/paneward/snapshot"
)

const (
	dockID   = restore.DockID
	maxPanes = split.MaxPanes
)

// workspace is one screenful of panes. The Dock is one too, outside the list.
type workspace struct {
	id, name         string
	tree             *split.Node
	focus, lastFocus string
	zoomed           bool
}

// layout says where every pane is. It starts and stops nothing.
type layout struct {
	workspaces []*workspace
	current    *workspace // where the user was last, and so where a new client begins
	dock       *workspace
	dockShown  bool
	dockRows   int
	panes      map[string]*slot

	nextPane, nextWorkspace int
	imported                []string
	emptied                 bool
}

func (l *layout) findPane(id string) (*slot, error) {
	if p := l.panes[id]; p != nil {
		return p, nil
	}
	return nil, fmt.Errorf("there is no pane %q; `paneward ls` lists them", id)
}

// findWorkspace takes an id or a name.
func (m *model) findWorkspace(ref string) (*workspace, error) {
	if ref == dockID {
		return m.dock, nil
	}
	var named []*workspace
	for _, w := range m.workspaces {
		if w.id == ref {
			return w, nil
		}
		if m.nameOf(w) == ref {
			named = append(named, w)
		}
	}
	switch len(named) {
	case 0:
		return nil, fmt.Errorf("there is no workspace %q; `paneward ls` lists them", ref)
	case 1:
		return named[0], nil
	}
	return nil, fmt.Errorf("%d workspaces are called %q; use an id from `paneward ls`", len(named), ref)
}

func (m *model) nameOf(w *workspace) string {
	if w == m.dock {
		return "Dock"
	}
	first := w.tree
	for !first.IsLeaf() {
		first = first.First
	}
	return restore.WorkspaceName(w.name, m.panes[first.Pane].dir, m.host.Home)
}

func (l *layout) panesOf(w *workspace) []*slot {
	ids := w.tree.Panes()
	panes := make([]*slot, len(ids))
	for i, id := range ids {
		panes[i] = l.panes[id]
	}
	return panes
}

// allPanes lists the panes in the order of the sidebar, with the Dock's last.
func (l *layout) allPanes() []*slot {
	panes := make([]*slot, 0, len(l.panes))
	for _, w := range l.workspaces {
		panes = append(panes, l.panesOf(w)...)
	}
	return append(panes, l.panesOf(l.dock)...)
}

func (l *layout) roomFor(panes int) error {
	if len(l.panes)+panes > maxPanes {
		return fmt.Errorf("paneward holds at most %d panes and has %d, so there is no room for %d more; close some first", maxPanes, len(l.panes), panes)
	}
	return nil
}

// newSlot makes a pane that is nowhere yet. The caller checks roomFor, and places it.
func (l *layout) newSlot(dir string) *slot {
	p := &slot{id: restore.NewPaneID(&l.nextPane), dir: dir}
	l.panes[p.id] = p
	return p
}

// newWorkspace puts a pane in a workspace of its own, at the end.
func (l *layout) newWorkspace(name string, p *slot) {
	p.home = &workspace{id: restore.NewWorkspaceID(&l.nextWorkspace), name: name, tree: split.Leaf(p.id), focus: p.id}
	l.workspaces = append(l.workspaces, p.home)
	l.current = cmp.Or(l.current, p.home)
}

// insert puts a pane beside another of the workspace.
func (l *layout) insert(p *slot, w *workspace, beside string, dir split.Dir) {
	p.home, w.tree, w.zoomed = w, w.tree.Split(beside, dir, p.id), false
	w.focus = cmp.Or(w.focus, p.id)
	l.dockShown = l.dockShown || w == l.dock
}

// lift takes a pane out of its workspace, and drops the workspace if that empties it.
func (m *model) lift(p *slot) {
	w := p.home
	if w.focus == p.id {
		order := w.tree.Panes()
		switch at := slices.Index(order, p.id); {
		case w.lastFocus != p.id && w.tree.Has(w.lastFocus):
			w.focus = w.lastFocus
		case at > 0:
			w.focus = order[at-1]
		case len(order) > 1:
			w.focus = order[1]
		default:
			w.focus = ""
		}
	}
	w.tree, w.zoomed = w.tree.Remove(p.id), false
	if w.tree != nil || w == m.dock {
		return
	}
	at := slices.Index(m.workspaces, w)
	m.workspaces = slices.Delete(m.workspaces, at, at+1)
	var next *workspace
	if len(m.workspaces) > 0 {
		next = m.workspaces[max(at-1, 0)]
	}
	for _, c := range m.clients {
		c.forget(w, next)
	}
	if m.current == w {
		if m.current = next; len(m.clients) > 0 {
			m.current = m.clients[0].workspace
		}
	}
}

// graft adds a saved layout's workspaces and Dock panes, with no process yet.
// Its ids must be unused.
func (l *layout) graft(saved snapshot.Layout) {
	for _, p := range saved.Panes {
		l.panes[p.ID] = &slot{id: p.ID, dir: p.Dir, command: p.Command, queued: p.Import}
	}
	for _, s := range saved.Workspaces {
		w := &workspace{id: s.ID, name: s.Name, tree: s.Tree, focus: s.Focus, zoomed: s.Zoomed}
		l.workspaces = append(l.workspaces, w)
		l.house(w)
		if l.current == nil && (s.ID == saved.Current || saved.Current == "") {
			l.current = w
		}
	}
	if l.current == nil && len(l.workspaces) > 0 {
		l.current = l.workspaces[0]
	}
	if saved.Dock.Tree != nil {
		if l.dock.tree == nil {
			l.dock.focus, l.dockShown, l.dockRows = saved.Dock.Focus, saved.Dock.Shown, saved.Dock.Size
		}
		l.dock.tree = split.Join(split.Row, 0.5, l.dock.tree, saved.Dock.Tree)
		l.house(l.dock)
	}
}

func (l *layout) house(w *workspace) {
	for _, p := range l.panesOf(w) {
		p.home = w
	}
	if !w.tree.Has(w.focus) {
		w.focus = w.tree.Panes()[0]
	}
}

// snapshot is the layout as it is saved. It shares only what never changes.
func (m *model) snapshot() snapshot.Layout {
	saved := snapshot.Layout{
		Dock:     snapshot.Dock{Tree: m.dock.tree, Focus: m.dock.focus, Shown: m.dockShown, Size: m.dockRows},
		NextPane: m.nextPane, NextWorkspace: m.nextWorkspace, Emptied: m.emptied, Imported: slices.Clip(m.imported),
	}
	if m.current != nil {
		saved.Current = m.current.id
	}
	for _, w := range m.workspaces {
		saved.Workspaces = append(saved.Workspaces, snapshot.Workspace{ID: w.id, Name: w.name, Tree: w.tree, Focus: w.focus, Zoomed: w.zoomed})
	}
	for _, p := range m.allPanes() {
		s, _ := m.state.Carried(p.id)
		pane := snapshot.Pane{ID: p.id, Dir: p.dir, Command: p.command, Session: s.Key, Exited: p.phase == exited, Import: p.queued}
		if pane.Exited {
			pane.Exit = p.problem
		}
		saved.Panes = append(saved.Panes, pane)
	}
	return saved
}
