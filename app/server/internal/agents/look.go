package agents

import (
	"time"

	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/app/server/internal/mux"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/pane/vt"
)

// Hooks miss errors, cancels and the answers to questions, and some agents run
// without any. So a status is checked against the agent's terminal: after it
// has printed, and a moment after each hook.
const (
	// hookLead is how far a hook may be ahead of the screen.
	hookLead = 2 * time.Second
	// idleProof is how long a screen must show no work. An agent may take its spinner down between two steps.
	idleProof = 500 * time.Millisecond
)

// look corrects the status of a pane's agent by what its terminal shows.
func (a *Agents) look(p *mux.Pane) {
	before := a.get(p.ID()).agent
	kind := a.kind(p.ID())
	// In tmux or an editor, the screen may be showing anything.
	if kind == nil || before.inner || !p.HasProcess() || time.Since(before.hookAt) < hookLead {
		return
	}
	terminal := p.Screen().Terminal()
	a.loop.Do(func() loop.Step {
		shown := before.shown(kind, terminal)
		if shown.status == "" || shown.status == before.status && before.idleAt.IsZero() && !before.learns(shown) {
			return nil
		}
		return func() {
			switch now := a.get(p.ID()).agent; {
			case p.Closed() || now.owner != before.owner:
			case now.statusAt.Equal(before.statusAt):
				a.believe(p, shown)
			default: // the status was set meanwhile, perhaps from an older screen than this one, so look again
				a.look(p)
			}
		}
	})
}

// shown is the status on an agent's terminal. If the agent reports its own by OSC 7501, that wins, and the screen is
// read only for the words of a question, and for one asked before the first turn, such as whether to trust the folder.
func (running agent) shown(kind *hooks.Agent, terminal *vt.Terminal) news {
	reports := kind.ReportsStatus() && running.reported != ""
	if !reports || running.reported == hooks.Blocked || !running.worked {
		status, question := kind.ShownStatus(terminal.Title(), terminal.Drawn())
		if !reports || status == hooks.Blocked {
			return news{status: status, question: question}
		}
	}
	return news{status: running.reported}
}

// believe takes a status from the screen, but the end of a turn only at a second look.
func (a *Agents) believe(p *mux.Pane, shown news) {
	running := &a.edit(p.ID()).agent
	switch {
	case shown.status != hooks.Idle || !running.midTurn(), !running.idleAt.IsZero() && time.Since(running.idleAt) >= idleProof:
		a.setStatus(p, shown)
	case running.idleAt.IsZero():
		running.idleAt = time.Now()
		a.lookAfter(p, idleProof)
	}
}

func (a *Agents) lookAfter(p *mux.Pane, wait time.Duration) {
	a.loop.After(wait, func() { a.withPane(p.ID(), a.look) })
}

// kind says which agent runs in a pane, or is nil if none does.
func (a *Agents) kind(pane string) *hooks.Agent {
	s, _ := a.store.Carried(pane)
	if s.Phase != journal.Live || a.Owner(pane).PID == 0 {
		return nil
	}
	kind, _ := hooks.Lookup(s.Agent)
	return kind
}
