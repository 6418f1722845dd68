package api

import (
	"cmp"

	"github.com/paneward/paneward/app/server/internal/agents"
	"github.com/paneward/paneward/app/server/internal/imports"
	"github.com/paneward/paneward/app/server/internal/layout"
	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/app/server/internal/machine"
	"github.com/paneward/paneward/app/server/internal/mux"
	"github.com/paneward/paneward/app/server/internal/recovery"
	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
)

// listing serves `ls`.
type listing struct {
	loop    *loop.Loop
	machine machine.Machine
	layout  *layout.Layout
	mux     *mux.Mux
	agents  *agents.Agents
	imports *imports.Imports
	resumes *recovery.Resumes
}

// carriers pairs listed agents with their sessions.
type carriers map[*wire.ListedAgent]journal.Session

func (l listing) list(r *request) {
	carried := carriers{}
	listed := wire.Listing{Workspaces: []wire.ListedWorkspace{}, Dock: l.panes(l.layout.Dock(), carried)}
	for _, w := range l.layout.Workspaces() {
		listed.Workspaces = append(listed.Workspaces,
			wire.ListedWorkspace{ID: w.ID(), Name: l.mux.WorkspaceName(w), Current: w == l.layout.Current(), Panes: l.panes(w, carried)})
	}
	l.loop.Do(func() loop.Step {
		// An agent that has just died is a moment from being journaled, and must not list as live.
		for agent, s := range carried {
			agent.State = s.Observed(func(p journal.Process) bool { return machine.Alive(l.machine, p) }).Phase
		}
		r.sendReply(wire.Reply{Listing: listed})
		return nil
	})
}

func (l listing) panes(w *layout.Workspace, carried carriers) []wire.ListedPane {
	listed := []wire.ListedPane{}
	for _, p := range l.mux.PanesOf(w) {
		entry := wire.ListedPane{ID: p.ID(), Cwd: p.Dir(), Focused: p.ID() == w.Focus(), PID: p.Process().PID, State: stateNames[p.State()]}
		resume, s := l.resumes.State(p.ID())
		if resume == recovery.Failed && p.State() != mux.Deferred {
			entry.State = stateNames[mux.FailedToStart]
		}
		if s.Agent != "" {
			entry.Agent = l.agent(p, s)
			carried[entry.Agent] = s
		} else if s, elsewhere := l.imports.Elsewhere(p.ID()); elsewhere {
			entry.Agent = l.agent(p, s)
		}
		listed = append(listed, entry)
	}
	return listed
}

var stateNames = map[mux.State]string{mux.Deferred: "deferred", mux.Running: "running", mux.Exited: "exited", mux.FailedToStart: "failed"}

func (l listing) agent(p *mux.Pane, s journal.Session) *wire.ListedAgent {
	agent := &wire.ListedAgent{Kind: s.Agent, State: journal.Live, Status: cmp.Or(l.agents.Status(p.ID()), hooks.Idle), Protected: l.agents.Protected(p.ID())}
	if !s.IsPlaceholder() {
		agent.SessionID = s.ID
	}
	return agent
}
