package dialogs

import (
	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/app/server/internal/machine"
	"github.com/paneward/paneward/app/server/internal/tui/notices"
)

// Login offers a way out of a login session in which the panes no longer work. A process cannot be moved to another.
type Login struct {
	Loop    *loop.Loop
	Machine machine.Machine
	Notices *notices.Board
	Quit    Quit
}

// Check is for a terminal that has just attached, with its environment.
func (d Login) Check(env []string) {
	d.Loop.Do(func() loop.Step {
		trouble := d.Machine.LoginTrouble(env)
		if trouble == "" {
			return nil
		}
		return func() {
			d.Notices.Announce(notices.Notice{ID: "login", Text: "The panes " + trouble, Verb: "quit, then resume", Accept: d.Quit.Ask})
		}
	})
}
