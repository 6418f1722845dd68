// Package exits decides what becomes of a pane whose own process has ended: it
// gets a shell again, closes, or stays with its last output.
package exits

import (
	"cmp"
	"syscall"
	"time"

	"github.com/paneward/paneward/app/server/internal/agents"
	"github.com/paneward/paneward/app/server/internal/change"
	"github.com/paneward/paneward/app/server/internal/machine"
	"github.com/paneward/paneward/app/server/internal/mux"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/pane"
)

// closeWindow is how soon after the user's typing an exit counts as theirs.
const closeWindow = 2 * time.Second

// Exits has no state of its own.
type Exits struct {
	mux    *mux.Mux
	agents *agents.Agents
}

// New returns the listener.
func New(m *mux.Mux, a *agents.Agents) *Exits { return &Exits{mux: m, agents: a} }

// Handle acts on ProcessExited. Only the user closes a pane: at a shutdown,
// panes die before paneward does, and they have to come back.
func (e *Exits) Handle(c change.Change) {
	exited, ok := c.(change.ProcessExited)
	p := e.mux.Pane(exited.Pane)
	if !ok || p == nil {
		return
	}
	owner := e.agents.Owner(p.ID())
	switch {
	case p.Role() == machine.Resume, p.Role() == machine.Command && e.agents.Hosted(p.ID()), owner.PID == exited.Process.PID:
		e.backToShell(p, owner.PID == exited.Process.PID && bySignal(exited.Exit))
	case owner.PID == 0 && closedByUser(p, exited.Exit):
		e.mux.Close(p)
	default:
		p.MarkExited(exited.Exit.String(), exited.Exit.ShellCode())
	}
}

// closedByUser reports whether an exit was the user's way to be rid of the pane. A shell's code is only
// that of its last command. Any other command that fails, or is stopped with Ctrl-C, has output worth keeping.
func closedByUser(p *mux.Pane, exit pane.Exit) bool {
	if !p.TypedWithin(closeWindow) || exit.Signal != 0 {
		return false
	}
	return p.Role() == machine.Shell || exit.Code == 0 && !p.TypedCtrlC()
}

// bySignal reports whether a signal other than Ctrl-C's ended a process, or the child whose fate it passes on as its code.
func bySignal(exit pane.Exit) bool {
	signal := cmp.Or(exit.Signal, syscall.Signal(exit.Code-128))
	return signal > 0 && signal != syscall.SIGINT
}

// backToShell follows an agent that was the pane's own process. Its exit is
// judged first, since a new process makes the pane forget when the user last typed.
func (e *Exits) backToShell(p *mux.Pane, killed bool) {
	starts := p.Starts()
	e.agents.CheckExit(p.ID(), killed, func() {
		if !p.Closed() && p.Starts() == starts {
			e.agents.SetName(p.ID(), journal.Name{})
			e.mux.StartShell(p)
		}
	})
}
