package server

import (
	"errors"
	"slices"

	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/pane"
	"github.com/paneward/paneward/pane/proc"
	"github.com/paneward/paneward/pane/split"
	"github.com/paneward/paneward/restore"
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

// reopen undoes the last close. The panes come back under new ids, since the
// journal holds the old ones closed for good, and their conversations resume.
func (m *model) reopen(c *client) error {
	if len(m.closed) == 0 {
		return errors.New("nothing has been closed since paneward started; the sessions list has older conversations")
	}
	undo := m.closed[len(m.closed)-1]
	if err := m.roomFor(len(undo.panes)); err != nil {
		return err
	}
	m.closed = m.closed[:len(m.closed)-1]

	renamed := map[string]string{}
	for _, old := range undo.panes {
		p := m.newSlot(old.Dir)
		p.command, p.queued, renamed[old.ID] = old.Command, old.Import, p.id
		if s, known := m.state.Session(old.Session); known && s.Phase == journal.Closed && s.Resumable {
			m.record(journal.Event{Kind: journal.Placed, Key: s.Key, Pane: p.id})
			m.record(journal.Event{Kind: journal.Suspended, Key: s.Key})
			m.holdUntilGone(p, s.Owner)
		}
	}
	back := m.putBack(undo, renamed)
	m.edited()
	m.focus(c, back)
	return nil
}

// holdUntilGone keeps a reopened pane from resuming while its old agent is still on its way out.
func (m *model) holdUntilGone(p *slot, owner journal.Process) {
	p.preparing = true
	m.do(func() step {
		waitFor(2*pane.Grace, proc.ID(owner))
		return func() {
			p.preparing = false
			m.redraw()
		}
	})
}

// putBack restores the old tree if the rest of it still stands, and returns the pane to focus.
func (m *model) putBack(undo closedPanes, renamed map[string]string) *slot {
	w := undo.home
	if w != m.dock && !slices.Contains(m.workspaces, w) {
		w.id = restore.NewWorkspaceID(&m.nextWorkspace)
		m.workspaces = append(m.workspaces, w)
	}
	// Earlier closes in this workspace remember these panes by their old ids.
	rename := func(id string) string {
		if fresh, ok := renamed[id]; ok {
			return fresh
		}
		return id
	}
	for i := range m.closed {
		m.closed[i].was.tree = m.closed[i].was.tree.Rename(rename)
	}
	isNew := func(id string) bool { return m.panes[id] != nil && m.panes[id].home == nil }
	old := undo.was.tree.Rename(rename)
	if slices.Equal(old.Filter(func(id string) bool { return !isNew(id) }).Panes(), w.tree.Panes()) {
		w.tree = old
	} else {
		w.tree = split.Join(split.Row, 0.5, w.tree, old.Filter(isNew))
	}
	w.zoomed = false
	m.house(w)
	if fresh, ok := renamed[undo.was.focus]; ok {
		return m.panes[fresh]
	}
	return m.panes[renamed[undo.panes[0].ID]]
}
