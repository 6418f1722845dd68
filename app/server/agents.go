package server

import (
	"strings"
	"time"

	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/restore/survey"
)

var nameless journal.Name

// agent is what the server knows of the agent that runs in a pane, beyond the journal.
type agent struct {
	owner    journal.Process
	status   hooks.Status
	finished bool // while nobody was looking
	heard    bool // its hooks run
	seenAt   time.Time
	sighting hooks.Sighting // the last one, from before its hooks spoke
	// remedy is why it is not protected and what to do about it, if so.
	remedy      string
	installable bool
	remedyRead  bool
}

// protected reports whether a crash would find the agent's id on record. Some
// agents' own files are enough for that, though their hooks are still offered.
func (a agent) protected() bool { return a.remedy == "" || a.installable && a.sighting.Live }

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
	if r.TTY != 0 && !e.Shared && !journal.IsForeign(e.Pane) && !m.state.IsClosed(e.Pane) {
		// The terminal is proof, while the pane's variables may have been cleared or copied.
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
	if p := m.panes[e.Pane]; e.Kind == journal.Exited {
		m.ownerExited(e.Owner)
	} else if m.record(e) && p != nil && e.Kind == journal.Claimed {
		p.claimed, p.notice = true, strings.Join(r.Notices, noticeGap)
	}
	s, _ := m.state.Session(e.Key)
	done(wire.Reply{Session: s})
}
