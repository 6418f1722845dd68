package server

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/pane/vt"
	"github.com/paneward/paneward/ui/theme"
)

// cleared is a program's word that it has no status any more.
const cleared hooks.Status = "clear"

// statusOf reads an OSC 7501 report, which tells of the interrupts and refusals that hooks miss.
func statusOf(s vt.Status) hooks.Status {
	switch s.State {
	case "working":
		return hooks.Working
	case "blocked":
		return hooks.Blocked
	case "idle", "done":
		return hooks.Idle
	case "clear":
		return cleared
	default:
		return ""
	}
}

func (m *model) setStatus(p *slot, status hooks.Status) {
	was := p.agent.status
	if status == "" || status == was {
		return
	}
	if p.agent.status = status; status == cleared {
		p.agent.status = ""
	}
	p.agent.finished = status == hooks.Idle && was == hooks.Working && !m.watching(p)
	who := "Pane " + p.id
	if s, ok := m.state.Carried(p.id); ok {
		who = cmp.Or(s.Name.Label, hooks.Title(s.Agent))
	}
	if status == hooks.Blocked {
		m.notify(p, who+" needs you", m.nameOf(p.home))
	} else if p.agent.finished {
		m.notify(p, who+" has finished", m.nameOf(p.home))
	}
	m.leaveNote(p)
	m.redraw()
}

// watching reports whether the pane is in view in a terminal that has the user's attention.
func (m *model) watching(p *slot) bool {
	return slices.ContainsFunc(m.clients, func(c *client) bool { return !c.blurred && c.shows(p) })
}

// notify raises the outer terminals' notification about a pane that is out of sight.
func (m *model) notify(p *slot, title, body string) {
	if m.config.UI.Notifications && !m.watching(p) {
		for _, c := range m.clients {
			c.painter.Notify(title, body)
		}
	}
}

// status is what a pane's agent is doing. It is empty if none runs there.
func (m *model) status(p *slot) hooks.Status {
	if s, _ := m.state.Carried(p.id); s.Phase == journal.Live {
		return cmp.Or(p.agent.status, hooks.Idle)
	}
	return p.agent.status
}

func (m *model) shownStatus(p *slot) theme.Status {
	if p.agent.finished {
		return theme.Finished
	}
	return theme.Status(m.status(p))
}

// urgency orders statuses by how much they need the user.
func urgency(s theme.Status) int {
	return slices.Index([]theme.Status{theme.Idle, theme.Working, theme.Finished, theme.Blocked}, s)
}

// nextNeedy finds the next pane after from that is blocked, or failing that, finished.
func (m *model) nextNeedy(from *slot) *slot {
	panes := m.allPanes()
	at := slices.Index(panes, from)
	panes = slices.Concat(panes[at+1:], panes[:at])
	for _, wanted := range []theme.Status{theme.Blocked, theme.Finished} {
		if i := slices.IndexFunc(panes, func(p *slot) bool { return m.shownStatus(p) == wanted }); i >= 0 {
			return panes[i]
		}
	}
	return nil
}

// waiter is a `paneward wait` that has no answer yet.
type waiter struct {
	wire.Wait
	done answer
	gone <-chan struct{}
	met  bool // an agent has been seen in the pane
}

func (m *model) answerWaiters() {
	m.waiters = slices.DeleteFunc(m.waiters, func(w *waiter) bool {
		select {
		case <-w.gone:
			return true
		default:
		}
		p, err := m.findPane(w.Pane)
		if err != nil {
			w.done.fail(err)
			return true
		}
		switch status := m.status(p); {
		case status == w.Status:
			w.done(wire.Reply{})
		case status == "" && w.met:
			w.done.fail(fmt.Errorf("the agent in pane %s ended before it was %s", p.id, w.Status))
		default:
			w.met = w.met || status != ""
			return false
		}
		return true
	})
}
