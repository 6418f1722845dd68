package server

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/pane"
	"github.com/paneward/paneward/pane/proc"
	"github.com/paneward/paneward/restore"
	"github.com/paneward/paneward/restore/survey"
)

// waiting returns the session that a pane could resume.
func (m *model) waiting(p *slot) (journal.Session, bool) {
	s, _ := m.state.Carried(p.id)
	return s, s.Phase == journal.Interrupted && !m.resuming(p)
}

// resuming reports whether a pane's resume is being worked out, or runs.
func (m *model) resuming(p *slot) bool {
	return p.preparing || p.role == resumeRole && p.phase == running
}

// resume brings back the session that a pane carries, in place of its shell.
// It is the only way that the server starts one. A guessed id is taken only if asked.
func (m *model) resume(p *slot, asked bool, done answer) {
	s, ok := m.waiting(p)
	if !ok {
		done.fail(m.nothingToResume(p))
		return
	}
	if asked { // it neither waits for a turn nor counts towards a pause
		m.pacer.Remove(p.id)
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
		case m.accept(f, f.Likeliest().ID).IsPlaceholder():
			m.hold(f.Session)
			done.fail(errors.New("another pane has just taken the conversation found for pane " + p.id + "; try again"))
		default:
			m.runRestore(p, f.Likeliest(), done.noting(f.GuessNotices()...))
			return
		}
		m.pacer.Remove(p.id)
		m.pump()
	})
}

func (m *model) nothingToResume(p *slot) error {
	if s, _ := m.state.Carried(p.id); s.Phase == journal.Live || m.resuming(p) {
		return fmt.Errorf("the session of pane %s is already running there", p.id)
	}
	return fmt.Errorf("pane %s carries no interrupted session; `paneward sessions` lists those that can be resumed by id", p.id)
}

// hold leaves a session behind its pane's banner.
func (m *model) hold(s journal.Session) {
	m.record(journal.Event{Kind: journal.Placed, Key: s.Key, Pane: s.Pane})
	m.redraw()
}

// runRestore has the pane run `paneward restore`, with the PATH and keys that the rc files set.
func (m *model) runRestore(p *slot, s journal.Session, done answer) {
	p.dir, p.command, p.notice = s.Launch.Dir, nil, ""
	delete(m.recovery.postponed, p.id)
	m.start(p, program{role: resumeRole, argv: func(shell string, _ []string) []string {
		return throughRCFiles(shell, m.dir.Self(), "restore", s.Agent, s.ID)
	}}, func(reply wire.Reply) {
		if reply.Error != "" && p.phase == blocked {
			m.failResume(p, reply.Error)
		}
		done(reply)
	})
	p.name = s.Name

	epoch := p.epoch
	m.after(restore.BootTime, func() {
		if p.epoch == epoch {
			m.pacer.Booted(p.id)
			m.pump()
		}
	})
	m.after(restore.Probation, func() {
		switch {
		case !m.has(p) || p.epoch != epoch || p.claimed || p.phase != running:
		case p.hosted: // the rc files started another shell, and the user an agent in that
			p.role = shellRole
			m.leaveNote(p)
			m.redraw()
		default:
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
		m.failResume(p, "the shell ended before the resume began; check your rc files")
	default:
		m.pacer.Booted(p.id)
		m.pump()
	}
}

func (m *model) failResume(p *slot, reason string) {
	s, _ := m.state.Carried(p.id)
	m.record(journal.Event{Kind: journal.Failed, Key: s.Key, Pane: p.id, Reason: reason})
	p.name = nameless
	m.explain(p, reason)
	m.countFailure(p)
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
	case !ready || !p.busy() || c == nil && p.asksForItself():
		m.resume(p, true, done)
	case c == nil:
		done.fail(errors.New("pane " + p.id + " is busy; end what runs in it, then try again"))
	default:
		m.confirm(c, "Stop what runs here and resume?", "Resuming replaces this pane's shell, which is busy.",
			func() { m.resume(p, true, done) })
	}
}

// asksForItself reports whether all that keeps a pane's shell busy is a `paneward restore` typed into it.
func (p *slot) asksForItself() bool {
	group, _ := p.screen.Foreground()
	argv, _ := proc.Argv(group)
	return p.role == shellRole && len(argv) > 1 && filepath.Base(argv[0]) == "paneward" && argv[1] == "restore"
}

// paneFor finds the pane that runs or carries a session. A dead one that has none gets a new workspace.
func (m *model) paneFor(s journal.Session) (*slot, error) {
	p := m.panes[s.Pane]
	switch {
	case s.Phase == journal.Live && p == nil:
		return nil, errors.New(restore.Whereabouts(s))
	case s.Phase == journal.Live:
		return p, nil
	}
	if carried, _ := m.state.Carried(s.Pane); p != nil && carried.Key == s.Key {
		return p, nil
	}
	return m.newPaneFor(s)
}

func (m *model) newPaneFor(s journal.Session) (*slot, error) {
	if err := m.roomFor(1); err != nil {
		return nil, err
	}
	p := m.newSlot(s.Launch.Dir)
	m.newWorkspace(s.Name.Label, p)
	m.record(journal.Event{Kind: journal.Placed, Key: s.Key, Pane: p.id})
	m.edited()
	return p, nil
}

// noticeGap parts the notices that share a banner.
const noticeGap = " · "
