package server

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/paneward/paneward/app/config"
	"github.com/paneward/paneward/ui"
)

func (m *model) watchConfig() {
	m.do(func() step {
		if err := config.Watch(context.Background(), config.Path(os.Getenv), func() { m.send(m.loadConfig()) }); err != nil {
			m.log.Warn("cannot watch the config; reload it from the palette", "error", err)
		}
		return nil
	})
}

// loadConfig reads the file, outside Update, and returns the step that applies it.
func (m *model) loadConfig() step {
	loaded, err := config.Load(config.Path(os.Getenv))
	return func() {
		for _, c := range m.clients {
			if c.flash = (flash{}); err == nil {
				m.say(c, "Config reloaded")
			}
		}
		if err != nil {
			loaded = m.config // a slip while editing should not change the keys under the user's fingers
		}
		m.configure(loaded, err)
	}
}

func (m *model) configure(loaded config.Config, problem error) {
	sidebarChanged := loaded.UI.Sidebar != m.config.UI.Sidebar
	m.config, m.host.Launchers = loaded, loaded.Launchers
	if m.withdraw("config"); problem != nil {
		const title = "The config has a mistake"
		m.log.Warn(title, "detail", problem)
		// The line has no room for the folder.
		brief := strings.TrimPrefix(problem.Error(), filepath.Dir(config.Path(os.Getenv))+"/")
		m.announce(notice{id: "config", text: brief, verb: "read", accept: func(c *client) { m.message(c, title, problem.Error()) }})
	}
	for _, c := range m.clients {
		if m.dress(c); sidebarChanged {
			c.sidebar = sidebarMode(loaded.UI.Sidebar)
		}
	}
	for _, p := range m.panes {
		if p.screen != nil {
			p.screen.Terminal().SetHistoryLimit(loaded.History)
		}
	}
}

func sidebarMode(wanted bool) ui.SidebarMode {
	if wanted {
		return ui.SidebarAuto
	}
	return ui.SidebarOff
}
