package server

import (
	"slices"

	"github.com/paneward/paneward/app/action"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/restore"
)

const pausedNotice = "paused"

// visitInView visits what the clients show.
func (m *model) visitInView() {
	m.rearmSeeding()
	for _, c := range m.clients {
		m.visit(c.workspace)
		m.visit(m.dock)
	}
}

// visit starts whatever in a workspace was waiting to be looked at.
func (m *model) visit(w *workspace) {
	for _, p := range m.panesOf(w) {
		s, carries := m.state.Carried(p.id)
		switch {
		case p.preparing:
		case p.queued != nil && !p.seeded:
			m.seed(p, ignore)
		case p.phase != deferred, carries && m.recovery.pending:
		case s.Suspended:
			m.pacer.Add(p.id)
		default:
			if obstacle := m.findings[s.Key].Obstacle; obstacle != nil {
				m.explain(p, obstacle.Error())
			}
			m.openShell(p)
		}
	}
	m.pump()
}

func (m *model) startOrder(sessions []journal.Session) []journal.Session {
	return restore.StartOrder(sessions, m.onScreen)
}

func (m *model) onScreen(id string) bool {
	p := m.panes[id]
	return p != nil && (p.home == m.current || p.home == m.dock)
}

// due reports whether a pane waits for nothing but its turn to resume.
func (m *model) due(p *slot) bool {
	if p == nil || p.phase != deferred {
		return false
	}
	s, waiting := m.waiting(p)
	return waiting && s.Suspended
}

// startFirst starts the few of the suspended sessions that need not wait for a visit.
func (m *model) startFirst(sessions []journal.Session) {
	room := m.config.Recovery.StartNow
	for _, s := range m.startOrder(sessions) {
		if p, f := m.panes[s.Pane], m.findings[s.Key]; room > 0 && m.due(p) && f.Obstacle == nil && !f.Guess {
			room--
			m.pacer.Begin(p.id)
			m.resume(p, false, ignore)
		}
	}
}

// pump starts as many of the waiting sessions as the pacer allows.
func (m *model) pump() {
	for id, ok := m.pacer.Next(); ok; id, ok = m.pacer.Next() {
		if p := m.panes[id]; m.due(p) {
			m.resume(p, false, ignore)
		} else { // the user dealt with it while it was queued
			m.pacer.Remove(id)
		}
	}
}

// countFailure pauses recovery when resumes keep failing: the rest wait behind their banners.
func (m *model) countFailure(p *slot) {
	if m.pacer.Failed(p.id); !m.pacer.Paused() {
		m.pump()
		return
	}
	m.pacer.Reset()
	lost := restore.Candidates(m.state)
	rest := slices.DeleteFunc(slices.Clone(lost), func(s journal.Session) bool { return !m.due(m.panes[s.Pane]) })
	if len(rest) == 0 {
		return
	}
	for _, s := range rest {
		m.hold(s)
	}
	m.postpone(rest)
	m.postpone(slices.DeleteFunc(lost, func(s journal.Session) bool { return s.Failure == "" }))
	text := "Three resumes failed in a row, so the rest are paused"
	if key := m.config.Keymap.Chord(action.Sessions); key != "" {
		text += noticeGap + key + " lists them"
	}
	m.announce(notice{id: pausedNotice, text: text})
}
