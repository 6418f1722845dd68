package server

import (
	"errors"
	"slices"

	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/pane"
	"github.com/paneward/paneward/pane/proc"
	"github.com/paneward/paneward/pane/split"
	"github.com/paneward/paneward/restore"
)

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
