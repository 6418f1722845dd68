package dialogs

import (
	"slices"

	"github.com/paneward/paneward/app/action"
	"github.com/paneward/paneward/app/server/internal/layout"
	"github.com/paneward/paneward/app/server/internal/mux"
	"github.com/paneward/paneward/app/server/internal/tui/labels"
	"github.com/paneward/paneward/app/server/internal/tui/terminal"
	"github.com/paneward/paneward/ui/theme"
)

// Close asks before panes are closed.
type Close struct {
	Layout *layout.Layout
	Mux    *mux.Mux
	Labels labels.Labels
}

// Pane asks about the focused pane.
func (d Close) Pane(t *terminal.Terminal) { d.ask(t, "Close pane?", d.Mux.Pane(t.Focused())) }

// Workspace asks about every pane of the workspace in view.
func (d Close) Workspace(t *terminal.Terminal) {
	d.ask(t, "Close workspace?", d.Mux.PanesOf(t.Workspace())...)
}

func (d Close) ask(t *terminal.Terminal, question string, panes ...*mux.Pane) {
	home := d.Layout.Home(panes[0].ID())
	text := "This ends " + theme.Count(len(panes), "pane") + " in " + d.Mux.WorkspaceName(home) + "."
	if len(panes) == 1 {
		text = "This ends " + panes[0].ID() + " (" + d.Labels.Name(panes[0].ID()) + ")."
	}
	if len(panes) == d.Mux.Len() {
		text += " Nothing else is open, so paneward quits."
	} else if key := d.Labels.Chord(action.Reopen); key != "" {
		text += " " + key + " reopens it."
	}
	t.Dialog.Confirm(question, text, func() {
		// Another terminal or a command may have closed or moved some meanwhile.
		still := slices.DeleteFunc(panes, func(p *mux.Pane) bool { return d.Layout.Home(p.ID()) != home })
		if len(still) > 0 {
			d.Mux.Close(still...)
		}
	})
}
