package layout

import (
	"fmt"
	"slices"

	"github.com/paneward/paneward/app/server/internal/change"
	"github.com/paneward/paneward/pane/split"
)

// Focus gives a pane the focus of its workspace, and brings that into view.
func (l *Layout) Focus(pane string) {
	w := l.homes[pane]
	if w.focus != pane {
		w.lastFocus, w.focus, w.zoomed = w.focus, pane, false
	}
	if w.kind == Dock {
		l.dockShown = true
	} else {
		l.current = w
	}
	l.emit(change.PaneFocused{Pane: pane})
	l.changed()
}

// SetCurrent notes where the user is now.
func (l *Layout) SetCurrent(w *Workspace) {
	l.current = w
	l.changed()
}

// SetZoomed lets a workspace's focused pane fill it, or ends that. A lone pane does not zoom.
func (l *Layout) SetZoomed(w *Workspace, zoomed bool) {
	w.zoomed = zoomed && !w.tree.IsLeaf()
	l.changed()
}

// SetSynced has typing go to all the panes of a workspace, or ends that.
func (l *Layout) SetSynced(w *Workspace, synced bool) {
	w.synced = synced
	l.changed()
}

// HideDock takes the Dock off the screen. Its panes keep running.
func (l *Layout) HideDock() {
	l.dockShown = false
	l.changed()
}

// SetDockRows sets the Dock's height.
func (l *Layout) SetDockRows(rows int) {
	l.dockRows = rows
	l.MarkEdited()
}

// SetSidebarWidth sets it for every terminal. That is no edit, since it says nothing about which panes the user wants.
func (l *Layout) SetSidebarWidth(width int) {
	l.sidebarWidth = width
	l.changed()
}

// Reshape gives a workspace another tree of the same panes.
func (l *Layout) Reshape(w *Workspace, tree *split.Node) {
	w.tree = tree
	l.MarkEdited()
}

// Swap exchanges a pane with the one some places on in its workspace.
func (l *Layout) Swap(pane string, by int) {
	w := l.homes[pane]
	w.zoomed = false
	l.Reshape(w, w.tree.Swap(pane, Cycle(w.Panes(), pane, by)))
}

// Rename names a workspace. With "" it is named after its first pane's folder again.
func (l *Layout) Rename(w *Workspace, name string) {
	w.name = name
	l.MarkEdited()
}

// Rotate moves every pane of a workspace by one place. As in tmux, the focus stays where it is on screen.
func (l *Layout) Rotate(w *Workspace, by int) {
	w.lastFocus, w.focus, w.zoomed = w.focus, Cycle(w.Panes(), w.focus, by), false
	l.Reshape(w, w.tree.Rotate(by))
	l.emit(change.PaneFocused{Pane: w.focus})
}

// Number is a workspace's place in the list, counted from 1. It is 0 for the Dock, and for one that is gone.
func (l *Layout) Number(w *Workspace) int { return slices.Index(l.workspaces, w) + 1 }

// Renumber moves a workspace to another place in the list.
func (l *Layout) Renumber(w *Workspace, number int) error {
	from := l.Number(w)
	if from == 0 {
		return fmt.Errorf("%s is not in the list of workspaces", w.id)
	}
	if number < 1 || number > len(l.workspaces) {
		return fmt.Errorf("there is no place %d; give a number from 1 to %d", number, len(l.workspaces))
	}
	l.workspaces = slices.Insert(slices.Delete(l.workspaces, from-1, from), number-1, w)
	l.MarkEdited()
	return nil
}
