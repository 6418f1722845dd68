// Package agents knows which agent runs in which pane, what it is doing, and how
// it ended. It journals what it learns from hooks, from scans and from exits.
package agents

import (
	"github.com/paneward/paneward/app/server/internal/change"
	"github.com/paneward/paneward/app/server/internal/findings"
	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/app/server/internal/machine"
	"github.com/paneward/paneward/app/server/internal/mux"
	"github.com/paneward/paneward/app/server/internal/settings"
	"github.com/paneward/paneward/app/server/internal/store"
	"github.com/paneward/paneward/app/server/internal/viewers"
	"github.com/paneward/paneward/journal"
)

// Agents holds what the journal does not: the state of each pane's running agent.
type Agents struct {
	loop     *loop.Loop
	machine  machine.Machine
	settings *settings.Settings
	store    *store.Store
	viewers  *viewers.Viewers
	mux      *mux.Mux
	findings *findings.Findings

	panes   map[string]*paneState
	watched map[journal.Process]bool
}

// New returns Agents that knows of none yet.
func New(l *loop.Loop, m machine.Machine, s *settings.Settings, st *store.Store, v *viewers.Viewers, mx *mux.Mux, f *findings.Findings) *Agents {
	return &Agents{loop: l, machine: m, settings: s, store: st, viewers: v, mux: mx, findings: f,
		panes: map[string]*paneState{}, watched: map[journal.Process]bool{}}
}

// get is for reading; edit makes the entry if there is none.
func (a *Agents) get(pane string) paneState {
	if state := a.panes[pane]; state != nil {
		return *state
	}
	return paneState{}
}

func (a *Agents) edit(pane string) *paneState {
	if a.panes[pane] == nil {
		a.panes[pane] = &paneState{}
	}
	return a.panes[pane]
}

// Handle follows the journal and the panes.
func (a *Agents) Handle(c change.Change) {
	switch c := c.(type) {
	case change.SessionsChanged:
		a.WatchSessions(c.Put)
	case change.ProcessStarting:
		if state := a.panes[c.Pane]; state != nil {
			state.agent, state.others, state.hosted, state.witness = agent{}, nil, false, false
		}
	case change.PaneOpened:
		a.withPane(c.Pane, func(p *mux.Pane) { a.handleCommand(p, c.Command) })
	case change.CommandStarted:
		a.withPane(c.Pane, func(p *mux.Pane) { a.handleCommand(p, c.Command) })
	case change.ScanDue:
		a.withPane(c.Pane, a.scan)
		a.withPane(c.Pane, a.follow)
		a.withPane(c.Pane, a.look)
		a.withPane(c.Pane, a.dropStaleReport)
	case change.ProcessExited:
		a.withPane(c.Pane, a.dropStaleReport)
	case change.AgentBound: // it may have drawn all that it will before it was found
		a.withPane(c.Pane, a.look)
	case change.StatusReported:
		a.withPane(c.Pane, func(p *mux.Pane) { a.handleStatusReport(p, c) })
	case change.PaneClosed:
		delete(a.panes, c.Pane)
	}
}

func (a *Agents) withPane(id string, use func(*mux.Pane)) {
	if p := a.mux.Pane(id); p != nil {
		use(p)
	}
}

// Owner is the process of the agent that runs in a pane. Its PID is 0 if none does.
func (a *Agents) Owner(pane string) journal.Process { return a.get(pane).agent.owner }

// Hosted reports whether a pane's present process is an agent, or has ever started one.
func (a *Agents) Hosted(pane string) bool { return a.get(pane).hosted }

// Name is the name that a pane's agent was started under, or the zero Name.
func (a *Agents) Name(pane string) journal.Name { return a.get(pane).name }

// SetName gives a name to every conversation that the pane's agent has from now on.
func (a *Agents) SetName(pane string, name journal.Name) {
	a.edit(pane).name = name
	a.changed(pane)
}

func (a *Agents) changed(pane string) { a.loop.Emit(change.AgentChanged{Pane: pane}) }
