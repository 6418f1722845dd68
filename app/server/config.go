package server

import (
	"context"
	"os"

	"github.com/paneward/paneward/app/config"
	"github.com/paneward/paneward/app/wire"
)

func (m *model) watchConfig() {
	m.do(func() step {
		reload := step(func() { m.reloadConfig(ignore) })
		if err := config.Watch(context.Background(), config.Path(os.Getenv), func() { m.send(reload) }); err != nil {
			m.log.Warn("cannot watch the config; reload it from the palette", "error", err)
		}
		return nil
	})
}

func (m *model) reloadConfig(done answer) {
	m.do(func() step {
		loaded, err := config.Load(config.Path(os.Getenv))
		return func() {
			if err != nil {
				loaded = m.config // a slip while editing should not change the keys under the user's fingers
			}
			m.configure(loaded, err)
			done.with(wire.Reply{Notices: []string{"Config reloaded"}}, err)
		}
	})
}

func (m *model) configure(loaded config.Config, problem error) {
	m.config, m.host.Launchers = loaded, loaded.Launchers
	if m.withdraw("config"); problem != nil {
		m.announceLong("config", "The config has a mistake", problem.Error())
	}
	for _, c := range m.clients {
		m.dress(c)
	}
	for _, p := range m.panes {
		if p.screen != nil {
			p.screen.Terminal().SetHistoryLimit(loaded.History)
		}
	}
}
