package mux

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/paneward/paneward/app/server/internal/change"
	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/app/server/internal/machine"
	"github.com/paneward/paneward/app/server/internal/store"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/pane"
	"github.com/paneward/paneward/pane/vt"
)

// Start gives a pane a new process, in place of any that it has. Keys typed
// meanwhile are kept for it. Done hears when it runs, or why it does not.
func (m *Mux) Start(p *Pane, program machine.Program, done loop.Answer) {
	m.start(p, program, nil, done)
}

// StartShell is Start for the user's shell.
func (m *Mux) StartShell(p *Pane) { m.Start(p, machine.Program{Role: machine.Shell}, loop.Ignore) }

// Run is Start for a command that gets what the user's rc files and prompt hooks
// set up, as if it had been typed. An agent that it starts is captured like any other.
func (m *Mux) Run(p *Pane, argv []string, done loop.Answer) {
	if !slices.Equal(p.command, argv) {
		p.command = nil // package agents decides whether the new one is saved
	}
	p.rcFiles = true
	m.Start(p, machine.Program{Role: machine.Command, Command: argv, RCFiles: true}, done)
	m.loop.Emit(change.CommandStarted{Pane: p.id, Command: argv})
}

// RunAgain starts a pane's saved command in the way that it ran before, or a shell if it has none.
func (m *Mux) RunAgain(p *Pane, done loop.Answer) {
	switch {
	case len(p.command) == 0:
		m.Start(p, machine.Program{Role: machine.Shell}, done)
	case p.rcFiles:
		m.Run(p, p.command, done)
	default:
		m.Start(p, machine.Program{Role: machine.Command, Command: p.command}, done)
	}
}

// start asks findDir, if it is set, for a better folder than the pane's at the last moment.
func (m *Mux) start(p *Pane, program machine.Program, findDir func() string, done loop.Answer) {
	if p.screen == nil {
		cols, rows := m.viewers.PaneSize(p.id)
		m.GiveScreen(p, cols, rows)
	} else {
		p.screen.HangUp()
		p.screen.resetModes()
	}
	p.starts++
	p.process, p.state, p.role, p.exited, p.problem = nil, Running, program.Role, false, ""
	p.typedAt, p.mendsTTY, p.info.program, p.keepsDir = time.Time{}, false, "", program.Role == machine.Resume
	p.job = Job{}
	m.loop.Emit(change.ProcessStarting{Pane: p.id})
	p.changed()

	spec := machine.Spec{Program: program, Pane: p.id, From: p.over, Dir: cmp.Or(p.dir, m.settings.Home()), Host: m.settings.Host(), Shell: m.settings.Config().Shell}
	if p.env != nil {
		spec.Host.Env = p.env
	}
	starts, terminal := p.starts, p.screen.Terminal()
	work := func() loop.Step {
		if findDir != nil {
			spec.Dir = findDir()
		}
		s := spawn(m.machine, spec, terminal)
		return func() { done(m.finishStart(p, starts, s)) }
	}
	p.screen.WhenFree(func() { // so that the new process finds the modes reset
		if program.Role == machine.Resume { // it reads its session from disk, where an id just found may not be yet
			m.store.Read(func(store.Disk) loop.Step { return work() })
		} else {
			m.loop.Do(work)
		}
	})
}

// spawned is the outcome of starting a process.
type spawned struct {
	process pane.Process
	tty     uint64
	dir     string
	err     error
	blank   bool // after an error: the screen has no text
}

func spawn(m machine.Machine, spec machine.Spec, terminal *vt.Terminal) spawned {
	spec.Cols, spec.Rows = terminal.Size()
	spec.CellWidth, spec.CellHeight = terminal.CellSize()
	process, err := m.Spawn(spec)
	if err != nil {
		return spawned{err: err, blank: strings.TrimSpace(terminal.Text(false)) == ""}
	}
	return spawned{process: process, tty: m.Device(process.TTY()), dir: spec.Dir}
}

func (m *Mux) finishStart(p *Pane, starts int, s spawned) loop.Result {
	wanted := !p.closed && p.starts == starts
	switch {
	case s.err != nil && wanted:
		p.state, p.problem, p.blank = FailedToStart, s.err.Error(), s.blank
		p.changed()
	case wanted:
		p.dir = s.dir
		p.Attach(s.process, s.tty)
	case s.err == nil:
		s.process.HangUp()
	}
	if s.err != nil {
		return loop.Result{Err: s.err}
	}
	return loop.Result{Pane: p.id}
}

// Attach gives a pane that has a screen its process. A tty of 0 means that the device is unknown.
func (p *Pane) Attach(process pane.Process, tty uint64) {
	p.process, p.tty, p.state = process, tty, Running
	p.screen.Attach(process)
	p.changed()
}

// StopShell ends a pane's idle shell, and leaves the pane Deferred.
func (p *Pane) StopShell() {
	if p.screen != nil {
		p.screen.HangUp()
	}
	p.starts++
	p.process, p.state, p.job = nil, Deferred, Job{}
	p.changed()
}

// MarkExited leaves a pane that has no process as it is, with a word on why. The code is nil if it is not known.
func (p *Pane) MarkExited(why string, code *int) {
	p.state, p.problem, p.exitCode = Exited, why, code
	p.changed()
}

// handleExit leaves the pane Exiting. Package exits decides what becomes of it.
func (m *Mux) handleExit(p *Pane, process pane.Process, exit pane.Exit) {
	if p.closed || p.process != process {
		return
	}
	p.process, p.exited = nil, true
	if p.over != "" {
		m.loop.Emit(change.PopupExited{Pane: p.id, Exit: exit})
	} else {
		m.loop.Emit(change.ProcessExited{Pane: p.id, Process: journal.Process(process.ID()), Exit: exit})
	}
}
