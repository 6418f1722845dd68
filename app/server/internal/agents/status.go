package agents

import (
	"cmp"
	"slices"
	"time"

	"github.com/paneward/paneward/app/server/internal/change"
	"github.com/paneward/paneward/app/server/internal/mux"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
)

// Status is what a pane's agent is doing, or the one of several that most needs the user. It is empty if none runs there.
func (a *Agents) Status(pane string) hooks.Status {
	state := a.get(pane)
	status := state.agent.status
	for _, other := range state.others {
		if other.status == hooks.Blocked || other.status == hooks.Working && status != hooks.Blocked {
			status = other.status
		}
	}
	if s, _ := a.store.Carried(pane); s.Phase == journal.Live {
		return cmp.Or(status, hooks.Idle)
	}
	return status
}

// Finished reports whether a pane's agent ended a turn that the user has yet to see.
func (a *Agents) Finished(pane string) bool {
	state := a.get(pane)
	finished := state.agent.finished || slices.ContainsFunc(state.others, func(other agent) bool { return other.finished })
	return finished && a.Status(pane) != hooks.Blocked
}

// MarkSeen notes that the user has looked at a pane.
func (a *Agents) MarkSeen(pane string) {
	if a.Finished(pane) {
		state := a.edit(pane)
		state.agent.finished = false
		for i := range state.others {
			state.others[i].finished = false
		}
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
	running.statusAt = time.Now()
	if status == running.status {
		return
	}
	running.finished = status == hooks.Idle && running.status == hooks.Working && !a.viewers.Watching(p.ID())
	running.status = status
	a.loop.Emit(change.StatusChanged{Pane: p.ID(), Status: status, Finished: running.finished})
}
