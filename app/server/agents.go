package server

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/pane/proc"
	"github.com/paneward/paneward/pane/vt"
	"github.com/paneward/paneward/restore/survey"
)

const (
	// typingWindow is how soon after the user's typing an agent's exit counts as a quit.
	typingWindow = 3 * time.Second
	// outlive is how long a pane must outlast an unclear goodbye to show that no shutdown caused it.
	outlive = 30 * time.Second
	// resumeReport is how long `paneward restore` gets to say how its agent ended.
	resumeReport = 500 * time.Millisecond
	// tidyTime is how long the last output of an agent that quit gets to arrive.
	tidyTime = 100 * time.Millisecond
)

var nameless journal.Name

// agent is what the server knows of the agent that runs in a pane, beyond the journal.
type agent struct {
	owner    journal.Process
	status   hooks.Status
	finished bool // while nobody was looking
	heard    bool // its hooks run
	seenAt   time.Time
	// remedy is why it is not protected and what to do about it, if so.
	remedy      string
	installable bool
	remedyRead  bool
}

// record is the one way into the journal. It reports whether the event changed anything.
func (m *model) record(e journal.Event) bool {
	if e.At.IsZero() {
		e.At = time.Now()
	}
	changes := m.state.Record(e, survey.Alive)
	m.writer.commit(changes...)
	for _, change := range changes {
		for _, s := range change.Put {
			delete(m.summaries, s.Key)
			if s.Phase == journal.Live {
				delete(m.findings, s.Key)
			}
			m.watchSeats(s)
		}
		m.changed()
	}
	return len(changes) > 0 && changes[len(changes)-1].Event.Kind == e.Kind
}

// hear takes in a hook's report.
func (m *model) hear(r hooks.Report) {
	e := r.Event
	if e.Pane == "" && r.TTY != 0 && !e.Shared {
		// The agent was started with the pane's variables cleared.
		for _, p := range m.panes {
			if p.process != nil && p.tty == r.TTY {
				e.Pane = p.id
			}
		}
	}
	before, _ := m.state.Session(e.Key)
	m.record(e)

	p := m.panes[e.Pane]
	if s, _ := m.state.Session(e.Key); p == nil || s.Phase != journal.Live || s.Owner != e.Owner {
		return
	}
	if e.Kind == journal.Started && !before.Resuming {
		m.writer.saver.Release()
	}
	m.meet(p, e.Owner)
	if !p.agent.heard {
		p.agent.heard, p.agent.remedy = true, ""
		m.leaveNote(p)
		m.redraw()
	}
	m.setStatus(p, r.Status)
	m.pacer.Booted(p.id)
	m.pump()
}

// meet notes which process is a pane's agent, and gives its session the pane's name.
func (m *model) meet(p *slot, owner journal.Process) {
	if p.agent.owner != owner {
		status := p.agent.status
		if p.agent.owner.PID != 0 {
			status = ""
		}
		p.agent, p.hosted, p.command = agent{owner: owner, status: status, seenAt: time.Now()}, true, nil
		m.unqueue(p) // an import never overwrites a real binding
		m.watch(owner)
		m.leaveNote(p)
		m.changed()
	}
	if s, _ := m.state.Carried(p.id); p.name != nameless && s.Phase == journal.Live && s.Name != p.name {
		m.record(journal.Event{Kind: journal.Named, Key: s.Key, Name: p.name})
	}
}

// recordForRestore takes in an event from `paneward restore`.
func (m *model) recordForRestore(r wire.Record, done answer) {
	e := r.Event
	p := m.panes[e.Pane]
	if p != nil && e.Kind == journal.Exited {
		e.Typed = p.typedWithin(typingWindow)
	}
	if m.record(e) && p != nil && e.Kind == journal.Claimed {
		p.claimed, p.notice = true, strings.Join(r.Notices, noticeGap)
	}
	s, _ := m.state.Session(e.Key)
	done(wire.Reply{Session: s})
}

func (m *model) watchSeats(s journal.Session) {
	for _, seat := range s.Seats() {
		m.watch(seat.Owner)
	}
}

// watch waits for a process to end, at no cost until it does.
func (m *model) watch(owner journal.Process) {
	if m.watched[owner] || owner.PID == 0 {
		return
	}
	m.watched[owner] = true
	m.do(func() step {
		_ = proc.Wait(context.Background(), proc.ID(owner)) // fails only when its context ends
		return func() {
			delete(m.watched, owner)
			if m.resumePending(owner) {
				m.after(resumeReport, func() { m.ownerExited(owner) })
			} else {
				m.ownerExited(owner)
			}
		}
	})
}

// resumePending reports whether the process's exit may yet turn out to be a failed resume.
func (m *model) resumePending(owner journal.Process) bool {
	return slices.ContainsFunc(m.state.OwnedBy(owner), func(s journal.Session) bool { return s.Resuming })
}

func (m *model) ownerExited(owner journal.Process) {
	if owner.PID == 0 {
		return
	}
	died := false
	for _, s := range m.state.OwnedBy(owner) {
		p := m.panes[s.Pane]
		m.record(journal.Event{Kind: journal.Exited, Key: s.Key, Owner: owner, Typed: p != nil && p.typedWithin(typingWindow)})
		now, _ := m.state.Session(s.Key)
		died = died || now.Phase == journal.Interrupted
		if p != nil && s.Phase == journal.Live && now.Phase == journal.Interrupted && now.Unclear {
			m.after(outlive, func() { m.settleUnclear(p, now) })
		}
	}
	for _, p := range m.panes {
		if p.agent.owner == owner {
			m.agentLeft(p, died)
		}
		if p.elsewhere.Owner == owner {
			p.elsewhere, p.seeded = journal.Session{}, false // the next visit seeds it
			m.redraw()
		}
	}
}

func (m *model) settleUnclear(p *slot, then journal.Session) {
	now, _ := m.state.Session(then.Key)
	if p.phase == running && now.Unclear && !now.Suspended && now.Owner == then.Owner {
		m.record(journal.Event{Kind: journal.Dismissed, Key: now.Key})
	}
}

// agentLeft hands a pane back to the shell that the agent was typed into.
func (m *model) agentLeft(p *slot, died bool) {
	owner := p.agent.owner
	p.agent = agent{}
	m.leaveNote(p)
	m.redraw()
	if p.role != shellRole || p.process == nil || p.process.ID() == proc.ID(owner) {
		// Its process is about to end too, and then a fresh shell starts.
		if p.process != nil && p.process.ID() == proc.ID(owner) {
			p.role = commandRole
		}
		return
	}
	screen := p.screen
	m.do(func() step {
		if !died {
			time.Sleep(tidyTime)
		}
		modes := screen.Terminal().Modes()
		if !died && !modes.AltScreen && modes.Mouse == vt.MouseOff {
			return nil
		}
		// A program that started after the agent has set the modes that it wants.
		if group, err := screen.Foreground(); err == nil {
			if info, err := proc.Lookup(group); err == nil && info.ID.Start > owner.Start {
				return nil
			}
		}
		screen.Terminal().ResetModes()
		screen.Nudge() // the shell's prompt may have gone with the agent's screen
		p.wake()
		return func() { m.leaveNote(p) }
	})
}
