package agents

import (
	"slices"
	"time"

	"github.com/paneward/paneward/app/server/internal/change"
	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/app/server/internal/machine"
	"github.com/paneward/paneward/app/server/internal/mux"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/restore/survey"
)

const (
	// typingWindow is how soon after the user's typing an agent's exit counts as a quit.
	typingWindow = 3 * time.Second
	// confirmQuitAfter is how long a pane must outlive an unclear goodbye to show that no shutdown caused it.
	confirmQuitAfter = 30 * time.Second
	// reportTime is how long an agent's parent, the keeper or `paneward restore`, gets to say how it ended.
	reportTime = 500 * time.Millisecond
)

// WatchSessions watches every process that may still run one of the sessions.
func (a *Agents) WatchSessions(sessions []journal.Session) {
	for _, s := range sessions {
		for _, seat := range s.Seats() {
			a.Watch(seat.Owner)
		}
	}
}

// Watch has HandleExit called when a process ends. It costs nothing until then.
func (a *Agents) Watch(owner journal.Process) {
	if a.watched[owner] || owner.PID == 0 {
		return
	}
	a.watched[owner] = true
	a.loop.Do(func() loop.Step {
		if a.machine.Wait(a.loop.Context(), owner) != nil {
			return nil // the server has ended
		}
		return func() {
			delete(a.watched, owner)
			handle := func() { a.HandleExit(owner, false, func() {}) }
			if a.resuming(owner) || a.parentReports(owner) {
				a.loop.After(reportTime, handle)
			} else {
				handle()
			}
		}
	})
}

// resuming reports whether the exit of a process may yet turn out to be a failed resume.
func (a *Agents) resuming(owner journal.Process) bool {
	return slices.ContainsFunc(a.store.OwnedBy(owner), func(s journal.Session) bool { return s.Resuming })
}

// parentReports reports whether the keeper or `paneward restore` is about to say how a process ended.
// Nobody does for an agent that was typed into a shell, since only that shell gets its exit code.
func (a *Agents) parentReports(owner journal.Process) bool {
	return slices.ContainsFunc(a.store.OwnedBy(owner), func(s journal.Session) bool {
		p := a.mux.Pane(s.Pane)
		return p != nil && s.Phase == journal.Live && (p.Process() == owner || p.Exiting() || p.Role() == machine.Resume)
	})
}

// CheckExit handles the exit of a pane's agent now, if it has ended, rather than
// when its watcher tells. Then follows in a later step.
func (a *Agents) CheckExit(pane string, killed bool, then loop.Step) {
	owner := a.Owner(pane)
	a.loop.Do(func() loop.Step {
		if owner.PID == 0 || a.machine.Alive(owner) {
			return then
		}
		return func() {
			if a.resuming(owner) {
				then()
			} else {
				a.HandleExit(owner, killed, then)
			}
		}
	})
}

// HandleExit judges the sessions of an agent that has ended, and then calls
// then. Killed is true if that is known. Telling it twice does no harm.
func (a *Agents) HandleExit(owner journal.Process, killed bool, then loop.Step) {
	inspect := a.inspection(owner)
	if killed || inspect == nil {
		a.judgeExit(owner, evidence{killed: killed})
		then()
		return
	}
	a.loop.Do(func() loop.Step {
		found := inspect()
		return func() {
			a.judgeExit(owner, found)
			then()
		}
	})
}

func (a *Agents) judgeExit(owner journal.Process, found evidence) {
	if owner.PID == 0 {
		return
	}
	died := false
	for _, s := range a.store.OwnedBy(owner) {
		p, state := a.mux.Pane(s.Pane), a.get(s.Pane)
		// Typing is evidence only if the agent ran under the pane's present process. An agent may die some
		// seconds after a relaunch, and what the user has typed into the pane's new shell by then is no quit.
		witnessed := p != nil && (state.hosted || state.witness || state.find(owner).inner)
		running := state.find(owner)
		typed := witnessed && p.TypedWithin(typingWindow) && !found.killed && (found.turnOver || !running.midTurn())
		a.store.Record(journal.Event{Kind: journal.Exited, Key: s.Key, Owner: owner, Typed: typed, Killed: found.killed || witnessed && running.cutOff(p)})
		now, _ := a.store.Session(s.Key)
		died = died || now.Phase == journal.Interrupted
		switch {
		case !witnessed || s.Phase != journal.Live || now.Phase != journal.Interrupted:
		case now.Unclear:
			a.confirmQuitLater(p, owner)
		case now.IsPlaceholder() && typed:
			a.dismissIfEmpty(now)
		}
	}
	for id, state := range a.panes {
		if p := a.mux.Pane(id); p != nil && state.find(owner).owner == owner {
			a.unbind(p, owner, died)
		}
	}
	a.loop.Emit(change.AgentExited{Owner: owner})
}

// dismissIfEmpty forgets an agent that the user left before it had a
// conversation, as by refusing to trust a folder.
func (a *Agents) dismissIfEmpty(s journal.Session) {
	a.findings.ExamineOne(s, func(f survey.Finding) {
		if f.Session.IsPlaceholder() && len(f.Matches) == 0 {
			a.store.Record(journal.Event{Kind: journal.Dismissed, Key: s.Key})
		}
	})
}

// confirmQuitLater is for an agent such as Gemini, which says the same goodbye
// on a quit and at a shutdown. If its pane still runs a while later, it was a quit.
func (a *Agents) confirmQuitLater(p *mux.Pane, owner journal.Process) {
	unclear := func(s journal.Session) bool {
		return s.Phase == journal.Interrupted && s.Unclear && !s.Suspended && s.Seat == journal.Seat{Pane: p.ID(), Owner: owner}
	}
	for _, s := range a.store.OwnedBy(owner) {
		if !unclear(s) {
			continue
		}
		a.edit(p.ID()).unclearExit = owner // the next server goes on waiting
		a.changed(p.ID())
		// A pane whose process died between two servers needs a moment to show that.
		a.loop.After(max(time.Until(s.Left.Add(confirmQuitAfter)), time.Second), func() {
			if now, _ := a.store.Session(s.Key); p.State() == mux.Running && unclear(now) {
				a.store.Record(journal.Event{Kind: journal.Dismissed, Key: s.Key})
			}
		})
	}
}
