package agents

import (
	"cmp"

	"github.com/paneward/paneward/app/server/internal/change"
	"github.com/paneward/paneward/app/server/internal/mux"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
)

// Status is what a pane's agent is doing. It is empty if none runs there.
func (a *Agents) Status(pane string) hooks.Status {
	status := a.get(pane).agent.status
	if s, _ := a.store.Carried(pane); s.Phase == journal.Live {
		return cmp.Or(status, hooks.Idle)
	}
	return status
}

// Finished reports whether a pane's agent ended a turn that the user has yet to see.
func (a *Agents) Finished(pane string) bool { return a.get(pane).agent.finished }

// MarkSeen notes that the user has looked at a pane.
func (a *Agents) MarkSeen(pane string) {
	if a.Finished(pane) {
		a.edit(pane).agent.finished = false
		a.changed(pane)
	}
}

// handleStatusReport reads OSC 7501, which tells of the interrupts and refusals that hooks miss.
func (a *Agents) handleStatusReport(p *mux.Pane, state string) {
	switch state {
	case "working":
		a.setStatus(p, hooks.Working)
	case "blocked":
		a.setStatus(p, hooks.Blocked)
	case "idle", "done":
		a.setStatus(p, hooks.Idle)
	case "clear":
		a.setStatus(p, "")
	}
}

func (a *Agents) setStatus(p *mux.Pane, status hooks.Status) {
	running := &a.edit(p.ID()).agent
	if status == running.status {
		return
	}
	running.finished = status == hooks.Idle && running.status == hooks.Working && !a.viewers.Watching(p.ID())
	running.status = status
	a.loop.Emit(change.StatusChanged{Pane: p.ID(), Status: status, Finished: running.finished})
}
