package attention

import (
	"cmp"
	"time"

	"github.com/paneward/paneward/app/server/internal/change"
	"github.com/paneward/paneward/app/server/internal/mux"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
)

// Handle sets and drops marks as agents and commands go about their work.
func (a *Attention) Handle(c change.Change) {
	a.due = true
	switch c := c.(type) {
	case change.StatusChanged:
		a.handleStatus(c)
	case change.HookReceived:
		a.setReply(c.Pane, c.Reply)
	case change.SessionsChanged:
		a.handleSessions(c)
	case change.AgentBound:
		a.publish(c.Pane)
	case change.AgentChanged:
		a.publish(c.Pane)
	case change.AgentLeft:
		a.publish(c.Pane)
	case change.ProcessExited:
		a.handleExit(c)
	case change.ProcessStarting:
		if a.marks[c.Pane].session == (journal.Key{}) { // a conversation's mark waits for its resume
			delete(a.marks, c.Pane)
		}
		a.publish(c.Pane)
	case change.BellRang:
		a.ring(c.Pane, "")
	case change.NotificationSent:
		a.ring(c.Pane, cmp.Or(c.Body, c.Title))
	case change.PaneFocused:
		if a.marks[c.Pane].shown {
			a.MarkRead(c.Pane)
		}
	case change.PaneClosed:
		if a.told[c.Pane].Reason != "" {
			a.loop.Emit(change.AttentionChanged{Pane: c.Pane})
		}
		delete(a.marks, c.Pane)
		delete(a.midTurn, c.Pane)
		delete(a.ended, c.Pane)
		delete(a.told, c.Pane)
	}
}

func (a *Attention) handleStatus(c change.StatusChanged) {
	s, carried := a.store.Carried(c.Pane)
	if carried && s.Phase != journal.Live { // the last words of an agent that is dying
		a.publish(c.Pane)
		return
	}
	switch status := a.agents.Status(c.Pane); {
	case c.Status == "" && !carried:
		delete(a.midTurn, c.Pane)
	case c.Status == "": // it clears its status on the way out, which ends no turn
	case status == hooks.Idle:
		if a.midTurn[c.Pane] {
			a.ended[c.Pane] = time.Now()
		}
		delete(a.midTurn, c.Pane)
	case status == hooks.Working, s.Resumable && a.marks[c.Pane].reason != CutOff:
		a.midTurn[c.Pane] = true
	}
	switch m := a.marks[c.Pane]; {
	case c.Failure != "":
		a.mark(c.Pane, mark{reason: Failed, detail: c.Failure, session: s.Key})
		a.readTurn(c.Pane)
	case c.Finished:
		a.mark(c.Pane, mark{reason: Finished, session: s.Key})
		a.readTurn(c.Pane)
	case c.Status == hooks.Working && !a.aboutAnother(m, s):
		a.MarkRead(c.Pane)
	default:
		a.publish(c.Pane)
	}
}

// aboutAnother reports whether a mark is that of a second agent in the pane, as tmux or an editor allows.
func (a *Attention) aboutAnother(m mark, s journal.Session) bool {
	other, _ := a.store.Session(m.session)
	return other.Phase == journal.Live && other.Owner != s.Owner
}

// handleSessions marks the turns that were cut off, and drops the marks of conversations that the user has left.
func (a *Attention) handleSessions(c change.SessionsChanged) {
	for _, s := range c.Put {
		// A pane that has a live session has only moved on to another conversation.
		if carried, _ := a.store.Carried(s.Pane); s.Phase != journal.Live && carried.Phase != journal.Live {
			a.handleEnd(s)
		}
	}
	for pane, m := range a.marks {
		if s, _ := a.store.Session(m.session); m.session == (journal.Key{}) || s.Open() && s.Pane == pane {
			continue
		}
		// An agent that had not told its id has the same conversation under a new key.
		if s, carried := a.store.Carried(pane); carried && m.session.IsPlaceholder() {
			m.session = s.Key
			a.marks[pane] = m
		} else {
			a.MarkRead(pane)
		}
	}
}

// handleExit marks a command that failed. Package exits has left its pane as it was.
func (a *Attention) handleExit(c change.ProcessExited) {
	p := a.mux.Pane(c.Pane)
	if p == nil || p.State() != mux.Exited {
		return
	}
	if code, _ := p.ExitCode(); code != 0 {
		a.mark(c.Pane, mark{reason: Failed, detail: p.Problem()})
	}
}

// ring marks a pane that has no better reason yet. Agents ring along with their questions and replies.
func (a *Attention) ring(pane, text string) {
	if a.mux.Pane(pane) != nil && a.Of(pane).Reason == "" {
		a.mark(pane, mark{reason: Bell, detail: text})
	}
}
