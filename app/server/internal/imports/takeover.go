package imports

import (
	"errors"
	"fmt"
	"syscall"

	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/app/server/internal/machine"
	"github.com/paneward/paneward/app/server/internal/mux"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/pane"
	"github.com/paneward/paneward/pane/proc"
	"github.com/paneward/paneward/snapshot"
)

// TakeOver stops the agent that the old tool runs for a pane, and has the pane
// carry its session. Shown is the conversation that the user agreed to take over.
func (im *Imports) TakeOver(p *mux.Pane, shown journal.Session, done loop.Answer) {
	if p.Import() == nil { // it ended while the user was thinking
		done(loop.Result{})
		return
	}
	// An agent that ends while its tmux pane lives on counts as quit by the user, and is dismissed.
	// This one is about to be stopped by us, so forget that pane's process.
	amend(p, func(imported *snapshot.Import) { imported.Process = journal.Process{} })
	im.setState(p.ID(), stopping)

	bind := func(loop.Result) {
		if p.Closed() {
			done.Fail(errClosed(p))
			return
		}
		im.bindSession(p, shown) // a tool may drop its record of an agent that it sees end
		done(loop.Result{})
	}
	im.loop.Do(func() loop.Step {
		if err := stopProcess(im.machine, shown.Owner); err != nil {
			return func() {
				im.setState(p.ID(), resolved)
				done.Fail(err)
			}
		}
		return func() {
			im.handleExit(shown.Owner)
			im.agents.HandleExit(shown.Owner, false, func() { im.Resolve(p, bind) })
		}
	})
}

// stopProcess asks a process to end, and insists after the usual grace.
func stopProcess(m machine.Machine, p journal.Process) error {
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGKILL} {
		if err := m.Signal(p, signal); err != nil && !errors.Is(err, proc.ErrGone) {
			return fmt.Errorf("stop process %d: %w", p.PID, err)
		}
		if machine.WaitFor(m, pane.Grace, p) {
			return nil
		}
	}
	return fmt.Errorf("process %d will not end; close it in the other tool", p.PID)
}
