package server

import (
	"fmt"
	"slices"
	"time"

	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/restore"
	"github.com/paneward/paneward/restore/survey"
	"github.com/paneward/paneward/ui/dialog"
	"github.com/paneward/paneward/ui/theme"
)

// findingsKeep is how long what was found at launch serves a client that attaches.
const findingsKeep = 2 * time.Second

// recovery is the launch's business with the sessions that it found interrupted.
type recovery struct {
	// pending holds their panes back until a client has attached and it is decided.
	pending bool
	opening restore.Opening
	stopped time.Time
	found   []survey.Finding
	foundAt time.Time // zero while they are being examined
	// postponed holds the panes whose sessions the user left for later.
	postponed map[string]bool
}

// unanswered reports whether a crash has yet to be put to the user.
func (r recovery) unanswered() bool { return r.pending && r.opening != restore.CarryOn }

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
	m.examineLost(lost)
}

func (m *model) examineLost(lost []journal.Session) {
	m.recovery.foundAt = time.Time{}
	m.examineForList(m.startOrder(lost), func(found []survey.Finding) {
		m.recovery.found, m.recovery.foundAt = found, time.Now()
		for _, c := range m.clients {
			m.offerRecovery(c)
		}
	})
}

// offerRecovery goes on with a pending recovery now that a client is there.
func (m *model) offerRecovery(c *client) {
	r := m.recovery
	if _, picking := c.dialog.Dialog.(*dialog.Picker); picking || !r.pending || r.foundAt.IsZero() {
		return
	}
	if time.Since(r.foundAt) > findingsKeep { // a command started this server
		m.examineLost(restore.Candidates(m.state))
		return
	}
	found := m.stillLost(r.found)
	// An agent that left no conversation behind was never prompted.
	worthAsking := slices.ContainsFunc(found, func(f survey.Finding) bool { return !f.Likeliest().IsPlaceholder() })
	switch {
	case r.opening == restore.CarryOn:
		m.proceed(sessionsOf(found))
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

// awaits reports whether a session is the one that its pane could resume.
func (m *model) awaits(s journal.Session) bool {
	p := m.panes[s.Pane]
	if p == nil {
		return false
	}
	carried, ok := m.waiting(p)
	return ok && carried.Key == s.Key
}

// stillLost drops what a command has resumed or closed in the meantime.
func (m *model) stillLost(found []survey.Finding) []survey.Finding {
	return slices.DeleteFunc(slices.Clone(found), func(f survey.Finding) bool { return !m.awaits(f.Session) })
}

// decide marks the picked sessions to resume unasked, and leaves the rest behind
// banners. It returns the panes that were picked but are busy with something else.
func (m *model) decide(found []survey.Finding, picks []dialog.Pick) (busy []string) {
	picked := make(map[string]dialog.Pick, len(picks))
	for _, pick := range picks {
		picked[pick.ID] = pick
	}
	var chosen, later []journal.Session
	for _, f := range m.stillLost(found) {
		s, p := f.Session, m.panes[f.Session.Pane]
		pick, wanted := picked[rowID(s.Key)]
		if wanted {
			s = m.accept(f, pick.SessionID)
		}
		if wanted && p.busy() {
			busy, wanted = append(busy, p.id), false
		}
		delete(m.recovery.postponed, p.id)
		if wanted && !s.IsPlaceholder() {
			m.record(journal.Event{Kind: journal.Suspended, Key: s.Key})
			p.shelve()
			chosen = append(chosen, s)
			continue
		}
		m.hold(s)
		if !f.Likeliest().IsPlaceholder() {
			later = append(later, s)
		}
	}
	m.postpone(later)
	m.proceed(chosen)
	return busy
}

// shelve ends a pane's idle shell, so that the pane waits for its turn to resume.
func (p *slot) shelve() {
	if p.screen != nil {
		p.screen.HangUp()
	}
	p.epoch++
	p.process, p.phase = nil, deferred
}

// proceed closes the picker everywhere and starts the first few of sessions; visits start the rest.
func (m *model) proceed(sessions []journal.Session) {
	m.recovery.pending, m.recovery.found = false, nil
	for _, c := range m.clients {
		if _, picking := c.dialog.Dialog.(*dialog.Picker); picking {
			c.dialog = openDialog{}
		}
	}
	m.startFirst(sessions)
	m.redraw()
}
