package server

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/restore"
	"github.com/paneward/paneward/snapshot"
	"github.com/paneward/paneward/ui/dialog"
	"github.com/paneward/paneward/ui/theme"
)

// write runs a task on the writer's goroutine, and then its step in Update.
func (m *model) write(task func() step) {
	result := make(chan step, 1)
	m.writer.then(func() {
		m.writer.wrote()
		result <- task()
	})
	m.do(func() step { return <-result })
}

func (m *model) saveSnapshot(name string, done answer) {
	present := m.snapshot()
	m.write(func() step {
		entry, err := m.history.SaveNamed(name, present, time.Now())
		return func() { done.with(wire.Reply{ID: entry.ID}, err) }
	})
}

func (m *model) deleteSnapshot(ref string, done answer) {
	m.write(func() step {
		err := m.history.Delete(ref)
		return func() { done.with(wire.Reply{}, err) }
	})
}

// restoreSnapshot adds a saved layout, or one of its workspaces, to the present one. It ends nothing.
func (m *model) restoreSnapshot(c *client, r wire.Snapshot, done answer) {
	present, home := m.snapshot(), m.host.Home
	m.write(func() step {
		// Reading comes first, as archiving may rotate the entry out.
		_, saved, err := m.history.Get(r.Ref)
		if err == nil && r.Workspace != "" {
			saved, err = restore.OneWorkspace(saved, r.Workspace, home)
		}
		if err == nil {
			err = m.history.Archive(present, time.Now())
		}
		var sessions []journal.Session
		for _, p := range saved.Panes {
			if s, found := m.stored(p.Session); found {
				sessions = append(sessions, s)
			}
		}
		return func() {
			if err = cmp.Or(err, m.roomFor(len(saved.Panes))); err != nil {
				done.fail(err)
				return
			}
			for _, s := range sessions {
				m.state.Recall(s)
			}
			done(m.addLayout(c, saved))
		}
	})
}

// addLayout brings in a layout from history or from another tool, under new ids.
func (m *model) addLayout(c *client, saved snapshot.Layout) wire.Reply {
	saved = restore.Renumber(saved, &m.nextPane, &m.nextWorkspace)
	m.graft(saved)
	added := saved.Richness()
	added.Agents = 0
	var paced []journal.Session
	for _, p := range saved.Panes {
		s, known := m.state.Session(p.Session)
		if !known || !restore.Returns(s, m.panes[s.Pane] != nil) {
			continue
		}
		added.Agents++
		m.record(journal.Event{Kind: journal.Placed, Key: s.Key, Pane: p.ID})
		if s.Phase == journal.Interrupted { // what the user ended or closed waits behind the banner
			m.record(journal.Event{Kind: journal.Suspended, Key: s.Key})
			s.Pane = p.ID
			paced = append(paced, s)
		}
	}
	m.keepAWorkspace(m.host.Home)
	m.edited()
	if w, err := m.findWorkspace(saved.Current); err == nil && c != nil {
		m.show(c, w)
	}
	if len(m.clients) > 0 {
		m.startFirst(paced)
	}
	m.followQueued()
	return wire.Reply{Added: added}
}

func (m *model) askToSaveSnapshot(c *client) {
	m.prompt(c, "Save the layout as", "", func(name string) {
		m.saveSnapshot(name, m.tell(c).noting("Saved as "+name))
	})
}

// showSnapshots opens the dialog, and opens it again after a save or a delete.
func (m *model) showSnapshots(c *client) {
	m.read(func() step {
		entries, err := m.history.List()
		return func() {
			if m.warnOf(c, err); err == nil {
				m.openSnapshots(c, entries)
			}
		}
	})
}

func (m *model) openSnapshots(c *client, entries []snapshot.Entry) {
	again := func(reply wire.Reply) {
		m.tell(c)(reply)
		m.showSnapshots(c)
	}
	list := dialog.NewSnapshots(m.dialogEnv(c), snapshotRows(entries))
	m.openDialog(c, list, func(intent dialog.Intent) {
		switch intent := intent.(type) {
		case dialog.RestoreSnapshot:
			m.restoreSnapshot(c, wire.Snapshot{Ref: intent.ID, Workspace: intent.Workspace}, func(reply wire.Reply) {
				reply.Notices = []string{fmt.Sprintf("Added %s with %s",
					theme.Count(reply.Added.Workspaces, "workspace"), theme.Count(reply.Added.Panes, "pane"))}
				m.tell(c)(reply)
			})
		case dialog.SaveSnapshot:
			m.saveSnapshot(intent.Name, again)
		case dialog.DeleteSnapshot:
			m.deleteSnapshot(intent.ID, again)
		}
	})
	c.dialog.moved = func() {
		id, needed := list.Needs()
		if !needed {
			return
		}
		home := m.host.Home
		m.do(func() step {
			_, saved, err := m.history.Get(id)
			return func() {
				list.SetLayout(id, preview(saved, home), err)
				m.refreshDialog(c)
			}
		})
	}
	c.dialog.moved()
}

func snapshotRows(entries []snapshot.Entry) []dialog.SnapshotRow {
	rows := make([]dialog.SnapshotRow, len(entries))
	for i, e := range entries {
		rows[i] = dialog.SnapshotRow{ID: e.ID, Name: e.Name, Created: e.Created, Workspaces: e.Workspaces, Panes: e.Panes, Agents: e.Agents}
	}
	if at := slices.IndexFunc(entries, func(e snapshot.Entry) bool { return e.Name == "" }); at >= 0 {
		rows[at].Note = "previous"
	}
	return rows
}

func preview(saved snapshot.Layout, home string) []dialog.Workspace {
	labels := make(map[string]string, len(saved.Panes))
	for _, p := range saved.Panes {
		switch {
		case p.Session.Agent != "":
			labels[p.ID] = hooks.Title(p.Session.Agent)
		case len(p.Command) > 0:
			labels[p.ID] = theme.Command(p.Command)
		default:
			labels[p.ID] = theme.ShortPath(p.Dir, home)
		}
	}
	var workspaces []dialog.Workspace
	for _, w := range saved.Workspaces {
		workspaces = append(workspaces, dialog.Workspace{ID: w.ID, Name: restore.SavedName(saved, w, home), Tree: w.Tree, Labels: labels})
	}
	if saved.Dock.Tree != nil {
		workspaces = append(workspaces, dialog.Workspace{ID: restore.DockID, Name: "Dock", Tree: saved.Dock.Tree, Labels: labels})
	}
	return workspaces
}

// rewrite puts back, after a repair, what memory knows and the backup may not.
func (m *model) rewrite() {
	m.read(func() step {
		stored, err := m.store.Load()
		if err != nil {
			stored = journal.NewState(nil, nil)
		}
		return func() { m.writer.commit(m.state.Shortfall(stored)...) }
	})
	m.changed()
}
