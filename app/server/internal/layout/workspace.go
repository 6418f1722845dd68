package layout

import (
	"slices"

	"github.com/paneward/paneward/pane/split"
)

// Kind says where on the screen a workspace goes.
type Kind int

// The kinds.
const (
	Normal Kind = iota // one of the list, shown one at a time
	Dock               // below whichever of those is shown; it may be empty
)

// Workspace is one tree of panes. Only its Layout changes it.
type Workspace struct {
	kind             Kind
	id, name         string
	project          string
	tree             *split.Node
	focus, lastFocus string
	zoomed, synced   bool
}

// Kind says whether it is the Dock.
func (w *Workspace) Kind() Kind { return w.kind }

// ID is what commands call it.
func (w *Workspace) ID() string { return w.id }

// Name is the user's name for it, or "".
func (w *Workspace) Name() string { return w.name }

// Project is the folder that it was opened as a project from, or "".
func (w *Workspace) Project() string { return w.project }

// Tree is its splits. It is nil for an empty Dock, and for a workspace that has been removed.
func (w *Workspace) Tree() *split.Node { return w.tree }

// Panes lists its panes in reading order.
func (w *Workspace) Panes() []string { return w.tree.Panes() }

// Focus is the pane that gets the keys while the workspace does.
func (w *Workspace) Focus() string { return w.focus }

// LastFocus is the pane that had the focus before, if it is still there.
func (w *Workspace) LastFocus() (pane string, ok bool) { return w.lastFocus, w.tree.Has(w.lastFocus) }

// Zoomed reports whether its focused pane fills it alone.
func (w *Workspace) Zoomed() bool { return w.zoomed }

// Synced reports whether what is typed into one of its panes goes to all. That is never saved.
func (w *Workspace) Synced() bool { return w.synced }

// nextFocus is the pane to focus when the focused one leaves.
func (w *Workspace) nextFocus() string {
	order := w.Panes()
	switch at := slices.Index(order, w.focus); {
	case w.lastFocus != w.focus && w.tree.Has(w.lastFocus):
		return w.lastFocus
	case at > 0:
		return order[at-1]
	case len(order) > 1:
		return order[1]
	}
	return ""
}

// Cycle returns the item some places from another, going round at the ends.
func Cycle[T comparable](items []T, from T, by int) T {
	return items[(slices.Index(items, from)+by+len(items))%len(items)]
}
