package server

import (
	"errors"
	"fmt"
	"slices"
	"syscall"
	"time"

	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/pane"
	"github.com/paneward/paneward/pane/proc"
	"github.com/paneward/paneward/restore/survey"
	"github.com/paneward/paneward/snapshot"
)

// seed looks up what an imported pane's agent has come to, at the last moment.
// It fails unless the pane has left the queue or has an agent to take over.
func (m *model) seed(p *slot, done answer) {
	p.preparing, p.seeded = true, true
	id, queued, host := p.id, *p.queued, m.host
	if owner := queued.Record.Owner; m.followed[owner] && !survey.Alive(owner) {
		// Its follower is about to tell whether the user quit it.
		m.after(outlast/4, func() { m.seedAgain(p, done) })
		return
	}
	m.read(func() step {
		var seeding survey.Seeding
		captures, err := m.store.Captures()
		if err == nil {
			seeding, err = survey.Seed(host, id, queued, captures, m.stored)
		}
		return func() {
			p.preparing = false
			m.redraw()
			if !m.has(p) {
				done.fail(errClosed(p))
				return
			}
			if p.queued != nil {
				err = m.sow(p, seeding, err)
			}
			if p.phase == deferred {
				m.openShell(p)
			}
			done.with(wire.Reply{}, err)
		}
	})
}

// seedAgain ends a pane's preparation, and seeds it if it is still queued.
func (m *model) seedAgain(p *slot, done answer) {
	p.preparing = false
	m.redraw()
	if p.queued == nil {
		done(wire.Reply{})
		return
	}
	m.seed(p, done)
}

// sow acts on the outcome of a look-up.
func (m *model) sow(p *slot, seeding survey.Seeding, err error) error {
	noticeID, s := "seed-"+p.id, seeding.Session
	if err != nil {
		err = fmt.Errorf("cannot look up the session of pane %s; the next visit tries again: %w", p.id, err)
		m.announceLong(noticeID, "Import", err.Error())
		return err
	}
	m.withdraw(noticeID)
	if seeding.Running.PID == 0 || m.panes[s.Pane] != nil {
		for _, unplaced := range seeding.Unplaced {
			m.state.Recall(unplaced)
			m.record(journal.Event{Kind: journal.Forgotten, Key: unplaced.Key})
		}
		m.plant(p, s)
		return nil
	}
	if seeding.Record.Owner.PID != 0 {
		// The agent may be newer than the import, and once it ends its tool forgets it.
		m.amendQueued(p, func(q *snapshot.Import) { q.Record = seeding.Record })
		m.followQueued()
	}
	m.watch(seeding.Running)
	if !s.Resumable { // there is nothing to show yet, only a process to wait for
		p.elsewhere = journal.Session{Seat: journal.Seat{Owner: seeding.Running}}
		return fmt.Errorf("the %s that %s runs for pane %s has not been prompted, so there is nothing to resume", hooks.Title(s.Agent), p.queued.Source, p.id)
	}
	p.elsewhere, p.elsewhere.Owner = s, seeding.Running
	return nil
}

// rearmSeeding has the queued panes that are out of view looked up afresh on their next visit.
func (m *model) rearmSeeding() {
	if len(m.imported) == 0 {
		return
	}
	for _, p := range m.panes {
		if p.queued != nil && p.seeded && !slices.ContainsFunc(m.clients, func(c *client) bool { return p.home == c.workspace || p.home == m.dock }) {
			p.seeded = false
		}
	}
}

// plant makes a seeded session the pane's interrupted binding, and takes the pane off the queue.
func (m *model) plant(p *slot, s journal.Session) {
	m.unqueue(p)
	if _, taken := m.state.Carried(p.id); taken || s.Agent == "" {
		return
	}
	if s.Pane != "" { // it came from the journal
		m.state.Recall(s)
	}
	if known, ok := m.state.Session(s.Key); ok && known.Open() && m.panes[known.Pane] != nil {
		return
	}
	e := journal.Event{Kind: journal.Placed, Key: s.Key, Pane: p.id, Launch: s.Launch, Mode: s.Mode, Transcript: s.Transcript, HasHistory: !s.IsPlaceholder()}
	if s.IsPlaceholder() { // its conversation is sought from when the agent started, if that is known
		if e.At = s.Seated; e.At.IsZero() {
			e.At = time.Unix(0, 0)
		}
	}
	m.record(e)
}

// amendQueued changes a copy of the pane's entry, as a save on its way to disk shares the old one.
func (m *model) amendQueued(p *slot, change func(*snapshot.Import)) {
	queued := *p.queued
	change(&queued)
	p.queued = &queued
	m.changed()
}

func (m *model) unqueue(p *slot) {
	if p.queued != nil {
		p.queued, p.elsewhere = nil, journal.Session{}
		m.changed()
	}
}

// takeOver stops an agent that the old tool still runs, if the user agrees, and resumes it here.
func (m *model) takeOver(c *client, p *slot, done answer) {
	s, source := p.elsewhere, p.queued.Source
	running := fmt.Sprintf("%s is still running in %s (pid %d)", hooks.Title(s.Agent), source, s.Owner.PID)
	if c == nil {
		done.fail(errors.New(running + "; close it there, or take it over from the pane's banner"))
		return
	}
	m.confirm(c, "Stop it in "+source+" and resume here?", running+". A turn in progress is cut short.", func() {
		if p.queued == nil { // it ended while the user was thinking
			m.resumeHere(c, p, done)
			return
		}
		// Its old pane will outlive it, and that must not pass for a quit.
		m.amendQueued(p, func(q *snapshot.Import) { q.Process = journal.Process{} })
		p.preparing = true
		m.do(func() step {
			err := stopProcess(proc.ID(s.Owner))
			return func() {
				if p.preparing = false; err != nil {
					done.fail(err)
					return
				}
				m.ownerExited(s.Owner)
				m.seedAgain(p, func(wire.Reply) { m.resumeTakenOver(c, p, s, done) })
			}
		})
	})
}

// resumeTakenOver falls back on the conversation that the banner showed, as a
// tool may drop its record of an agent that it sees end.
func (m *model) resumeTakenOver(c *client, p *slot, shown journal.Session, done answer) {
	if !m.has(p) {
		done.fail(errClosed(p))
		return
	}
	m.plant(p, shown)
	m.resumeHere(c, p, done)
}

func errClosed(p *slot) error { return fmt.Errorf("pane %s has been closed", p.id) }

// stopProcess asks a process to end, and insists after the usual grace.
func stopProcess(id proc.ID) error {
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGKILL} {
		if err := proc.Signal(id, signal); err != nil && !errors.Is(err, proc.ErrGone) {
			return fmt.Errorf("stop process %d: %w", id.PID, err)
		}
		if waitFor(pane.Grace, id) {
			return nil
		}
	}
	return fmt.Errorf("process %d will not end; close it in the other tool", id.PID)
}
