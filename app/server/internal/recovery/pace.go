package recovery

import (
	"slices"

	"github.com/paneward/paneward/app/server/internal/change"
	"github.com/paneward/paneward/app/server/internal/layout"
	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/app/server/internal/mux"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/restore"
)

// Settle visits what the viewers show, if anything has changed.
func (r *Resumes) Settle() {
	if !r.visitDue {
		return
	}
	r.visitDue = false
	for _, v := range r.viewers.All() {
		r.Visit(v.Workspace())
		r.Visit(r.layout.Dock())
	}
}

// Visit starts whatever in a workspace was waiting to be looked at.
func (r *Resumes) Visit(w *layout.Workspace) {
	for _, p := range r.mux.PanesOf(w) {
		switch state, s := r.State(p.ID()); {
		case state.Preparing():
		case r.imports.Due(p):
			r.imports.Resolve(p, loop.Ignore)
		case p.State() != mux.Deferred, s.Agent != "" && r.undecided:
		case s.Suspended:
			r.pacer.Add(p.ID())
		case s.Agent == "":
			r.commands.Visit(p)
		default:
			if obstacle := r.findings.Of(s.Key).Obstacle; obstacle != nil {
				r.mux.Explain(p, obstacle.Error())
			}
			r.mux.StartShell(p)
		}
	}
	r.startQueued()
}

// VisitPane resumes one Queued pane in its turn, and leaves the rest of its workspace as it is.
func (r *Resumes) VisitPane(pane string) {
	if r.due(pane) && !r.undecided {
		r.pacer.Add(pane)
		r.startQueued()
	}
}

// Expected reports whether a pane's agent will start with no more than a visit.
func (r *Resumes) Expected(pane string) bool {
	state, _ := r.State(pane)
	return state == Planning || state == Starting || r.due(pane) && !r.undecided
}

// OnScreen reports whether a pane is in the current workspace or the Dock.
func (r *Resumes) OnScreen(pane string) bool {
	w := r.layout.Home(pane)
	return w != nil && (w == r.layout.Current() || w.Kind() == layout.Dock)
}

// due reports whether a pane waits for nothing but its turn to resume.
func (r *Resumes) due(pane string) bool {
	p := r.mux.Pane(pane)
	s, resumable := r.Resumable(pane)
	return p != nil && p.State() == mux.Deferred && resumable && s.Suspended
}

// StartFirst starts the few of the Queued sessions that need not wait for a visit.
func (r *Resumes) StartFirst(sessions []journal.Session) {
	room := r.settings.Config().Recovery.StartNow
	for _, s := range restore.StartOrder(sessions, r.OnScreen) {
		if f := r.findings.Of(s.Key); room > 0 && r.due(s.Pane) && f.Obstacle == nil && !f.Guess {
			room--
			r.pacer.Begin(s.Pane)
			r.plan(r.mux.Pane(s.Pane), false, loop.Ignore)
		}
	}
}

// startQueued starts as many of the visited sessions as the pacer allows.
func (r *Resumes) startQueued() {
	for pane, ok := r.pacer.Next(); ok; pane, ok = r.pacer.Next() {
		if r.due(pane) {
			r.plan(r.mux.Pane(pane), false, loop.Ignore)
		} else { // the user dealt with it while it was queued
			r.pacer.Remove(pane)
		}
	}
}

// booted gives a pane's turn to the next, as its agent has spoken or has had its time to.
func (r *Resumes) booted(pane string) {
	r.pacer.Booted(pane)
	r.startQueued()
}

// unqueue gives a pane's turn to the next, as it will not start.
func (r *Resumes) unqueue(pane string) {
	r.pacer.Remove(pane)
	r.startQueued()
}

// countFailure pauses recovery when resumes keep failing: the rest wait behind their banners.
func (r *Resumes) countFailure(pane string) {
	r.pacer.Failed(pane)
	if !r.pacer.Paused() {
		r.startQueued()
		return
	}
	r.pacer.Reset()
	lost := r.store.Candidates()
	if !slices.ContainsFunc(lost, func(s journal.Session) bool { return r.due(s.Pane) }) {
		return
	}
	for _, s := range lost {
		due := r.due(s.Pane)
		if due {
			r.DeferToBanner(s)
		}
		if due || s.Failure != "" {
			r.postponed[s.Pane] = true
		}
	}
	r.loop.Emit(change.ResumesPaused{})
}
