// Package recovery brings sessions back. Offer settles which of the sessions
// that a launch found interrupted are wanted, and Resumes starts each in its
// pane, a few at a time.
package recovery

import (
	"github.com/paneward/paneward/app/server/internal/agents"
	"github.com/paneward/paneward/app/server/internal/change"
	"github.com/paneward/paneward/app/server/internal/commands"
	"github.com/paneward/paneward/app/server/internal/findings"
	"github.com/paneward/paneward/app/server/internal/imports"
	"github.com/paneward/paneward/app/server/internal/layout"
	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/app/server/internal/machine"
	"github.com/paneward/paneward/app/server/internal/mux"
	"github.com/paneward/paneward/app/server/internal/settings"
	"github.com/paneward/paneward/app/server/internal/store"
	"github.com/paneward/paneward/app/server/internal/viewers"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/restore"
)

// State is how far a pane has come with resuming its session.
//
//	Interrupted ─► Queued ─► Planning ─► Starting ─► Claimed
//	                            └───────────┴───────────┴─► Failed
type State int

// The states. The first four follow from the journal and the findings.
const (
	None        State = iota // it carries no session, or one that is live
	Interrupted              // its banner offers the session
	Queued                   // it resumes unasked, when it is visited and has its turn
	Failed                   // the last try failed, or found an obstacle; the banner says why
	Waiting                  // an import, or an agent on its way out, has to finish first
	Planning                 // the folder, the transcript and a lost id are being looked for
	Starting                 // the pane's shell is reading its rc files
	Claimed                  // `paneward restore` has the session, and runs the agent
)

// Resumes is the only way that the server resumes a session.
type Resumes struct {
	loop     *loop.Loop
	machine  machine.Machine
	settings *settings.Settings
	store    *store.Store
	layout   *layout.Layout
	viewers  *viewers.Viewers
	mux      *mux.Mux
	findings *findings.Findings
	agents   *agents.Agents
	imports  *imports.Imports
	commands *commands.Commands

	underway  map[string]State    // by pane: Planning, Starting or Claimed
	held      map[string]bool     // see Hold
	notices   map[string][]string // of the plan that a pane's agent was resumed by
	postponed map[string]bool     // panes whose sessions the user left for later
	anyway    map[string]bool     // see Override
	pacer     restore.Pacer
	// undecided keeps panes that carry a session from starting until the Offer has been answered.
	undecided bool
	visitDue  bool
}

// NewResumes returns Resumes with none under way.
func NewResumes(l *loop.Loop, m machine.Machine, s *settings.Settings, st *store.Store, lay *layout.Layout, v *viewers.Viewers,
	mx *mux.Mux, f *findings.Findings, a *agents.Agents, im *imports.Imports, c *commands.Commands) *Resumes {
	return &Resumes{loop: l, machine: m, settings: s, store: st, layout: lay, viewers: v, mux: mx, findings: f, agents: a, imports: im, commands: c,
		underway: map[string]State{}, held: map[string]bool{}, notices: map[string][]string{}, postponed: map[string]bool{},
		anyway: map[string]bool{}}
}

// State returns that of a pane, and the session that it carries, if any.
func (r *Resumes) State(pane string) (State, journal.Session) {
	s, _ := r.store.Carried(pane)
	switch state, underway := r.underway[pane]; {
	case r.held[pane] || r.imports.Busy(pane):
		return Waiting, s
	case underway:
		return state, s
	case s.Phase != journal.Interrupted:
		return None, s
	case s.Failure != "" || r.findings.Of(s.Key).Obstacle != nil:
		return Failed, s
	case s.Suspended:
		return Queued, s
	}
	return Interrupted, s
}

// Resumable reports whether a resume could begin now.
func (s State) Resumable() bool { return s == Interrupted || s == Queued || s == Failed }

// Preparing reports whether nothing else should be started in the pane for now.
func (s State) Preparing() bool { return s == Waiting || s == Planning }

// Resumable returns the session that a pane could resume now.
func (r *Resumes) Resumable(pane string) (journal.Session, bool) {
	state, s := r.State(pane)
	return s, state.Resumable()
}

// Hold keeps a pane Waiting until release is called.
func (r *Resumes) Hold(pane string) (release loop.Step) {
	r.held[pane] = true
	r.changed(pane)
	return func() {
		delete(r.held, pane)
		r.changed(pane)
	}
}

// Notices are what the plan of a pane's resumed agent had to tell the user.
func (r *Resumes) Notices(pane string) []string { return r.notices[pane] }

// DismissNotices drops them.
func (r *Resumes) DismissNotices(pane string) {
	delete(r.notices, pane)
	r.changed(pane)
}

// Adopt is for a pane whose process has outlived the last server.
func (r *Resumes) Adopt(p *mux.Pane) {
	if p.Role() == machine.Resume {
		r.setState(p.ID(), Claimed)
	}
}

// Handle moves resumes on as their processes and agents report.
func (r *Resumes) Handle(c change.Change) {
	r.visitDue = true
	switch c := c.(type) {
	case change.PaneFocused:
		if w := r.layout.Home(c.Pane); w != nil {
			r.Visit(w)
		}
	case change.SessionClaimed:
		r.handleClaim(c)
	case change.HookReceived:
		r.booted(c.Pane)
	case change.ProcessExited:
		r.handleExit(c)
	case change.ProcessStarting:
		delete(r.notices, c.Pane)
		if p := r.mux.Pane(c.Pane); p != nil && p.Role() != machine.Resume && r.underway[c.Pane] != Planning {
			r.setState(c.Pane, None)
		}
	case change.AgentLeft:
		delete(r.notices, c.Pane)
	case change.PaneClosed:
		delete(r.underway, c.Pane)
		delete(r.notices, c.Pane)
		delete(r.postponed, c.Pane)
		r.unqueue(c.Pane)
	}
}

func (r *Resumes) setState(pane string, state State) {
	if state == None {
		delete(r.underway, pane)
	} else {
		r.underway[pane] = state
	}
	r.changed(pane)
}

func (r *Resumes) changed(pane string) { r.loop.Emit(change.ResumeChanged{Pane: pane}) }
