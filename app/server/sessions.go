package server

import (
	"fmt"
	"slices"

	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/restore"
	"github.com/paneward/paneward/restore/survey"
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
			m.openSession(c, all[at])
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
		rows = append(rows, SessionRow(s, m.summaries[s.Key].Title))
	}
	return rows
}

// SessionRow is a session as the dialog and the command both show and filter it.
func SessionRow(s journal.Session, title string) dialog.SessionRow {
	return dialog.SessionRow{Agent: s.Agent, ID: s.ID, AgentTitle: hooks.Title(s.Agent), Title: title,
		Name: restore.FullName(s.Name), Folder: s.Launch.Dir, State: string(s.Phase), LastActive: s.LastActive}
}

// openSession goes to a live session and resumes any other. One that cannot be
// resumed is left as it stands, and gets no pane.
func (m *model) openSession(c *client, s journal.Session) {
	m.state.Recall(s)
	s, _ = m.state.Session(s.Key)
	m.examine([]journal.Session{s}, func(found []survey.Finding) {
		s, _ := m.state.Session(s.Key)
		if obstacle := found[0].Obstacle; obstacle != nil && s.Phase != journal.Live {
			m.warnOf(c, fmt.Errorf("cannot resume %s: %w", hooks.Title(s.Agent), obstacle))
			return
		}
		p, err := m.paneFor(s)
		if m.warnOf(c, err); err != nil {
			return
		}
		if s.Phase != journal.Live && !m.resuming(p) {
			m.resumeHere(c, p, m.tell(c))
		}
		m.focus(c, p)
	})
}
