package dialogs

import (
	"cmp"
	"strings"

	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/app/server/internal/mux"
	"github.com/paneward/paneward/app/server/internal/named"
	"github.com/paneward/paneward/app/server/internal/settings"
	"github.com/paneward/paneward/app/server/internal/tui/labels"
	"github.com/paneward/paneward/app/server/internal/tui/terminal"
	"github.com/paneward/paneward/app/server/internal/viewers"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/ui/dialog"
)

// Named asks which named agent to spawn or stop.
type Named struct {
	Settings *settings.Settings
	Viewers  *viewers.Viewers
	Mux      *mux.Mux
	Names    *named.Names
	Labels   labels.Labels
}

// AskToSpawn asks for a name, and goes to that agent's pane.
func (d Named) AskToSpawn(t *terminal.Terminal) {
	t.Dialog.Prompt("Spawn an agent: NAME or TEAM/NAME", "", func(text string) {
		request := named.Request{Dir: cmp.Or(d.Mux.Pane(t.Focused()).Dir(), d.Settings.Home())}
		request.Name.Label = text
		if team, label, ok := strings.Cut(text, "/"); ok {
			request.Name = journal.Name{Team: team, Label: label}
		}
		d.Names.Spawn(request, func(r loop.Result) {
			t.Answer(r)
			d.Viewers.Focus(t.Viewer, r.Pane)
		})
	})
}

// AskToStop lists the named agents that have a pane.
func (d Named) AskToStop(t *terminal.Terminal) {
	var choices []dialog.Choice
	for _, p := range d.Mux.Panes() {
		if name := d.Names.NameIn(p.ID()); name != (journal.Name{}) {
			choices = append(choices, dialog.Choice{ID: p.ID(), Label: name.Label, Detail: name.Team, Status: d.Labels.Status(p.ID())})
		}
	}
	if len(choices) == 0 {
		t.Flash.Say("No named agent is running")
		return
	}
	t.Dialog.Choose("Stop an agent", choices, func(id string) {
		if d.Mux.Pane(id) == nil {
			return
		}
		name := d.Names.NameIn(id)
		t.Dialog.Confirm("Stop "+name.Label+"?", "This closes its pane. Spawning the name again resumes the conversation.", func() {
			d.Names.Stop(name, false, t.Answer)
		})
	})
}
