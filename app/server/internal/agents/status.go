package agents

import (
	"cmp"
	"time"

	"github.com/paneward/paneward/app/server/internal/change"
	"github.com/paneward/paneward/app/server/internal/mux"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
)

// Status is what a pane's agent is doing, or the one of several that most needs the user. It is empty if none runs there.
func (a *Agents) Status(pane string) hooks.Status {
	status := a.get(pane).loudest().status
	if s, _ := a.store.Carried(pane); s.Phase == journal.Live {
		return cmp.Or(status, hooks.Idle)
	}
	return status
}

// StatusSince is when a pane's agent came to have its Status.
func (a *Agents) StatusSince(pane string) time.Time { return a.get(pane).loudest().since }

// Question is what a pane's Blocked agent asks, if that is known. It is the agent's own text, so keep it off the disk.
func (a *Agents) Question(pane string) string { return a.get(pane).loudest().question }

// loudest is the agent that most needs the user.
func (s paneState) loudest() agent {
	loudest := s.agent
	for _, other := range s.others {
		if other.status == hooks.Blocked || other.status == hooks.Working && loudest.status != hooks.Blocked {
			loudest = other
		}
	}
	return loudest
}

// handleStatusReport reads OSC 7501, which tells of the interrupts and refusals that hooks miss.
func (a *Agents) handleStatusReport(p *mux.Pane, state string) {
	switch state {
	case "working":
		a.setStatus(p, news{status: hooks.Working})
	case "blocked":
		a.setStatus(p, news{status: hooks.Blocked})
	case "idle", "done":
		a.setStatus(p, news{status: hooks.Idle})
	case "clear":
		a.setStatus(p, news{})
	}
}

// news is what one source says of an agent's status.
type news struct {
	status            hooks.Status
	question, failure string
}

func (a *Agents) setStatus(p *mux.Pane, n news) {
	running := &a.edit(p.ID()).agent
	running.statusAt = time.Now()
	if n.status == running.status {
		if n.question != "" && n.question != running.question {
			running.question = n.question
			a.changed(p.ID())
		}
		return
	}
	finished := n.status == hooks.Idle && running.status == hooks.Working
	running.status, running.since, running.question = n.status, time.Now(), n.question
	a.loop.Emit(change.StatusChanged{Pane: p.ID(), Status: n.status, Finished: finished, Failure: n.failure})
}
