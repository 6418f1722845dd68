package dialogs

import (
	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/app/server/internal/mux"
	"github.com/paneward/paneward/app/server/internal/projects"
	"github.com/paneward/paneward/app/server/internal/settings"
	"github.com/paneward/paneward/app/server/internal/tui/terminal"
	"github.com/paneward/paneward/app/server/internal/viewers"
	"github.com/paneward/paneward/ui/theme"
)

// Project asks which folder to open, and whether its commands may run.
type Project struct {
	Settings *settings.Settings
	Viewers  *viewers.Viewers
	Mux      *mux.Mux
	Projects *projects.Projects
}

// AskToOpen proposes the focused pane's folder.
func (d Project) AskToOpen(t *terminal.Terminal) {
	home := d.Settings.Home()
	t.Dialog.Prompt("Open the project in", theme.ShortPath(d.Mux.Pane(t.Focused()).Dir(), home), func(typed string) {
		d.Projects.Open(typedFolder(typed, home), nil, func(r loop.Result) {
			switch {
			case !t.Attached():
			case r.Err != nil: // the bottom line has no room for a path, a line and a remedy
				t.Dialog.Message("Nothing was opened", r.Err.Error())
			default:
				d.Viewers.Focus(t.Viewer, r.Pane)
				t.Answer(r)
			}
		})
	})
}
