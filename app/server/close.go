package server

import (
	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/snapshot"
)

// maxReopenable is how many closes can be undone.
const maxReopenable = 20

// closedPanes is what one close took away: part of a workspace, or all of it.
type closedPanes struct {
	home  *workspace
	was   workspace // before the close
	panes []snapshot.Pane
}

// closePanes is the one close path, for panes of one workspace or of the Dock.
// The journal has the close on disk before any process hears of it, so a crash
// in between cannot bring back what the user closed.
func (m *model) closePanes(panes []*slot, done answer) {
	m.save() // so that richest includes them
	home := panes[0].home
	undo := closedPanes{home: home, was: *home}
	for _, p := range panes {
		s, _ := m.state.Carried(p.id)
		undo.panes = append(undo.panes, snapshot.Pane{ID: p.id, Dir: p.dir, Command: p.command, Session: s.Key, Import: p.queued})
		m.record(journal.Event{Kind: journal.PaneClosed, Pane: p.id})
		m.pacer.Remove(p.id)
		m.lift(p)
		delete(m.panes, p.id)
		if screen := p.screen; screen != nil {
			m.writer.then(screen.HangUp)
		}
	}
	m.closed = append(m.closed[max(0, len(m.closed)+1-maxReopenable):], undo)
	m.edited()
	if len(m.panes) == 0 {
		m.emptied = true
		m.stop(ending{how: allClosed, done: done})
		return
	}
	m.keepAWorkspace(panes[0].dir)
	m.fit(home)
	m.pump()
	done(wire.Reply{})
}
