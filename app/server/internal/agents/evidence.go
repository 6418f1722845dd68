package agents

import (
	"os"
	"time"

	"github.com/paneward/paneward/app/server/internal/machine"
	"github.com/paneward/paneward/app/server/internal/mux"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/pane/vt"
)

// A killed agent cannot be told from one that quit unless it says goodbye, and
// some never do. The user's typing then decides, but only for want of better evidence.

// tidyLimit is how long the last output of an agent may take to show that it put the terminal back.
const tidyLimit = 500 * time.Millisecond

// midTurn reports whether the agent was last known to be at work.
func (running agent) midTurn() bool {
	return running.status == hooks.Working || running.status == hooks.Blocked
}

// cutOff reports whether it certainly was. A key typed since may have cancelled the turn, which fires no hook.
func (running agent) cutOff(p *mux.Pane) bool {
	return running.midTurn() && !p.TypedWithin(time.Since(running.statusAt))
}

// evidence is what is known of how an agent ended.
type evidence struct {
	killed bool
	// turnOver means that its transcript has the end of the turn that its status was still in.
	// The menu that typing /exit opens may hide from the screen that it has gone idle.
	turnOver bool
}

// inspection returns a check, for outside Update, on an agent that has ended. It is nil unless typing may pass for a quit.
func (a *Agents) inspection(owner journal.Process) func() evidence {
	for _, s := range a.store.OwnedBy(owner) {
		p, running := a.mux.Pane(s.Pane), a.get(s.Pane).find(owner)
		if p == nil || s.Phase != journal.Live || !s.Silent || !p.TypedWithin(typingWindow) {
			continue
		}
		screen, host := p.Screen(), a.settings.Host()
		return func() evidence {
			found := evidence{turnOver: running.midTurn() && running.finished(host.LastTurn(s))}
			// An agent with no hooks removes its live-session file when it quits.
			if file := running.sighting.File; file != "" && !running.heard {
				_, err := os.Stat(file)
				found.killed = err == nil
			} else {
				found.killed = !s.Inner && leftUntidy(a.machine, screen, owner)
			}
			return found
		}
	}
	return nil
}

// finished reports whether a turn has ended, and is the one that the status is about. An agent
// that dies before it has recorded a prompt still has the turn before as its last.
func (running agent) finished(turn hooks.Turn) bool {
	const statusLag = 3 * time.Second
	return turn.Ended && turn.Failure == "" && turn.Began.After(running.since.Add(-statusLag))
}

// leftUntidy reports whether a program ended with its full screen, its mouse or its hidden cursor still in force.
func leftUntidy(m machine.Machine, screen *mux.Screen, owner journal.Process) bool {
	var frame vt.Frame
	for deadline := time.Now().Add(tidyLimit); !laterProgramRuns(m, screen, owner); time.Sleep(tidyLimit / 50) {
		screen.Terminal().Read(&frame)
		if frame.Cursor.Visible && !frame.AltScreen && screen.Terminal().Modes().Mouse == vt.MouseOff {
			return false
		}
		if time.Now().After(deadline) {
			return true
		}
	}
	return false
}

// laterProgramRuns reports whether a later program has the pane, as after `claude; vim`. The modes are then its own.
func laterProgramRuns(m machine.Machine, screen *mux.Screen, owner journal.Process) bool {
	group, err := screen.Foreground()
	if err != nil {
		return false
	}
	info, err := m.Lookup(group)
	return err == nil && info.ID.Start > owner.Start
}
