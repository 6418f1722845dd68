// Package named is `spawn` and `stop`: agents that answer to a name, and pick
// their conversation up again each time they are spawned.
package named

import (
	"cmp"
	"slices"

	"github.com/paneward/paneward/app/server/internal/agents"
	"github.com/paneward/paneward/app/server/internal/findings"
	"github.com/paneward/paneward/app/server/internal/layout"
	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/app/server/internal/machine"
	"github.com/paneward/paneward/app/server/internal/mux"
	"github.com/paneward/paneward/app/server/internal/recovery"
	"github.com/paneward/paneward/app/server/internal/settings"
	"github.com/paneward/paneward/app/server/internal/store"
	"github.com/paneward/paneward/journal"
)

// Names has no state of its own: names are in the journal, and with the panes' agents.
type Names struct {
	loop     *loop.Loop
	machine  machine.Machine
	settings *settings.Settings
	store    *store.Store
	layout   *layout.Layout
	mux      *mux.Mux
	findings *findings.Findings
	agents   *agents.Agents
	resumes  *recovery.Resumes
}

// New returns the named agents.
func New(l *loop.Loop, m machine.Machine, s *settings.Settings, st *store.Store, lay *layout.Layout,
	mx *mux.Mux, f *findings.Findings, a *agents.Agents, r *recovery.Resumes) *Names {
	return &Names{loop: l, machine: m, settings: s, store: st, layout: lay, mux: mx, findings: f, agents: a, resumes: r}
}

// NameIn is the name of the agent that a pane runs or carries, or the zero Name.
func (n *Names) NameIn(pane string) journal.Name {
	s, _ := n.store.Carried(pane)
	return cmp.Or(n.agents.Name(pane), s.Name)
}

// paneOf finds the pane where a named agent runs or is on its way, even before it has reported.
func (n *Names) paneOf(name journal.Name) *mux.Pane {
	for _, p := range n.mux.Panes() {
		state, _ := n.resumes.State(p.ID())
		if n.agents.Name(p.ID()) == name && p.State() == mux.Running || state.Preparing() && n.NameIn(p.ID()) == name {
			return p
		}
	}
	return nil
}

// withSessions calls then with every session that has answered to a name.
func (n *Names) withSessions(name journal.Name, done loop.Answer, then func([]journal.Session)) {
	n.store.Read(func(disk store.Disk) loop.Step {
		stored, err := disk.Journal.Named(name)
		if err != nil {
			return func() { done.Fail(err) }
		}
		return func() {
			then(slices.DeleteFunc(n.store.Merge(stored), func(s journal.Session) bool { return s.Name != name || n.store.Outdated(s) }))
		}
	})
}
