package agents

import (
	"github.com/paneward/paneward/app/server/internal/change"
	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/app/server/internal/mux"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
)

// HandleHook journals a hook's report. Dead is as for store.Record.
func (a *Agents) HandleHook(r hooks.Report, dead []journal.Process) {
	e := r.Event
	if r.TTY != 0 && !e.Shared && !a.store.IsClosed(e.Pane) {
		// The terminal is proof, while the pane's variables may have been cleared or copied.
		if p := a.mux.OnTTY(r.TTY); p != nil {
			e.Pane = p.ID()
		}
	}
	before, _ := a.store.Session(e.Key)
	a.store.Record(e, dead...)

	s, _ := a.store.Session(e.Key)
	if e.Inner { // in tmux, only a start or a prompt says which pane shows it
		e.Pane = s.Pane
	}
	p := a.mux.Pane(e.Pane)
	if p == nil || s.Phase != journal.Live || s.Owner != e.Owner {
		return // a goodbye, a late event, or an agent outside our panes
	}
	if e.Kind == journal.Started && !before.Resuming {
		a.loop.Emit(change.AgentStarted{})
	}
	running := a.bind(p, e.Owner, e.Inner)
	if !running.heard {
		running.heard, running.advice = true, Advice{}
		a.changed(p.ID())
	}
	if r.Status != "" {
		a.handleHookStatus(p, r)
	}
	a.loop.Emit(change.HookReceived{Pane: p.ID(), Reply: r.Reply})
}

// bind notes which process is a pane's agent, and gives its session the pane's name.
func (a *Agents) bind(p *mux.Pane, owner journal.Process, inner bool) *agent {
	state := a.edit(p.ID())
	if state.agent.owner != owner {
		a.leaveOtherPanes(p.ID(), owner)
		state.bringForward(owner, inner)
		if !inner { // an editor with an agent inside keeps its saved command, and its exit is not an agent's
			state.hosted = true
			p.SetCommand(nil)
		}
		p.MendBeforeTyping(false)
		a.Watch(owner)
		a.loop.Emit(change.AgentBound{Pane: p.ID()})
	}
	if s, _ := a.store.Carried(p.ID()); state.name != (journal.Name{}) && s.Phase == journal.Live && s.Name != state.name {
		a.store.Record(journal.Event{Kind: journal.Named, Key: s.Key, Name: state.name})
	}
	return &state.agent
}

// leaveOtherPanes is for an agent whose tmux has been attached in another pane.
func (a *Agents) leaveOtherPanes(pane string, owner journal.Process) {
	for id, state := range a.panes {
		if id != pane && state.find(owner).owner == owner {
			state.remove(owner)
			state.left = journal.Process{} // it still runs, and may come back
			a.loop.Emit(change.AgentLeft{Pane: id})
		}
	}
}

// HandleRestore journals an event from `paneward restore`, and then calls then.
// Notices are those of its plan, and dead is as for store.Record.
func (a *Agents) HandleRestore(e journal.Event, notices []string, dead []journal.Process, then loop.Step) {
	if e.Kind == journal.Exited {
		a.HandleExit(e.Owner, e.Killed, then)
		return
	}
	changed := a.store.Record(e, dead...)
	if changed && e.Kind == journal.Claimed && a.mux.Pane(e.Pane) != nil {
		a.edit(e.Pane).witness = true
		a.loop.Emit(change.SessionClaimed{Pane: e.Pane, Notices: notices})
	}
	then()
}
