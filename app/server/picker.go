package server

import (
	"slices"
	"strings"

	"github.com/paneward/paneward/app/action"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/restore"
	"github.com/paneward/paneward/restore/survey"
	"github.com/paneward/paneward/ui/dialog"
	"github.com/paneward/paneward/ui/theme"
)

// postpone notes sessions as left for later, so that the picker can be opened on them again.
func (m *model) postpone(sessions []journal.Session) {
	if m.recovery.postponed == nil {
		m.recovery.postponed = map[string]bool{}
	}
	for _, s := range sessions {
		m.recovery.postponed[s.Pane] = true
	}
}

// postponedSessions lists those left for later that still wait behind a banner.
func (m *model) postponedSessions() []journal.Session {
	return slices.DeleteFunc(restore.Candidates(m.state), func(s journal.Session) bool {
		return s.Suspended || !m.recovery.postponed[s.Pane] || !m.awaits(s)
	})
}

// offerPostponed opens the picker again.
func (m *model) offerPostponed(c *client) {
	m.withdraw(pausedNotice)
	m.examineForList(m.startOrder(m.postponedSessions()), func(found []survey.Finding) {
		header := theme.Count(len(found), "agent session") + " left for later."
		if key := m.config.Keymap.Chord(action.Sessions); key != "" {
			header += " Press " + key + " again for every session."
		}
		if len(found) > 0 {
			m.openPicker(c, header, found)
		}
	})
}

func (m *model) openPicker(c *client, header string, found []survey.Finding) {
	picker := dialog.NewPicker(m.dialogEnv(c), header, m.pickerRows(found), m.config.Recovery.StartNow)
	m.openDialog(c, picker, func(intent dialog.Intent) {
		chosen, _ := intent.(dialog.Recover)
		if busy := m.decide(found, chosen.Picks); len(busy) > 0 {
			m.warn(c, "Busy, so left behind the banner: "+strings.Join(busy, ", "))
		}
	})
	if len(found) > firstTitles {
		m.summarise(sessionsOf(found[firstTitles:]), func() {
			picker.SetRows(m.pickerRows(found))
			m.refreshDialog(c)
		})
	}
}

func rowID(key journal.Key) string { return key.Agent + " " + key.ID }

func (m *model) pickerRows(found []survey.Finding) []dialog.RecoverRow {
	var rows []dialog.RecoverRow
	for _, f := range m.stillLost(found) {
		s, summary := f.Session, m.summaries[f.Session.Key]
		row := dialog.RecoverRow{
			ID: rowID(s.Key), Workspace: m.nameOf(m.panes[s.Pane].home), Agent: hooks.Title(s.Agent), Folder: s.Launch.Dir,
			Conversation: dialog.Conversation{SessionID: s.ID, Title: summary.Title, LastPrompt: summary.LastPrompt,
				LastActive: s.LastActive, Command: f.Plan.Argv},
			Notices: f.Plan.Notices, Bypass: f.Plan.Bypass, Guess: f.Guess, OnScreen: m.onScreen(s.Pane),
		}
		for i, match := range f.Matches {
			command := slices.Clone(f.Plan.Argv)
			for j := range command {
				command[j] = strings.ReplaceAll(command[j], f.Matches[0].ID, match.ID)
			}
			conversation := dialog.Conversation{SessionID: match.ID, Title: match.Title, LastPrompt: match.LastPrompt,
				LastActive: match.Active, Command: command}
			if i == 0 {
				row.Conversation = conversation
			} else {
				row.Alternatives = append(row.Alternatives, conversation)
			}
		}
		if f.Obstacle != nil {
			row.Reason, row.Notices = f.Obstacle.Reason, []string{f.Obstacle.Error()}
		} else if s.Failure != "" {
			row.Note, row.Notices = "last resume failed", append([]string{s.Failure}, row.Notices...)
		}
		rows = append(rows, row)
	}
	return rows
}
