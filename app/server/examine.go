package server

import (
	"slices"

	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/restore/survey"
)

// firstTitles is how many transcripts are read before a list opens; the rest follow.
const firstTitles = 50

// examine plans sessions outside Update, and binds the lost ids that admit no doubt.
func (m *model) examine(sessions []journal.Session, then func([]survey.Finding)) {
	asked, host := len(sessions), m.host
	sessions = survey.WithRivals(m.state, sessions...)
	m.read(func() step {
		found := survey.Examine(host, sessions, m.stored)[:asked]
		return func() {
			if now, changed := m.identifiedSince(sessions[:asked]); changed {
				m.examine(now, then)
				return
			}
			for i, f := range found {
				if len(f.Matches) > 0 && !f.Guess {
					found[i].Session, found[i].Matches = m.accept(f, f.Matches[0].ID), nil
				}
			}
			for _, f := range found {
				m.findings[f.Session.Key] = f
			}
			m.redraw()
			then(found)
		}
	})
}

// identifiedSince replaces the placeholders whose ids another search has found meanwhile.
func (m *model) identifiedSince(sessions []journal.Session) (now []journal.Session, changed bool) {
	now = slices.Clone(sessions)
	for i, s := range now {
		if carried, _ := m.state.Carried(s.Pane); m.outdated(s) && carried.Agent == s.Agent && carried.Seat == s.Seat {
			now[i], changed = carried, true
		}
	}
	return now, changed
}

// outdated reports whether s is a placeholder that the journal has since identified or dropped.
func (m *model) outdated(s journal.Session) bool { return s.IsPlaceholder() && !m.state.Knows(s.Key) }

// stored looks a session up on disk.
func (s services) stored(key journal.Key) (journal.Session, bool) {
	session, found, _ := s.store.Session(key) // what cannot be read is not known
	return session, found
}

// accept gives a placeholder the id chosen among its matches.
func (m *model) accept(f survey.Finding, id string) journal.Session {
	at := slices.IndexFunc(f.Matches, func(c hooks.Conversation) bool { return c.ID == id })
	if at < 0 {
		return f.Session
	}
	s := f.Identified(f.Matches[at])
	if !m.record(journal.Event{Kind: journal.Identified, Key: s.Key, Was: f.Session.ID, Transcript: s.Transcript}) {
		return f.Session
	}
	// The other placeholders have one conversation fewer to choose from.
	for key := range m.findings {
		if key.IsPlaceholder() {
			delete(m.findings, key)
		}
	}
	return s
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
