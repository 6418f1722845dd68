package mux

import (
	"github.com/paneward/paneward/app/server/internal/change"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/snapshot"
)

// Close is the one way to close panes that have run, all of one workspace or of
// the Dock. The journal has the close on disk before any process hears of it,
// so a crash in between cannot bring back what the user closed.
func (m *Mux) Close(panes ...*Pane) {
	m.store.SaveLayout(m.Snapshot()) // if these are the last, history gets a layout that has them
	home := m.layout.Home(panes[0].id)
	var saved []snapshot.Pane
	for _, p := range panes {
		saved = append(saved, m.saved(p))
	}
	m.layout.RememberClose(saved)

	for _, p := range panes {
		m.store.Record(journal.Event{Kind: journal.PaneClosed, Pane: p.id})
		m.remove(p)
		if screen := p.screen; screen != nil {
			m.store.WhenWritten(func(error) { screen.HangUp() })
		}
	}
	m.layout.MarkEdited()
	if len(m.panes) == 0 {
		m.layout.MarkEmptied()
		m.loop.Emit(change.LastPaneClosed{})
		return
	}
	m.EnsureWorkspace(panes[0].dir)
	m.Fit(home)
}

func (m *Mux) remove(p *Pane) {
	m.viewers.RemovePane(p.id)
	delete(m.panes, p.id)
	p.closed = true
	m.loop.Emit(change.PaneClosed{Pane: p.id})
}
