package api

import (
	"cmp"

	"github.com/paneward/paneward/app/server/internal/agents"
	"github.com/paneward/paneward/app/server/internal/attention"
	"github.com/paneward/paneward/app/server/internal/imports"
	"github.com/paneward/paneward/app/server/internal/layout"
	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/app/server/internal/machine"
	"github.com/paneward/paneward/app/server/internal/mux"
	"github.com/paneward/paneward/app/server/internal/recovery"
	"github.com/paneward/paneward/app/server/internal/settings"
	"github.com/paneward/paneward/app/server/internal/store"
	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/restore/survey"
	"github.com/paneward/paneward/ui/theme"
)

// listing serves `ls` and `inbox`.
type listing struct {
	loop      *loop.Loop
	machine   machine.Machine
	settings  *settings.Settings
	store     *store.Store
	attention *attention.Attention
	layout    *layout.Layout
	mux       *mux.Mux
	agents    *agents.Agents
	imports   *imports.Imports
	resumes   *recovery.Resumes
}

// carriers pairs listed panes with their sessions.
type carriers map[*wire.ListedPane]journal.Session

func (l listing) list(r *request) {
	carried := carriers{}
	listed := wire.Listing{Workspaces: []wire.ListedWorkspace{}, Dock: l.panes(l.layout.Dock(), carried)}
	for _, w := range l.layout.Workspaces() {
		listed.Workspaces = append(listed.Workspaces,
			wire.ListedWorkspace{ID: w.ID(), Name: l.mux.WorkspaceName(w), Current: w == l.layout.Current(), Panes: l.panes(w, carried)})
	}
	host := l.settings.Host()
	l.loop.Do(func() loop.Step {
		for entry, s := range carried {
			entry.Title = cmp.Or(survey.Summary(host, s).Title, entry.Title)
			// An agent that has just died is a moment from being journaled, and must not list as live.
			entry.Agent.State = s.Observed(l.machine.Alive).Phase
		}
		r.sendReply(wire.Reply{Listing: listed})
		return nil
	})
}

func (l listing) panes(w *layout.Workspace, carried carriers) []wire.ListedPane {
	panes := l.mux.PanesOf(w)
	listed := make([]wire.ListedPane, len(panes))
	for i, p := range panes {
		resume, s := l.resumes.State(p.ID())
		entry := &listed[i]
		*entry = wire.ListedPane{ID: p.ID(), Cwd: p.Dir(), Focused: p.ID() == w.Focus(), PID: p.Process().PID, State: stateNames[p.State()],
			Name: cmp.Or(p.Name(), s.Name.Label, l.agents.Name(p.ID()).Label), Command: commandOf(p, s), Attention: string(l.attention.Of(p.ID()).Reason)}
		if p.Screen() != nil {
			entry.Title = p.Screen().Terminal().Title()
		}
		if code, known := p.ExitCode(); known {
			entry.ExitCode = &code
		}
		if resume == recovery.Failed && p.State() != mux.Deferred {
			entry.State = stateNames[mux.FailedToStart]
		}
		if s.Agent != "" {
			entry.Agent = l.agent(p, s)
			carried[entry] = s
		} else if s, elsewhere := l.imports.Elsewhere(p.ID()); elsewhere {
			entry.Agent = l.agent(p, s)
		}
	}
	return listed
}

// commandOf is what runs in a pane, or last ran. An agent's arguments are left out, as they may hold a prompt.
func commandOf(p *mux.Pane, s journal.Session) string {
	switch {
	case s.Phase == journal.Live:
		return s.Agent
	case len(p.Command()) > 0 && p.Role() != machine.Shell:
		return theme.Command(p.Command())
	}
	return p.Program()
}

var stateNames = map[mux.State]string{mux.Deferred: "deferred", mux.Running: "running", mux.Exited: "exited", mux.FailedToStart: "failed"}

func (l listing) agent(p *mux.Pane, s journal.Session) *wire.ListedAgent {
	agent := &wire.ListedAgent{Kind: s.Agent, State: journal.Live, Status: cmp.Or(l.agents.Status(p.ID()), hooks.Idle), Protected: l.agents.Protected(p.ID())}
	if !s.IsPlaceholder() {
		agent.SessionID = s.ID
	}
	return agent
}
