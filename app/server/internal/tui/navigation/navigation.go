// Package navigation decides whether a root key moves the focus, or goes to a program that has windows of its own.
package navigation

import (
	"slices"

	"github.com/paneward/paneward/app/action"
	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/app/server/internal/machine"
	"github.com/paneward/paneward/app/server/internal/mux"
	"github.com/paneward/paneward/app/server/internal/settings"
	"github.com/paneward/paneward/app/server/internal/tui/terminal"
)

// Navigator has no state of its own.
type Navigator struct {
	Loop     *loop.Loop
	Machine  machine.Machine
	Settings *settings.Settings
	Mux      *mux.Mux
}

// Route calls pass if the action is a focus key's and a program in navigation.pass_to has the keyboard, and else act.
// It looks afresh, since vim may have started or ended since the last scan, and later keys wait for that.
func (n Navigator) Route(t *terminal.Terminal, name action.Name, pass, act loop.Step) {
	wanted, p := n.Settings.Config().PassTo, n.Mux.Pane(t.Front())
	moves := slices.Contains([]action.Name{action.FocusLeft, action.FocusRight, action.FocusUp, action.FocusDown}, name)
	if !moves || len(wanted) == 0 || p == nil || !p.HasProcess() || t.InList() || t.Copy.Active(p.ID()) {
		act()
		return
	}
	release, screen, pid := t.Typeahead.Hold(), p.Screen(), p.Process().PID
	n.Loop.Do(func() loop.Step {
		group, _ := screen.Foreground() // a process that has just ended has no programs
		next := act
		if slices.ContainsFunc(n.Machine.JobPrograms(pid, group), func(program string) bool { return slices.Contains(wanted, program) }) {
			next = pass
		}
		return func() {
			if t.Attached() {
				next()
			}
			release()
		}
	})
}
