package dialogs

import (
	"fmt"
	"slices"

	"github.com/paneward/paneward/app/server/internal/layout"
	"github.com/paneward/paneward/app/server/internal/mux"
	"github.com/paneward/paneward/app/server/internal/tui/labels"
	"github.com/paneward/paneward/app/server/internal/tui/terminal"
	"github.com/paneward/paneward/app/server/internal/viewers"
	"github.com/paneward/paneward/restore"
	"github.com/paneward/paneward/ui/dialog"
)

// Workspaces is the dialogs that choose a workspace, to show it or to move a pane there.
type Workspaces struct {
	Layout  *layout.Layout
	Viewers *viewers.Viewers
	Mux     *mux.Mux
	Labels  labels.Labels
}

// Choose asks which workspace to show.
func (d Workspaces) Choose(t *terminal.Terminal) {
	t.Dialog.Choose("Workspaces", d.choices(t.Workspace()), func(id string) {
		if w := d.Layout.Workspace(id); w != nil {
			d.Viewers.Focus(t.Viewer, w.Focus())
		}
	})
}

// AskWhereToMove asks for the focused pane's new workspace.
func (d Workspaces) AskWhereToMove(t *terminal.Terminal) {
	p := d.Mux.Pane(t.Focused())
	choices := append(d.choices(nil), dialog.Choice{ID: restore.DockID, Label: "Dock"}, dialog.Choice{Label: "New workspace"})
	choices = slices.DeleteFunc(choices, func(choice dialog.Choice) bool { return choice.ID == t.Active().ID() })
	t.Dialog.Choose("Move pane to", choices, func(id string) {
		if to := d.Layout.Workspace(id); !p.Closed() && (to != nil || id == "") {
			d.Move(t, p, to)
		}
	})
}

// Move takes a pane to a workspace, or a new one if that is nil, and the terminal with it.
func (d Workspaces) Move(t *terminal.Terminal, p *mux.Pane, to *layout.Workspace) {
	if err := d.Mux.Move(p, to); err != nil {
		t.Flash.WarnOf(err)
		return
	}
	d.Viewers.Focus(t.Viewer, p.ID())
}

func (d Workspaces) choices(current *layout.Workspace) []dialog.Choice {
	var choices []dialog.Choice
	for i, w := range d.Layout.Workspaces() {
		row := d.Labels.Workspace(w)
		choices = append(choices, dialog.Choice{ID: row.ID, Label: fmt.Sprintf("%d %s", i+1, row.Name), Detail: row.Folder, Status: row.Status, Current: w == current})
	}
	return choices
}
