package server

import (
	"slices"

	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/ui/dialog"
)

// titleBatch is how many transcripts are read between two updates of the list.
const titleBatch = 1000

// showSessions reopens the recovery list while sessions are left on it, and otherwise lists them all.
func (m *model) showSessions(c *client) {
	if len(m.postponedSessions()) > 0 {
		m.offerPostponed(c)
		return
	}
	m.listSessions(c)
}

func (m *model) listSessions(c *client) {
	// The dialog opens at once, so that it gets what the user types next.
	all := m.state.Sessions()
	list := dialog.NewSessions(m.dialogEnv(c), m.sessionRows(all))
	m.openDialog(c, list, func(intent dialog.Intent) {
		open, _ := intent.(dialog.OpenSession)
		if at := slices.IndexFunc(all, func(s journal.Session) bool { return s.Key == journal.Key(open) }); at >= 0 {
			m.resumeAnywhere(c, all[at], m.tell(c))
		}
	})
	var titles func(from, count int)
	titles = func(from, count int) {
		to := min(from+count, len(all))
		m.summarise(all[from:to], func() {
			if c.dialog.Dialog != dialog.Dialog(list) {
				return
			}
			list.SetRows(m.sessionRows(all))
			m.refreshDialog(c)
			if to < len(all) {
				titles(to, titleBatch)
			}
		})
	}
	m.read(func() step {
		stored, err := m.store.Sessions()
		return func() {
			m.warnOf(c, err)
			all = m.state.Merge(stored)
			titles(0, firstTitles)
		}
	})
}

func (m *model) sessionRows(sessions []journal.Session) []dialog.SessionRow {
	rows := make([]dialog.SessionRow, 0, len(sessions))
	for _, s := range sessions {
		if s.IsPlaceholder() || !s.Resumable && s.Phase != journal.Live {
			continue // there is no conversation to go to
		}
		rows = append(rows, dialog.SessionRow{Agent: s.Agent, ID: s.ID, AgentTitle: hooks.Title(s.Agent), Title: m.summaries[s.Key].Title,
			Name: s.Name.Label, Folder: s.Launch.Dir, State: string(s.Phase), LastActive: s.LastActive})
	}
	return rows
}
