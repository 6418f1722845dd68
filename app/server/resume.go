package server

import (
	"errors"
	"fmt"
	"slices"

	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/pane"
	"github.com/paneward/paneward/restore"
	"github.com/paneward/paneward/restore/survey"
)

// visitInView visits what the clients show.
func (m *model) visitInView() {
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
			m.openShell(p)
		}
	}
	m.pump()
}

// pump starts as many of the waiting sessions as the pacer allows.
func (m *model) pump() {
	for id, ok := m.pacer.Next(); ok; id, ok = m.pacer.Next() {
		m.resume(m.panes[id], false, ignore)
	}
}

// waiting returns the session that a pane could resume.
func (m *model) waiting(p *slot) (journal.Session, bool) {
	s, _ := m.state.Carried(p.id)
	return s, s.Phase == journal.Interrupted && !p.preparing && (p.role != resumeRole || p.phase != running)
}

// resume brings back the session that a pane carries, in place of its shell.
// It is the only way that the server starts one. A guessed id is taken only if asked.
func (m *model) resume(p *slot, asked bool, done answer) {
	s, ok := m.waiting(p)
	if !ok {
		if !p.preparing && p.role != resumeRole {
			m.pacer.Remove(p.id)
		}
		done.fail(m.nothingToResume(p))
		return
	}
	p.preparing = true
	m.redraw()
	m.examine([]journal.Session{s}, func(found []survey.Finding) {
		f := found[0]
		p.preparing = false
		now, _ := m.state.Carried(p.id)
		switch {
		case !m.has(p) || now.Key != f.Session.Key || now.Phase != journal.Interrupted:
			done.fail(m.nothingToResume(p))
		case f.Obstacle != nil:
			m.hold(f.Session)
			done.fail(fmt.Errorf("cannot resume %s in pane %s: %w", hooks.Title(s.Agent), p.id, f.Obstacle))
		case f.Guess && !asked:
			m.hold(f.Session)
		default:
			m.runRestore(p, m.accept(f, f.Likeliest().ID), done.noting(f.GuessNotices()...))
			return
		}
		m.pacer.Remove(p.id)
		m.pump()
	})
}

func (m *model) nothingToResume(p *slot) error {
	if s, _ := m.state.Carried(p.id); s.Phase == journal.Live || p.preparing || p.role == resumeRole {
		return fmt.Errorf("the session of pane %s is already running there", p.id)
	}
	return fmt.Errorf("pane %s carries no interrupted session; `paneward sessions` lists those that can be resumed by id", p.id)
}

// hold leaves a session behind its pane's banner.
func (m *model) hold(s journal.Session) {
	m.record(journal.Event{Kind: journal.Placed, Key: s.Key, Pane: s.Pane})
	m.redraw()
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

// examine plans sessions outside Update, and binds the lost ids that admit no doubt.
func (m *model) examine(sessions []journal.Session, then func([]survey.Finding)) {
	asked, host := len(sessions), m.host
	if slices.ContainsFunc(sessions, journal.Session.IsPlaceholder) {
		// Placeholders compete for conversations, so they are judged together.
		for _, s := range restore.Candidates(m.state) {
			if s.IsPlaceholder() && !slices.ContainsFunc(sessions[:asked], func(own journal.Session) bool { return own.Key == s.Key }) {
				sessions = append(sessions, s)
			}
		}
	}
	m.read(func() step {
		found := survey.Examine(host, sessions, m.stored)[:asked]
		return func() {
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

// stored looks a session up on disk.
func (s services) stored(key journal.Key) (journal.Session, bool) {
	session, found, _ := s.store.Session(key) // what cannot be read is not known
	return session, found
}

// runRestore has the pane run `paneward restore`, with the PATH and keys that the rc files set.
func (m *model) runRestore(p *slot, s journal.Session, done answer) {
	p.dir, p.command, p.notice = s.Launch.Dir, nil, ""
	m.start(p, program{role: resumeRole, argv: func(shell string, _ []string) []string {
		return throughRCFiles(shell, m.dir.Self(), "restore", s.Agent, s.ID)
	}}, done)
	p.name = s.Name

	epoch := p.epoch
	m.after(restore.BootTime, func() {
		if p.epoch == epoch {
			m.pacer.Remove(p.id)
			m.pump()
		}
	})
	m.after(restore.Probation, func() {
		if m.has(p) && p.epoch == epoch && !p.claimed && p.phase == running {
			m.failResume(p, "the shell did not get to the resume in 15 s; check your rc files for something that waits or starts another program")
			m.openShell(p)
		}
	})
}

// resumeExited takes stock when a pane's `paneward restore` has ended.
func (m *model) resumeExited(p *slot, exit pane.Exit) {
	s, _ := m.state.Carried(p.id)
	switch {
	case s.Phase == journal.Interrupted && s.Failure != "" && p.claimed:
		m.countFailure(p)
	case s.Phase == journal.Interrupted && !p.claimed && !killed(exit):
		m.failResume(p, "the shell ended before the resume began; see the pane, and check your rc files")
	default:
		m.pacer.Remove(p.id)
	}
	m.pump()
}

func (m *model) failResume(p *slot, reason string) {
	s, _ := m.state.Carried(p.id)
	m.record(journal.Event{Kind: journal.Failed, Key: s.Key, Pane: p.id, Reason: reason})
	m.countFailure(p)
}

// countFailure pauses recovery when resumes keep failing: the rest wait behind their banners.
func (m *model) countFailure(p *slot) {
	if m.pacer.Failed(p.id); !m.pacer.Paused() {
		return
	}
	m.pacer.Reset()
	var paused []journal.Session
	for _, s := range restore.Candidates(m.state) {
		if other := m.panes[s.Pane]; s.Suspended && other != nil && other.phase == deferred && !other.preparing {
			m.hold(s)
			paused = append(paused, s)
		}
	}
	if len(paused) > 0 {
		m.postpone(paused)
		m.announce(notice{id: "paused", text: "Three resumes failed in a row, so the rest are paused",
			verb: "list them", accept: m.offerPostponed})
	}
}

// resumeHere is what the banner and `restore --pane` do. With no client to ask, a busy pane refuses.
func (m *model) resumeHere(c *client, p *slot, done answer) {
	_, ready := m.waiting(p)
	switch {
	case p.elsewhere.Agent != "":
		m.takeOver(c, p, done)
	case p.queued != nil && !ready && !p.preparing:
		m.seed(p, func(reply wire.Reply) {
			if reply.Error != "" {
				done(reply)
				return
			}
			m.resumeHere(c, p, done)
		})
	case !ready || !p.busy():
		m.resume(p, true, done)
	case c == nil:
		done.fail(errors.New("pane " + p.id + " is busy; end what runs in it, then try again"))
	default:
		m.confirm(c, "Stop what runs here and resume?", "Resuming replaces this pane's shell, which is busy.",
			func() { m.resume(p, true, done) })
	}
}

// resumeAnywhere shows a live session, and resumes any other: in its pane if it
// has one, else in a new workspace.
func (m *model) resumeAnywhere(c *client, s journal.Session, done answer) {
	m.state.Recall(s)
	s, _ = m.state.Session(s.Key)
	p := m.panes[s.Pane]
	if s.Phase == journal.Live {
		if p == nil {
			done.fail(errors.New(restore.Whereabouts(s)))
			return
		}
		if c != nil {
			m.focus(c, p)
		}
		done(wire.Reply{ID: p.id})
		return
	}
	if carried, _ := m.state.Carried(s.Pane); p == nil || carried.Key != s.Key || c == nil && p.busy() {
		if err := m.roomFor(1); err != nil {
			done.fail(err)
			return
		}
		p = m.newSlot(s.Launch.Dir)
		m.newWorkspace(s.Name.Label, p)
		m.record(journal.Event{Kind: journal.Placed, Key: s.Key, Pane: p.id})
	}
	m.edited()
	m.resumeHere(c, p, done)
	if c != nil {
		m.focus(c, p)
	}
}

// noticeGap parts the notices that share a banner.
const noticeGap = " · "
