package agents

import (
	"cmp"
	"time"

	"github.com/paneward/paneward/app/server/internal/mux"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
)

// Handover is what the next server needs to know about a pane's agent. A newer
// server reads an older one's, so fields are added and never changed.
type Handover struct {
	Name        journal.Name    `json:"name,omitzero"`
	Hosted      bool            `json:"hosted,omitempty"`
	Owner       journal.Process `json:"agent,omitzero"`
	Heard       bool            `json:"heard,omitempty"`
	Status      hooks.Status    `json:"status,omitempty"`
	Since       time.Time       `json:"since,omitzero"`
	Question    string          `json:"question,omitempty"`
	Reported    hooks.Status    `json:"reported,omitempty"`
	UnclearExit journal.Process `json:"doubted,omitzero"`
}

// Handover returns that for a pane.
func (a *Agents) Handover(pane string) Handover {
	state := a.get(pane)
	return Handover{Name: state.name, Hosted: state.hosted, Owner: state.agent.owner,
		Heard: state.agent.heard, Status: state.agent.status, Since: state.agent.since, Question: state.agent.question,
		Reported: state.agent.reported, UnclearExit: state.unclearExit}
}

// Adopt carries on where the last server left a pane whose process still runs.
func (a *Agents) Adopt(p *mux.Pane, h Handover) {
	state := a.edit(p.ID())
	state.name, state.hosted, state.witness = h.Name, h.Hosted, true
	state.agent = agent{owner: h.Owner, heard: h.Heard, seenAt: time.Now(), activity: activity{
		status: h.Status, since: cmp.Or(h.Since, time.Now()), question: h.Question, questionHooked: h.Heard && h.Question != "", reported: h.Reported}}
	if s, _ := a.store.Carried(p.ID()); s.Phase == journal.Live && !s.Resuming {
		// The journal may be ahead of the note.
		state.agent.owner, state.agent.inner, state.hosted = s.Owner, s.Inner, state.hosted || !s.Inner
		state.agent.heard = h.Heard && (h.Owner == s.Owner || !s.Inner)
	}
	p.MendBeforeTyping(state.hosted && state.agent.owner.PID == 0)
	a.Watch(state.agent.owner)
	a.lookAfter(p, hookLead) // hooks that found no server lost their status
	a.confirmQuitLater(p, h.UnclearExit)
	a.confirmQuitLater(p, h.Owner) // it may have left while there was no server
}
