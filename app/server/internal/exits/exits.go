// Package exits decides what becomes of a pane whose own process has ended: it
// gets a shell again, closes, or stays with its last output.
package exits

import (
	"time"

	"github.com/paneward/paneward/app/server/internal/agents"
	"github.com/paneward/paneward/app/server/internal/change"
	"github.com/paneward/paneward/app/server/internal/machine"
	"github.com/paneward/paneward/app/server/internal/mux"
	"github.com/paneward/paneward/journal"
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
		e.backToShell(p)
	case p.TypedWithin(closeWindow) && !machine.Killed(exited.Exit) && owner.PID == 0:
		e.mux.Close(p)
	default:
		p.MarkExited(exited.Exit.String())
	}
}

// backToShell follows an agent that was the pane's own process. Its exit is
// judged first, since a new process makes the pane forget when the user last typed.
func (e *Exits) backToShell(p *mux.Pane) {
	starts := p.Starts()
	e.agents.CheckExit(p.ID(), func() {
		if !p.Closed() && p.Starts() == starts {
			e.agents.SetName(p.ID(), journal.Name{})
			e.mux.StartShell(p)
		}
	})
}
