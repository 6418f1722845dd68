package mux

import (
	"slices"

	"github.com/paneward/paneward/app/server/internal/layout"
	"github.com/paneward/paneward/pane/split"
)

// Move moves a pane, with its process and session, into a workspace or the
// Dock, or into a new workspace if to is nil.
func (m *Mux) Move(p *Pane, to *layout.Workspace) error {
	from := m.layout.Home(p.id)
	switch {
	case to == from, to == nil && from.Kind() == layout.Normal && from.Tree().IsLeaf():
		return nil
	case to == nil:
		m.viewers.RemovePane(p.id)
		m.layout.AddWorkspace("", p.id)
	default:
		dir, ok := m.wayToSplit(to)
		if !ok {
			return errNoRoom
		}
		m.viewers.RemovePane(p.id)
		m.layout.Insert(p.id, to, to.Focus(), dir, 0)
	}
	m.layout.MarkEdited()
	m.EnsureWorkspace(p.dir)
	m.Fit(from)
	m.Fit(m.layout.Home(p.id))
	return nil
}

// wayToSplit picks the better way to halve a workspace's focused pane, if it has room for either.
func (m *Mux) wayToSplit(w *layout.Workspace) (split.Dir, bool) {
	if w.Tree() == nil {
		return split.Row, true
	}
	geometry := m.viewers.Arrange(w)
	ways := []split.Dir{split.Row, split.Column}
	// A cell is about twice as tall as it is wide.
	if box, _ := geometry.Pane(w.Focus()); box.Content.W < 2*box.Content.H {
		slices.Reverse(ways)
	}
	at := slices.IndexFunc(ways, func(dir split.Dir) bool { return geometry.CanSplit(w.Focus(), dir) })
	return ways[max(at, 0)], at >= 0
}

// Fit sizes the panes of a workspace that nobody shows. The others are sized when they are drawn.
func (m *Mux) Fit(w *layout.Workspace) {
	if w.Tree() == nil || m.viewers.InView(w) {
		return
	}
	for _, box := range m.viewers.Arrange(w).Panes {
		if m.layout.Home(box.ID) == w && m.panes[box.ID].screen != nil {
			m.panes[box.ID].screen.Resize(box.Content.W, box.Content.H)
		}
	}
}
