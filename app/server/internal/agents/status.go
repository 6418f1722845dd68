package agents

import (
	"cmp"
	"strings"
	"time"

	"github.com/paneward/paneward/app/server/internal/change"
	"github.com/paneward/paneward/app/server/internal/mux"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
)

// Status is what a pane's agent is doing, or the one of several that most needs the user. It is empty if none runs there.
func (a *Agents) Status(pane string) hooks.Status {
	if status := a.loudest(pane).status; status != "" {
		return status
	}
	if s, _ := a.store.Carried(pane); s.Phase == journal.Live {
		return hooks.Idle
	}
	return ""
}

// StatusSince is when a pane's agent came to have its Status.
func (a *Agents) StatusSince(pane string) time.Time { return a.loudest(pane).since }

// Question is what a pane's Blocked agent asks, if that is known. It is the agent's own text, so keep it off the disk.
func (a *Agents) Question(pane string) string { return a.loudest(pane).question }

// loadTime is the longest that an agent takes to load a conversation. Some settings hide that it has.
const loadTime = time.Minute

// Loading returns a pane's agent if that may look ready for a prompt and yet not have its conversation back. Its screen will tell.
func (a *Agents) Loading(pane string) *hooks.Agent {
	kind := a.kind(pane)
	if s, _ := a.store.Carried(pane); kind == nil || !kind.LoadsLate() || !s.Resumable || time.Since(a.get(pane).agent.seenAt) >= loadTime {
		return nil
	}
	return kind
}

// loudest is the activity of the pane's agent that most needs the user. Every scene asks for every pane's.
func (a *Agents) loudest(pane string) activity {
	s := a.panes[pane]
	if s == nil {
		return activity{}
	}
	loudest := s.agent.activity
	for _, other := range s.others {
		if other.status == hooks.Blocked || other.status == hooks.Working && loudest.status != hooks.Blocked {
			loudest = other.activity
		}
	}
	return loudest
}

// handleStatusReport reads OSC 7501, which any program may send.
func (a *Agents) handleStatusReport(p *mux.Pane, report change.StatusReported) {
	var n news
	switch report.State {
	case "working":
		n.status = hooks.Working
	case "blocked":
		n.status, n.question = hooks.Blocked, strings.TrimPrefix(report.Message, "approve ")
	case "error":
		n.status, n.failure = hooks.Idle, cmp.Or(report.Message, "the turn ended in an error")
	case "done":
		n.status = hooks.Idle
	case "idle":
		n.status = hooks.Idle
		if kind := a.kind(p.ID()); kind != nil && kind.ReportsStatus() { // or it would have said "done"
			n.failure = hooks.Cancelled
		}
	}
	if running := &a.edit(p.ID()).agent; running.reported != n.status {
		running.reported = n.status
		a.changed(p.ID())
	}
	a.edit(p.ID()).agent.byJob = p.Busy()
	a.setStatus(p, n)
}

// dropStaleReport is for a program that is no agent, and has ended without taking back its "working" or "blocked".
func (a *Agents) dropStaleReport(p *mux.Pane) {
	running := a.get(p.ID()).agent
	if running.owner.PID == 0 && running.status != "" && running.status != hooks.Idle && (running.byJob && !p.Busy() || !p.HasProcess()) {
		a.edit(p.ID()).agent.reported = ""
		a.setStatus(p, news{})
	}
}

// handleHookStatus takes a hook's word, until the terminal has had time to show the same.
func (a *Agents) handleHookStatus(p *mux.Pane, r hooks.Report) {
	running := &a.edit(p.ID()).agent
	if running.reported == hooks.Blocked && r.Status == hooks.Working && r.Event.Kind == journal.Active {
		return // one tool has ended while another waits for permission
	}
	running.hookAt = time.Now()
	a.setStatus(p, news{status: r.Status, question: r.Question, failure: r.Failure, hooked: true})
	a.lookAfter(p, hookLead)
}

// news is what one source says of an agent's status.
type news struct {
	status            hooks.Status
	question, failure string
	hooked            bool // the source is a hook
}

// learns reports whether news has a better question than the one that is known. The screen's may be cut short.
func (running agent) learns(n news) bool {
	return n.question != "" && n.question != running.question && (n.hooked || !running.questionHooked)
}

func (a *Agents) setStatus(p *mux.Pane, n news) {
	running := &a.edit(p.ID()).agent
	before := *running
	running.statusAt, running.idleAt = time.Now(), time.Time{}
	if n.status == before.status {
		if before.learns(n) {
			running.question, running.questionHooked = n.question, n.hooked
			a.changed(p.ID())
		}
		return
	}
	running.status, running.since, running.worked = n.status, time.Now(), before.worked || n.status == hooks.Working
	running.question, running.questionHooked = n.question, n.hooked && n.question != ""
	changed := change.StatusChanged{Pane: p.ID(), Status: n.status}
	if n.status == hooks.Idle && n.failure != hooks.Cancelled {
		changed.Finished, changed.Failure = before.status == hooks.Working, n.failure
	}
	a.loop.Emit(changed)
	if before.starting() {
		a.awaitGreeting(p)
	}
	if !before.heard && (before.status == hooks.Working || n.status == hooks.Working) {
		a.recordActivity(p)
	}
}

// recordActivity keeps a session's last activity true while no hook does.
func (a *Agents) recordActivity(p *mux.Pane) {
	if s, _ := a.store.Carried(p.ID()); s.Phase == journal.Live && !s.Resuming && s.Owner == a.Owner(p.ID()) {
		a.store.Record(journal.Event{Kind: journal.Active, Key: s.Key, Pane: s.Pane, Owner: s.Owner, Silent: s.Silent, Inner: s.Inner})
	}
}
