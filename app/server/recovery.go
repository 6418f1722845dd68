package server

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/paneward/paneward/app/action"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/restore"
	"github.com/paneward/paneward/restore/survey"
	"github.com/paneward/paneward/ui/dialog"
	"github.com/paneward/paneward/ui/theme"
)

// firstTitles is how many transcripts are read before a list opens; the rest follow.
const firstTitles = 50

// recovery is the launch's business with the sessions that it found interrupted.
type recovery struct {
	// pending holds their panes back until a client has attached and it is decided.
	pending bool
	opening restore.Opening
	found   []survey.Finding // nil until examined
	stopped time.Time
	// postponed are those that the user left for later.
	postponed []journal.Key
}

// beginRecovery examines the candidates while the first client is still attaching.
func (m *model) beginRecovery(opening restore.Opening, stopped time.Time) {
	lost := restore.Candidates(m.state)
	if len(lost) == 0 {
		return
	}
	if lost[0].LastActive.After(stopped) {
		stopped = lost[0].LastActive
	}
	m.recovery = recovery{pending: true, opening: opening, stopped: stopped}
	m.examineForList(m.startOrder(lost), func(found []survey.Finding) {
		m.recovery.found = found
		for _, c := range m.clients {
			m.offerRecovery(c)
		}
	})
}

func (m *model) startOrder(sessions []journal.Session) []journal.Session {
	return restore.StartOrder(sessions, m.onScreen)
}

func (m *model) onScreen(id string) bool {
	p := m.panes[id]
	return p != nil && (p.home == m.current || p.home == m.dock)
}

// examineForList is examine, with the titles that a list shows first.
func (m *model) examineForList(sessions []journal.Session, then func([]survey.Finding)) {
	m.examine(sessions, func(found []survey.Finding) {
		m.summarise(sessionsOf(found[:min(len(found), firstTitles)]), func() { then(found) })
	})
}

func sessionsOf(found []survey.Finding) []journal.Session {
	sessions := make([]journal.Session, len(found))
	for i, f := range found {
		sessions[i] = f.Session
	}
	return sessions
}

// summarise reads titles from transcripts. They are kept in memory only.
func (m *model) summarise(sessions []journal.Session, then func()) {
	host := m.host
	m.do(func() step {
		summaries := make([]hooks.Summary, len(sessions))
		for i, s := range sessions {
			summaries[i] = survey.Summary(host, s)
		}
		return func() {
			for i, s := range sessions {
				m.summaries[s.Key] = summaries[i]
			}
			m.redraw()
			then()
		}
	})
}

// offerRecovery goes on with a pending recovery now that a client is there.
func (m *model) offerRecovery(c *client) {
	r := m.recovery
	if !r.pending || r.found == nil {
		return
	}
	found := m.stillLost(r.found)
	// An agent that left no conversation behind was never prompted.
	worthAsking := slices.ContainsFunc(found, func(f survey.Finding) bool { return !f.Likeliest().IsPlaceholder() })
	switch {
	case r.opening == restore.CarryOn:
		m.proceed()
	case r.opening == restore.Ask && worthAsking:
		header := fmt.Sprintf("paneward stopped unexpectedly %s with %s open.",
			theme.Age(time.Now(), r.stopped), theme.Count(len(found), "agent session"))
		m.openPicker(c, header, found)
	case r.opening == restore.RecoverAll:
		var picks []dialog.Pick
		for _, f := range found {
			if f.Obstacle == nil && !f.Guess && f.Session.Failure == "" {
				picks = append(picks, dialog.Pick{ID: rowID(f.Session.Key)})
			}
		}
		m.decide(found, picks)
	default:
		m.decide(found, nil)
	}
}

// stillLost drops what a command has resumed or closed in the meantime.
func (m *model) stillLost(found []survey.Finding) []survey.Finding {
	return slices.DeleteFunc(slices.Clone(found), func(f survey.Finding) bool {
		p := m.panes[f.Session.Pane]
		if p == nil {
			return true
		}
		s, ok := m.waiting(p)
		return !ok || s.Key != f.Session.Key
	})
}

// decide marks the picked sessions to resume unasked, and leaves the rest behind banners.
func (m *model) decide(found []survey.Finding, picks []dialog.Pick) {
	picked := make(map[string]dialog.Pick, len(picks))
	for _, pick := range picks {
		picked[pick.ID] = pick
	}
	var later []journal.Session
	for _, f := range m.stillLost(found) {
		pick, ok := picked[rowID(f.Session.Key)]
		s := f.Session
		if ok {
			s = m.accept(f, pick.SessionID)
		}
		if p := m.panes[s.Pane]; ok && !s.IsPlaceholder() && !p.busy() {
			m.record(journal.Event{Kind: journal.Suspended, Key: s.Key})
			p.shelve()
			continue
		}
		m.hold(s)
		if !f.Likeliest().IsPlaceholder() {
			later = append(later, s)
		}
	}
	m.recovery.postponed = nil
	m.postpone(later)
	m.proceed()
}

// shelve ends a pane's idle shell, so that the pane waits for its turn to resume.
func (p *slot) shelve() {
	if p.screen != nil {
		p.screen.HangUp()
	}
	p.epoch++
	p.process, p.phase = nil, deferred
}

func (m *model) postpone(sessions []journal.Session) {
	for _, s := range sessions {
		m.recovery.postponed = append(m.recovery.postponed, s.Key)
	}
}

// proceed starts the first few sessions; visits start the rest.
func (m *model) proceed() {
	m.recovery.pending, m.recovery.found = false, nil
	for _, c := range m.clients {
		if _, picking := c.dialog.Dialog.(*dialog.Picker); picking {
			c.dialog = openDialog{}
		}
	}
	m.pacer.Reset()
	m.startFirst(restore.Candidates(m.state))
	m.redraw()
}

// startFirst starts the few of the suspended sessions that need not wait for a visit.
func (m *model) startFirst(sessions []journal.Session) {
	room := m.config.Recovery.StartNow
	for _, s := range m.startOrder(sessions) {
		s, _ = m.state.Session(s.Key)
		if p := m.panes[s.Pane]; room > 0 && s.Suspended && p != nil && p.phase == deferred && m.findings[s.Key].Obstacle == nil {
			if room--; !p.preparing {
				m.pacer.Begin(p.id)
				m.resume(p, false, ignore)
			}
		}
	}
}

// postponedSessions lists those left for later that still wait behind a banner.
func (m *model) postponedSessions() []journal.Session {
	return slices.DeleteFunc(restore.Candidates(m.state), func(s journal.Session) bool {
		return s.Suspended || m.panes[s.Pane] == nil || !slices.Contains(m.recovery.postponed, s.Key)
	})
}

// offerPostponed opens the picker again.
func (m *model) offerPostponed(c *client) {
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
		m.decide(found, chosen.Picks)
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
