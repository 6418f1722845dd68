// Package layout says where every pane is: workspaces, the Dock, focus and
// order. It is plain data by pane id, and starts and stops nothing.
package layout

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/paneward/paneward/app/server/internal/change"
	"github.com/paneward/paneward/pane/split"
	"github.com/paneward/paneward/restore"
)

// Layout is every workspace, and the Dock. Each pane is in exactly one of them.
type Layout struct {
	emit func(change.Change)

	workspaces   []*Workspace
	current      *Workspace
	dock         *Workspace
	dockShown    bool
	dockRows     int
	sidebarWidth int
	homes        map[string]*Workspace // by pane

	nextPane, nextWorkspace int
	imported                []string
	emptied                 bool
	closed                  []Closed // the latest comes last
}

// New returns an empty layout, which tells emit of its changes.
func New(emit func(change.Change)) *Layout {
	return &Layout{emit: emit, dock: &Workspace{kind: Dock, id: restore.DockID}, homes: map[string]*Workspace{}}
}

// Workspaces lists them in the order of their numbers, without the Dock. Do not change the slice.
func (l *Layout) Workspaces() []*Workspace { return l.workspaces }

// Current is where the user was last, and so where a new terminal begins. It is nil if there is no workspace.
func (l *Layout) Current() *Workspace { return l.current }

// Dock is never nil, but may be empty.
func (l *Layout) Dock() *Workspace { return l.dock }

// DockShown reports whether the Dock is on screen.
func (l *Layout) DockShown() bool { return l.dockShown && l.dock.tree != nil }

// DockRows is the Dock's height, or 0 for the default.
func (l *Layout) DockRows() int { return l.dockRows }

// SidebarWidth is what the user has set, or 0 for the default.
func (l *Layout) SidebarWidth() int { return l.sidebarWidth }

// Home is the workspace that a pane is in, or nil.
func (l *Layout) Home(pane string) *Workspace { return l.homes[pane] }

// Workspace finds a workspace, or the Dock, by its id. It returns nil if there is none.
func (l *Layout) Workspace(id string) *Workspace {
	if id == l.dock.id {
		return l.dock
	}
	if at := slices.IndexFunc(l.workspaces, func(w *Workspace) bool { return w.id == id }); at >= 0 {
		return l.workspaces[at]
	}
	return nil
}

// Panes lists every pane in the order of the workspaces, with the Dock's last.
func (l *Layout) Panes() []string {
	panes := make([]string, 0, len(l.homes))
	for _, w := range l.workspaces {
		panes = append(panes, w.Panes()...)
	}
	return append(panes, l.dock.Panes()...)
}

// RoomFor returns an error unless that many more panes fit.
func (l *Layout) RoomFor(panes int) error {
	if len(l.homes)+panes > split.MaxPanes {
		return fmt.Errorf("paneward holds at most %d panes and has %d, so there is no room for %d more; close some first", split.MaxPanes, len(l.homes), panes)
	}
	return nil
}

// NewPaneID gives out an id that no pane has ever had.
func (l *Layout) NewPaneID() string { return restore.NewPaneID(&l.nextPane) }

// AddWorkspace puts a pane in a workspace of its own, at the end of the list.
func (l *Layout) AddWorkspace(name, pane string) {
	w := &Workspace{id: restore.NewWorkspaceID(&l.nextWorkspace), name: name, tree: split.Leaf(pane), focus: pane}
	l.workspaces, l.homes[pane], l.current = append(l.workspaces, w), w, cmp.Or(l.current, w)
	l.changed()
}

// Insert puts a pane beside another of the workspace, with a percentage of its room, or half if that is 0.
func (l *Layout) Insert(pane string, w *Workspace, beside string, dir split.Dir, percent int) {
	l.homes[pane] = w
	w.tree, w.focus, w.zoomed = w.tree.SplitOff(beside, dir, pane, float64(percent)/100), cmp.Or(w.focus, pane), false
	l.dockShown = l.dockShown || w.kind == Dock
	l.changed()
}

// Remove takes a pane out. If that empties a workspace, the workspace goes too:
// it is returned as gone, with the neighbour that takes its place, if any.
func (l *Layout) Remove(pane string) (gone, next *Workspace) {
	defer l.changed()
	w := l.homes[pane]
	delete(l.homes, pane)
	if w.focus == pane {
		w.focus = w.nextFocus()
	}
	w.tree, w.zoomed = w.tree.Remove(pane), false
	w.synced = w.synced && w.tree != nil && !w.tree.IsLeaf() // or a later split would be typed into unawares
	if w.tree != nil || w.kind == Dock {
		return nil, nil
	}
	at := slices.Index(l.workspaces, w)
	l.workspaces = slices.Delete(l.workspaces, at, at+1)
	if len(l.workspaces) > 0 {
		next = l.workspaces[max(at-1, 0)]
	}
	if l.current == w {
		l.current = next
	}
	return w, next
}

// MarkEdited says that the changes just made were the user's, and not a restore's own.
func (l *Layout) MarkEdited() {
	l.emit(change.LayoutEdited{})
	l.changed()
}

func (l *Layout) changed() { l.emit(change.LayoutChanged{}) }
