// Package custom runs the commands of the user's config, and guards the popups that they open.
package custom

import (
	"fmt"
	"syscall"

	"github.com/paneward/paneward/app/action"
	"github.com/paneward/paneward/app/config"
	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/app/server/internal/machine"
	"github.com/paneward/paneward/app/server/internal/mux"
	"github.com/paneward/paneward/app/server/internal/popups"
	"github.com/paneward/paneward/app/server/internal/settings"
	"github.com/paneward/paneward/app/server/internal/tui/terminal"
	"github.com/paneward/paneward/app/server/internal/viewers"
	"github.com/paneward/paneward/pane/split"
	"github.com/paneward/paneward/ui/theme"
)

// Runner has no state of its own.
type Runner struct {
	Loop     *loop.Loop
	Machine  machine.Machine
	Settings *settings.Settings
	Viewers  *viewers.Viewers
	Mux      *mux.Mux
	Popups   *popups.Popups
}

// Run runs a command in the focused pane's folder, after a question if ask is set.
func (r Runner) Run(t *terminal.Terminal, c config.Command, ask bool) {
	if ask {
		t.Dialog.Confirm("Run "+c.Title+"?", theme.Command(c.Run), func() { r.Run(t, c, false) })
		return
	}
	spec := mux.Spec{From: r.Mux.Pane(t.Focused()), Command: c.Run, Size: c.Size}
	switch c.In {
	case config.InPopup:
		r.Popups.Open(t.Viewer, c.Title, spec, func(end popups.Ending) { report(t, c, end) })
	case config.InSplit:
		dir := split.Row
		if c.Down {
			dir = split.Column
		}
		r.Viewers.Focus(t.Viewer, r.Mux.Split(t.Active(), dir, spec, t.Answer))
	case config.InWorkspace:
		r.Viewers.Focus(t.Viewer, r.Mux.OpenWorkspace(c.Title, spec, t.Answer))
	case config.InBackground:
		r.inBackground(t, c, spec.From)
	}
}

// report keeps a failure from vanishing with its popup. Ctrl-C is no failure, nor is Esc in fzf, which exits alike.
func report(t *terminal.Terminal, c config.Command, end popups.Ending) {
	switch exit := end.Exit; {
	case end.Err != nil:
		t.Flash.Warn(c.Title + ": " + end.Err.Error())
	case exit.Code == 128+int(syscall.SIGINT), exit.Signal == syscall.SIGINT, exit.Signal == syscall.SIGHUP:
	case end.LastLine != "":
		t.Flash.Warn(fmt.Sprintf("%s ended with %s: %s", c.Title, exit, end.LastLine))
	case exit.Code != 0 || exit.Signal != 0:
		t.Flash.Warn(fmt.Sprintf("%s ended with %s", c.Title, exit))
	}
}

func (r Runner) inBackground(t *terminal.Terminal, c config.Command, from *mux.Pane) {
	spec := machine.Spec{Program: machine.Program{Role: machine.Command, Command: c.Run}, From: from.ID(), Host: r.Settings.Host(), Shell: r.Settings.Config().Shell}
	findDir := r.Mux.DirFinder(from)
	r.Loop.Do(func() loop.Step {
		spec.Dir = findDir()
		err := r.Machine.RunDetached(spec)
		if err == nil {
			return nil
		}
		return func() {
			t.Flash.Warn(fmt.Sprintf(`%s failed: %v; with in = "split" its output stays in view`, c.Title, err))
		}
	})
}

// OverPopup gives an action its meaning while a popup is open. Usual is what it does otherwise.
func (r Runner) OverPopup(t *terminal.Terminal, a action.Action, usual func()) {
	popup := t.Popup()
	ends := "This ends " + popup.Title + "."
	switch {
	case a.Name == action.ClosePane:
		t.Dialog.Confirm("Close popup?", ends, func() { r.Popups.Close(popup.ID) })
	case a.Name == action.Detach:
		t.Dialog.Confirm("Detach, and close the popup?", ends, func() {
			r.Popups.Close(popup.ID)
			usual()
		})
	case a.OverPopup:
		usual()
	default:
		t.Flash.Say("Close the popup first")
	}
}
