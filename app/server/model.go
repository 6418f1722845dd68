// Package server is the process that owns the panes' screens, the layout and
// the journal. It is one Bubble Tea program, whose Update alone touches state.
//
//	terminal ── input ──┐                  ┌──► scene ──► painter ──► terminal
//	command, hook ──────┼──► Update ───────┼──► writer ──► SQLite
//	step (timer, I/O) ──┘       │          └──► keys ──► pane
//	        ▲                   │
//	        └──── do, after ────┘          pane output ──► vt ──► painter, past Update
package server

import (
	"log/slog"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/paneward/paneward/app/config"
	"github.com/paneward/paneward/app/keeper"
	"github.com/paneward/paneward/app/statedir"
	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/restore"
	"github.com/paneward/paneward/restore/survey"
	"github.com/paneward/paneward/snapshot"
)

// services are the model's ways to the outside. They are fixed at start-up and
// safe to use from any goroutine.
type services struct {
	dir     statedir.Dir
	log     *slog.Logger
	build   wire.Build
	started time.Time
	store   *journal.Store
	history *snapshot.Store
	writer  *writer
	keeper  *keeper.Keeper
	send    func(tea.Msg)
}

// model is all of the server's state.
type model struct {
	services
	layout
	config config.Config
	// host.Env is the newest client's, since an older one's agent sockets and display may be gone.
	host  hooks.Host
	state *journal.State

	clients []*client // the one used last comes first
	notices []notice
	flags   map[string]bool // hints that the user has dismissed for good
	trouble string          // why nothing is being saved
	buffer  string          // the text copied last

	recovery  recovery
	pacer     restore.Pacer
	findings  map[journal.Key]survey.Finding
	summaries map[journal.Key]hooks.Summary
	watched   map[journal.Process]bool
	followed  map[journal.Process]bool // agents in other tools
	waiters   []*waiter
	closed    []closedPanes   // the latest comes last
	richest   snapshot.Layout // of this launch, for when the user closes everything
	ending    *ending
	ended     chan struct{} // closed when Update has let go of all this

	cmds      []tea.Cmd
	stale     bool // what the clients see
	unsaved   bool
	saveTimer bool
}

// A step is a message that carries on in Update what a timer or I/O began.
type step func()

// An answer receives the outcome of something that a key or a command asked for.
type answer func(wire.Reply)

func (a answer) fail(err error) { a.with(wire.Reply{}, err) }

// with gives the reply, unless there is an error.
func (a answer) with(reply wire.Reply, err error) {
	if err != nil {
		reply = wire.Reply{Error: err.Error()}
	}
	a(reply)
}

// noting adds notices to the reply, if it is no error.
func (a answer) noting(notices ...string) answer {
	return func(reply wire.Reply) {
		if reply.Error == "" {
			reply.Notices = append(reply.Notices, notices...)
		}
		a(reply)
	}
}

func ignore(wire.Reply) {}

func (m *model) Init() tea.Cmd { return m.settle() }

func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	if m.ending != nil {
		if r, ok := msg.(request); ok {
			r.reply(wire.Message{Kind: wire.KindRestarting}) // not taken: the next server may be asked
		}
		return m, nil
	}
	switch msg := msg.(type) {
	case clientInput:
		m.input(msg)
	case request:
		m.serve(msg)
	case step:
		msg()
	}
	return m, m.settle()
}

// View is empty because each client has a painter of its own.
func (m *model) View() string { return "" }

// settle lets the screens and the disk catch up with one message's changes.
func (m *model) settle() tea.Cmd {
	if m.ending != nil {
		close(m.ended)
		return nil
	}
	if m.stale {
		m.visitInView()
		m.publish()
		m.answerWaiters()
		m.stale = false
	}
	m.saveSoon()
	cmd := tea.Batch(m.cmds...)
	m.cmds = nil
	return cmd
}

// do runs work outside Update, and then the step that it returns, if any, inside.
// The work must not touch the model, apart from its services.
func (m *model) do(work func() step) {
	m.cmds = append(m.cmds, func() tea.Msg {
		if next := work(); next != nil {
			return next
		}
		return nil
	})
}

// read is do for work that reads the database: it first waits for what is
// still on its way there.
func (m *model) read(work func() step) {
	flushed := make(chan struct{})
	m.writer.then(func() { close(flushed) })
	m.do(func() step {
		<-flushed
		return work()
	})
}

func (m *model) after(d time.Duration, next step) {
	time.AfterFunc(d, func() { m.send(next) })
}

// redraw notes that what clients see has changed.
func (m *model) redraw() { m.stale = true }

// changed notes that the layout has changed.
func (m *model) changed() { m.stale, m.unsaved = true, true }

// edited notes a change that the user made, which the overwrite guard believes.
func (m *model) edited() {
	m.writer.saver.Release()
	m.changed()
}

// saveDelay gathers a burst of changes, such as a drag, into one save.
const saveDelay = 100 * time.Millisecond

func (m *model) saveSoon() {
	if m.unsaved && !m.saveTimer {
		m.saveTimer = true
		m.after(saveDelay, func() {
			m.saveTimer = false
			m.save()
		})
	}
}

func (m *model) save() {
	if !m.unsaved {
		return
	}
	m.unsaved = false
	saved := m.snapshot()
	if saved.Richness().Compare(m.richest.Richness()) >= 0 {
		m.richest = saved
	}
	m.writer.save(saved)
}

// durably holds an answer back until all that led to it is on disk, or says that it is not.
func (m *model) durably(done answer) answer {
	return func(reply wire.Reply) {
		if m.ending != nil { // the writer has written its last
			done(reply)
			return
		}
		m.save()
		m.writer.then(func() { done.noting(m.writer.caveats()...)(reply) })
	}
}
