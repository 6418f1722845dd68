package server

import (
	"sync/atomic"
	"time"

	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/pane"
	"github.com/paneward/paneward/pane/vt"
	"github.com/paneward/paneward/snapshot"
	"github.com/paneward/paneward/ui"
)

// phase is how a pane stands with its process.
type phase int

const (
	deferred phase = iota // none until the first visit
	running               // it has one, or one is on its way
	exited
	blocked // none could start
)

// role is what a pane's process was started as. The values outlive the server, in notes.
type role string

const (
	shellRole   role = "shell"
	commandRole role = "command"
	resumeRole  role = "resume"
)

// slot is one pane: a place in the layout, with or without a screen and a process.
// Which session it carries is the journal's to say.
type slot struct {
	id      string
	home    *workspace
	dir     string
	command []string // to offer again; never an agent's
	env     []string // of the command that created it, if one did
	queued  *snapshot.Import

	screen  *pane.Pane // nil until something runs
	process pane.Process
	tty     uint64
	phase   phase
	role    role
	// epoch counts the starts, so that a late result of an earlier one is dropped.
	epoch   int
	problem string // why it is exited or blocked
	typedAt time.Time

	agent     agent
	doubted   journal.Process // the last agent to leave with an unclear goodbye
	name      journal.Name    // of the named agent that was started here
	hosted    bool            // the process is an agent, or started one
	preparing bool            // a resume or a seeding is being worked out
	claimed   bool            // the resume got as far as its claim
	seeded    bool            // the queue entry was looked up in this launch, though it may still be there
	// elsewhere is the queued conversation, while the tool that it comes from still runs it.
	elsewhere journal.Session
	notice    string

	sight sight
	// These two are shared with the pane's reader goroutine.
	painters atomic.Pointer[[]*ui.Painter]
	stirred  atomic.Bool
}

func (p *slot) typedWithin(d time.Duration) bool { return time.Since(p.typedAt) <= d }

// busy reports whether something other than an idle shell has the pane's keyboard.
func (p *slot) busy() bool {
	if p.process == nil {
		return false
	}
	group, err := p.screen.Foreground()
	return p.role != shellRole || err == nil && group != p.process.ID().PID
}

// giveScreen gives a pane its terminal, if it has none yet.
func (m *model) giveScreen(p *slot, cols, rows int) {
	if p.screen != nil {
		return
	}
	terminal := vt.New(cols, rows, m.config.History)
	if len(m.clients) > 0 {
		terminal.SetPalette(m.clients[0].palette)
	}
	p.screen = pane.New(terminal, pane.Callbacks{
		Output: func() {
			p.wake()
			if !p.stirred.Swap(true) {
				m.after(probeDelay, func() { m.probe(p) })
			}
		},
		Effects: func(e vt.Effects) { m.send(step(func() { m.effects(p, e) })) },
		Exit:    func(process pane.Process, exit pane.Exit) { m.send(step(func() { m.processExited(p, process, exit) })) },
	})
}

// wake has the pane drawn again wherever it is in view.
func (p *slot) wake() {
	if painters := p.painters.Load(); painters != nil {
		for _, painter := range *painters {
			painter.Wake(p.id)
		}
	}
}

func (m *model) has(p *slot) bool { return m.panes[p.id] == p }

// effects carries out what a pane's output asked of the world.
func (m *model) effects(p *slot, e vt.Effects) {
	if !m.has(p) {
		return
	}
	if e.Err != nil {
		m.log.Error("a pane's screen was reset", "pane", p.id, "error", e.Err)
	}
	if e.ModesChanged {
		m.leaveNote(p)
	}
	for _, status := range e.Statuses {
		m.setStatus(p, statusOf(status))
	}
	for _, n := range e.Notifications {
		m.notify(p, n.Title, n.Body)
	}
	if len(e.Clipboard) > 0 && len(m.clients) > 0 {
		m.copy(m.clients[0], string(e.Clipboard))
	}
	for _, c := range m.clients {
		if !c.shows(p) {
			continue
		}
		if e.Bell {
			c.painter.Bell()
		}
		if e.TitleChanged {
			m.redraw()
		}
	}
}
