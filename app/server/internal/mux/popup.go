package mux

import (
	"cmp"

	"github.com/paneward/paneward/app/server/internal/change"
	"github.com/paneward/paneward/app/server/internal/loop"
)

// OpenPopup starts a pane that is in no workspace, and that Pane does not find. Spec.From must be set.
// It takes the next pane id: an agent started in it is journaled under that id, and after a crash comes back in a pane.
func (m *Mux) OpenPopup(spec Spec, cols, rows int, done loop.Answer) *Pane {
	p := &Pane{emit: m.loop.Emit, id: m.layout.NewPaneID(), dir: spec.Dir, over: spec.From.id}
	m.popups[p.id] = p
	m.layout.MarkEdited()
	m.GiveScreen(p, cols, rows)
	m.startFirst(p, spec, done)
	return p
}

// DropPopup forgets a popup. Its screen is left for the caller to hang up.
func (m *Mux) DropPopup(p *Pane) {
	delete(m.popups, p.id)
	p.closed = true
	m.loop.Emit(change.PopupClosed{Pane: p.id})
}

// Popups counts those that are open.
func (m *Mux) Popups() int { return len(m.popups) }

// PaneOrPopup is Pane for what draws, or passes on keys.
func (m *Mux) PaneOrPopup(id string) *Pane { return cmp.Or(m.panes[id], m.popups[id]) }

func (m *Mux) panesAndPopups(yield func(*Pane) bool) {
	for _, kind := range []map[string]*Pane{m.panes, m.popups} {
		for _, p := range kind {
			if !yield(p) {
				return
			}
		}
	}
}
