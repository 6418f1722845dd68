// Package viewers is what the lower parts of the server may know of the attached
// terminals: how large each is, and what it shows. It is plain data, and draws nothing.
package viewers

import (
	"cmp"
	"slices"

	"github.com/paneward/paneward/app/server/internal/change"
	"github.com/paneward/paneward/app/server/internal/layout"
	"github.com/paneward/paneward/pane/split"
	"github.com/paneward/paneward/ui"
)

// The size that panes get while no terminal is attached.
const detachedCols, detachedRows = 200, 50

// Viewers is the list of them, the one used last first.
type Viewers struct {
	layout *layout.Layout
	emit   func(change.Change)
	all    []*Viewer
}

// New returns an empty list, which tells emit of its changes.
func New(l *layout.Layout, emit func(change.Change)) *Viewers { return &Viewers{layout: l, emit: emit} }

// Add puts a new viewer first. It shows the current workspace.
func (vs *Viewers) Add(cols, rows int) *Viewer {
	v := &Viewer{layout: vs.layout, emit: vs.emit, workspace: vs.layout.Current(), cols: min(cols, maxCols), rows: min(rows, maxRows)}
	vs.all = slices.Insert(vs.all, 0, v)
	vs.emit(change.ViewerAttached{})
	return v
}

// Remove drops a viewer.
func (vs *Viewers) Remove(v *Viewer) {
	vs.all = slices.DeleteFunc(vs.all, func(other *Viewer) bool { return other == v })
	vs.emit(change.ViewersChanged{})
}

// All lists the viewers. Do not change the slice.
func (vs *Viewers) All() []*Viewer { return vs.all }

// Latest is the viewer that was used last, or nil. Commands act for it, and a
// pane that several show takes its size.
func (vs *Viewers) Latest() *Viewer {
	if len(vs.all) == 0 {
		return nil
	}
	return vs.all[0]
}

// Any reports whether a terminal is attached.
func (vs *Viewers) Any() bool { return len(vs.all) > 0 }

// Promote makes a viewer the Latest, and reports whether it was not before.
func (vs *Viewers) Promote(v *Viewer) bool {
	at := slices.Index(vs.all, v)
	if at <= 0 {
		return false
	}
	vs.all = slices.Insert(slices.Delete(vs.all, at, at+1), 0, v)
	vs.layout.SetCurrent(v.Workspace())
	return true
}

// Focus gives a pane the keyboard of a viewer, which may be nil. A pane that does not exist is ignored.
func (vs *Viewers) Focus(v *Viewer, pane string) {
	w := vs.layout.Home(pane)
	if w == nil {
		return
	}
	if v != nil {
		v.inDock = w.Kind() == layout.Dock
		if !v.inDock && v.workspace != w {
			v.last, v.workspace = v.workspace, w
		}
	}
	vs.layout.Focus(pane)
}

// RemovePane takes a pane out of the layout. Viewers of a workspace that goes
// with it return to the one they showed before, or else move to its neighbour.
func (vs *Viewers) RemovePane(pane string) {
	current := vs.layout.Current()
	gone, next := vs.layout.Remove(pane)
	if gone == nil {
		return
	}
	for _, v := range vs.all {
		if v.last == gone {
			v.last = nil
		}
		if v.workspace == gone {
			v.workspace, v.last = cmp.Or(v.last, next), nil
		}
	}
	if current == gone && vs.Any() {
		vs.layout.SetCurrent(vs.Latest().workspace)
	}
}

// Handle keeps each viewer where a change has left it. One whose Dock was
// hidden does not jump back there when a script shows it again.
func (vs *Viewers) Handle(c change.Change) {
	if _, ok := c.(change.LayoutChanged); ok {
		for _, v := range vs.all {
			v.workspace, v.inDock = v.Workspace(), v.inDock && vs.layout.DockShown()
		}
	}
}

// InView reports whether some viewer is on a workspace. Any viewer counts for the Dock, shown or not.
func (vs *Viewers) InView(w *layout.Workspace) bool {
	return slices.ContainsFunc(vs.all, func(v *Viewer) bool { return v.Workspace() == w || w.Kind() == layout.Dock })
}

// Attended reports whether some terminal has the focus.
func (vs *Viewers) Attended() bool {
	return slices.ContainsFunc(vs.all, func(v *Viewer) bool { return !v.blurred })
}

// Unshown is the current workspace if no viewer is on it, else the first that none is on, else the current one all the same.
func (vs *Viewers) Unshown() *layout.Workspace {
	current := vs.layout.Current()
	if current == nil || !vs.InView(current) {
		return current
	}
	if at := slices.IndexFunc(vs.layout.Workspaces(), func(w *layout.Workspace) bool { return !vs.InView(w) }); at >= 0 {
		return vs.layout.Workspaces()[at]
	}
	return current
}

// Watching reports whether a pane is on a screen that has the user's attention, and not behind a dialog.
func (vs *Viewers) Watching(pane string) bool {
	return slices.ContainsFunc(vs.all, func(v *Viewer) bool { return !v.blurred && !v.covered && v.Shows(pane) })
}

// Arrange lays a workspace out, unzoomed, as the latest viewer would see it.
func (vs *Viewers) Arrange(w *layout.Workspace) ui.Geometry {
	frame := ui.Layout{Width: detachedCols, Height: detachedRows}
	if vs.Any() {
		frame = vs.Latest().Frame()
	}
	frame.Zoomed, frame.Focus, frame.Popup = "", "", ui.Popup{}
	if w.Kind() == layout.Dock {
		frame.Tree, frame.Dock = cmp.Or(frame.Tree, split.Leaf("-")), w.Tree()
	} else {
		frame.Tree = w.Tree()
	}
	return frame.Arrange()
}

// PaneSize is the size for a screen that a pane gets now.
func (vs *Viewers) PaneSize(pane string) (cols, rows int) {
	for _, v := range vs.all {
		if box, ok := v.Frame().Arrange().Pane(pane); ok {
			return box.Content.W, box.Content.H
		}
	}
	if box, ok := vs.Arrange(vs.layout.Home(pane)).Pane(pane); ok {
		return box.Content.W, box.Content.H
	}
	return 80, 24
}
