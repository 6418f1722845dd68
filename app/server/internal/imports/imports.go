// Package imports finds the session of each pane that was imported from tmux,
// Superset or cmux. It does so at the pane's first visit, since the agent goes
// on in the old tool until the user leaves that.
package imports

import (
	"github.com/paneward/paneward/app/server/internal/agents"
	"github.com/paneward/paneward/app/server/internal/change"
	"github.com/paneward/paneward/app/server/internal/layout"
	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/app/server/internal/machine"
	"github.com/paneward/paneward/app/server/internal/mux"
	"github.com/paneward/paneward/app/server/internal/settings"
	"github.com/paneward/paneward/app/server/internal/store"
	"github.com/paneward/paneward/app/server/internal/viewers"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/snapshot"
)

// state is how far the look-up for an imported pane has come.
type state int

const (
	due       state = iota // the next visit looks its session up
	resolving              // that is under way
	outdated               // it is under way, but the agent has moved on since it began
	resolved               // until the pane leaves the screen: the look-up failed, or the old tool runs the agent
	stopping               // the user has agreed to stop the agent in the old tool
)

// entry is a pane that still stands for one of another tool. Once it has its session, it has no entry.
type entry struct {
	state state
	// elsewhere is its conversation while the old tool runs that. It has only an Owner until the first prompt.
	elsewhere journal.Session
}

// Imports tracks the panes whose mux.Pane has an Import.
type Imports struct {
	loop     *loop.Loop
	machine  machine.Machine
	settings *settings.Settings
	store    *store.Store
	layout   *layout.Layout
	viewers  *viewers.Viewers
	mux      *mux.Mux
	agents   *agents.Agents

	entries  map[string]entry         // by pane; a missing one is due
	followed map[journal.Process]bool // agents in tmux
}

// New returns Imports with every imported pane due.
func New(l *loop.Loop, m machine.Machine, s *settings.Settings, st *store.Store, lay *layout.Layout, v *viewers.Viewers, mx *mux.Mux, a *agents.Agents) *Imports {
	return &Imports{loop: l, machine: m, settings: s, store: st, layout: lay, viewers: v, mux: mx, agents: a,
		entries: map[string]entry{}, followed: map[journal.Process]bool{}}
}

// Due reports whether a visit should Resolve the pane.
func (im *Imports) Due(p *mux.Pane) bool { return p.Import() != nil && im.entries[p.ID()].state == due }

// Busy reports whether nothing should be started in a pane for now.
func (im *Imports) Busy(pane string) bool {
	state := im.entries[pane].state
	return state == resolving || state == outdated || state == stopping
}

// Elsewhere returns a pane's conversation, if the old tool still runs it.
func (im *Imports) Elsewhere(pane string) (journal.Session, bool) {
	s := im.entries[pane].elsewhere
	return s, s.Agent != ""
}

// Drop makes a pane one of our own, with no more thought of the tool that it came from.
func (im *Imports) Drop(p *mux.Pane) {
	if p.Import() == nil {
		return
	}
	p.SetImport(nil)
	im.setElsewhere(p.ID(), journal.Session{})
}

// Handle follows the agents and the panes.
func (im *Imports) Handle(c change.Change) {
	switch c := c.(type) {
	case change.AgentBound: // an import never overwrites a real binding
		if p := im.mux.Pane(c.Pane); p != nil {
			im.Drop(p)
		}
	case change.AgentExited:
		im.handleExit(c.Owner)
	case change.PaneClosed:
		delete(im.entries, c.Pane)
	}
}

func (im *Imports) handleExit(owner journal.Process) {
	for pane, e := range im.entries {
		if e.elsewhere.Owner == owner {
			im.setElsewhere(pane, journal.Session{})
			im.expire(pane)
		}
	}
}

// Settle has the panes that are out of view looked up afresh at their next visit.
func (im *Imports) Settle() {
	for pane, e := range im.entries {
		if e.state == resolved && !im.viewers.InView(im.layout.Home(pane)) {
			im.setState(pane, due)
		}
	}
}

// expire says that what was found for a pane, or is being found, is no longer true.
func (im *Imports) expire(pane string) {
	switch im.entries[pane].state {
	case resolved:
		im.setState(pane, due)
	case resolving:
		im.setState(pane, outdated)
	default:
	}
}

func (im *Imports) setState(pane string, s state) {
	im.set(pane, entry{s, im.entries[pane].elsewhere})
}

func (im *Imports) setElsewhere(pane string, s journal.Session) {
	im.set(pane, entry{im.entries[pane].state, s})
}

func (im *Imports) set(pane string, e entry) {
	im.entries[pane] = e
	if p := im.mux.Pane(pane); p == nil || p.Import() == nil && !im.Busy(pane) {
		delete(im.entries, pane)
	}
	im.loop.Emit(change.ImportChanged{Pane: pane})
}

// amend changes a copy of a pane's Import.
func amend(p *mux.Pane, edit func(*snapshot.Import)) {
	amended := *p.Import()
	edit(&amended)
	p.SetImport(&amended)
}
