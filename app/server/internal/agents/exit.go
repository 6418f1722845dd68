package agents

import (
	"os"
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
	// resumeReportTime is how long `paneward restore` gets to say how its agent ended.
	resumeReportTime = 500 * time.Millisecond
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
			handle := func() { a.HandleExit(owner, func() {}) }
			if a.resuming(owner) {
				a.loop.After(resumeReportTime, handle)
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

// CheckExit handles the exit of a pane's agent now, if it has ended, rather than
// when its watcher tells. Then follows in a later step.
func (a *Agents) CheckExit(pane string, then loop.Step) {
	owner := a.Owner(pane)
	a.loop.Do(func() loop.Step {
		if owner.PID == 0 || machine.Alive(a.machine, owner) {
			return then
		}
		return func() {
			if a.resuming(owner) {
				then()
			} else {
				a.HandleExit(owner, then)
			}
		}
	})
}

// HandleExit judges the sessions of an agent that has ended, and then calls then. Telling it twice does no harm.
func (a *Agents) HandleExit(owner journal.Process, then loop.Step) {
	file := a.liveFile(owner)
	if file == "" {
		a.judgeExit(owner, false)
		then()
		return
	}
	a.loop.Do(func() loop.Step {
		_, err := os.Stat(file)
		return func() {
			a.judgeExit(owner, err == nil)
			then()
		}
	})
}

// liveFile is the file that an agent with no hooks removes when it quits. If it
// is still there, the agent was killed, whatever the user was typing.
func (a *Agents) liveFile(owner journal.Process) string {
	for _, s := range a.store.OwnedBy(owner) {
		if running := a.get(s.Pane).agent; !running.heard && running.sighting.File != "" {
			return running.sighting.File
		}
	}
	return ""
}

func (a *Agents) judgeExit(owner journal.Process, killed bool) {
	if owner.PID == 0 {
		return
	}
	died := false
	for _, s := range a.store.OwnedBy(owner) {
		p, state := a.mux.Pane(s.Pane), a.get(s.Pane)
		// Typing at the shell of a later launch proves nothing about an agent that was slow to die.
		witnessed := p != nil && (state.hosted || state.witness)
		typed := witnessed && p.TypedWithin(typingWindow) && !killed
		a.store.Record(journal.Event{Kind: journal.Exited, Key: s.Key, Owner: owner, Typed: typed})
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
		if p := a.mux.Pane(id); p != nil && state.agent.owner == owner {
			a.unbind(p, died)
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
