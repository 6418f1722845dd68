package dialogs

import (
	"cmp"
	"strings"

	"github.com/paneward/paneward/app/server/internal/agents"
	"github.com/paneward/paneward/app/server/internal/machine"
	"github.com/paneward/paneward/app/server/internal/mux"
	"github.com/paneward/paneward/app/server/internal/shutdown"
	"github.com/paneward/paneward/app/server/internal/tui/terminal"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/ui/theme"
)

// Quit asks before paneward quits.
type Quit struct {
	Mux      *mux.Mux
	Agents   *agents.Agents
	Shutdown *shutdown.Shutdown
}

// Ask asks only if work would be cut short: shells and idle agents come back.
func (d Quit) Ask(t *terminal.Terminal) {
	if d.losses() == "" {
		d.quit()
		return
	}
	d.AlwaysAsk(t)
}

// AlwaysAsk is for the palette.
func (d Quit) AlwaysAsk(t *terminal.Terminal) {
	t.Dialog.Confirm("Quit paneward?", cmp.Or(d.losses(), "This stops every pane. They come back at the next launch."), d.quit)
}

func (d Quit) quit() { d.Shutdown.Stop(shutdown.Quit) }

func (d Quit) losses() string {
	working, programs := 0, d.Mux.Popups()
	for _, p := range d.Mux.Panes() {
		switch status := d.Agents.Status(p.ID()); {
		case status == hooks.Working:
			working++
		case status == "" && p.Role() != machine.Resume && p.Busy():
			programs++
		}
	}
	var losses []string
	if working > 0 {
		losses = append(losses, "This interrupts "+theme.Count(working, "working agent")+". Conversations resume at the next launch.")
	}
	if programs > 0 {
		losses = append(losses, "This ends "+theme.Count(programs, "running program")+".")
	}
	return strings.Join(losses, " ")
}
