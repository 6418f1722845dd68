package dialogs

import (
	"fmt"
	"strings"

	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/app/server/internal/settings"
	"github.com/paneward/paneward/app/server/internal/tui/terminal"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/ui/dialog"
	"github.com/paneward/paneward/ui/theme"
)

// Hooks installs an agent's hooks, and says where they went.
type Hooks struct {
	Loop     *loop.Loop
	Settings *settings.Settings
}

// Ask asks for which agent.
func (d Hooks) Ask(t *terminal.Terminal) {
	var choices []dialog.Choice
	for _, agent := range hooks.All() {
		if agent.HasHooks() {
			choices = append(choices, dialog.Choice{ID: agent.Name, Label: agent.Title})
		}
	}
	t.Dialog.Choose("Install hooks for", choices, func(name string) { d.Install(t, name) })
}

// Install installs them for the agent of that name.
func (d Hooks) Install(t *terminal.Terminal, name string) {
	host := d.Settings.Host()
	d.Loop.Do(func() loop.Step {
		var setup hooks.Setup
		agent, err := hooks.Lookup(name)
		if err == nil {
			setup, err = host.Install(agent)
		}
		if err != nil {
			return func() { t.Flash.WarnOf(err) }
		}
		text := fmt.Sprintf("They are in %s. %s reports from its next start.\n\n%s", theme.ShortPath(setup.Path, host.Home), agent.Title, setup.Note)
		return func() { t.Dialog.Message("Hooks installed", strings.TrimSpace(text)) }
	})
}
