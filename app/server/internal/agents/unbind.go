package agents

import (
	"time"

	"github.com/paneward/paneward/app/server/internal/change"
	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/app/server/internal/machine"
	"github.com/paneward/paneward/app/server/internal/mux"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/pane/vt"
)

// tidyTime is how long the last output of an agent that quit gets to arrive.
const tidyTime = 100 * time.Millisecond

// unbind hands a pane back to the shell that its agent was typed into.
func (a *Agents) unbind(p *mux.Pane, owner journal.Process, died bool) {
	state := a.edit(p.ID())
	inner := state.find(owner).inner
	state.remove(owner)
	a.loop.Emit(change.AgentLeft{Pane: p.ID()})
	if inner { // the pane's terminal is the editor's or tmux's, which goes on
		return
	}
	p.MendBeforeTyping(state.hosted)
	if died { // at a shutdown the shell dies next, and keys just typed to the agent would pass for `exit` and close the pane
		p.ForgetTyping()
	}
	switch {
	case p.Process() == owner: // `exec claude`: the pane's exit is about to be reported too
		p.SetRole(machine.Command)
	case p.Role() == machine.Shell && p.HasProcess():
		screen := p.Screen()
		a.loop.Do(func() loop.Step {
			if !resetTerminal(a.machine, screen, owner, died) {
				return nil
			}
			return func() { a.loop.Emit(change.ModesChanged{Pane: p.ID()}) }
		})
	}
}

// resetTerminal switches off what an agent left on, and reports whether that changed the screen's modes.
func resetTerminal(m machine.Machine, screen *mux.Screen, owner journal.Process, died bool) bool {
	if !died {
		time.Sleep(tidyTime)
	}
	if laterProgramRuns(m, screen, owner) {
		return false
	}
	screen.LeaveRawMode()
	if modes := screen.Terminal().Modes(); !died && !modes.AltScreen && modes.Mouse == vt.MouseOff {
		return false
	}
	screen.Terminal().ResetModes()
	screen.Nudge() // the shell's prompt may have gone with the agent's screen
	screen.Repaint()
	return true
}
