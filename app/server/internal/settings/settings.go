// Package settings holds the config in force and the environment that new panes get.
package settings

import (
	"errors"
	"log/slog"

	"github.com/paneward/paneward/app/config"
	"github.com/paneward/paneward/app/server/internal/change"
	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/hooks"
)

// Settings follows config.toml and the manifests. Its getters return copies, which work outside Update may keep.
type Settings struct {
	loop *loop.Loop
	log  *slog.Logger
	path string
	// stateDir is apart from host, which only Update may read.
	stateDir string
	config   config.Config
	host     hooks.Host
}

// Load reads the config at path. One with a mistake gives the defaults, and the last good launchers.
// The caller has loaded the manifests, and passes on their mistakes.
func Load(l *loop.Loop, log *slog.Logger, path string, host hooks.Host, manifests error) *Settings {
	s := &Settings{loop: l, log: log, path: path, stateDir: host.StateDir, host: host}
	loaded, err := config.LoadRemembering(path, host.StateDir)
	s.apply(loaded, change.ConfigLoaded{Err: err, Manifests: manifests})
	return s
}

// Config returns the last config that had no mistake.
func (s *Settings) Config() config.Config { return s.config }

// Path is where the config file belongs.
func (s *Settings) Path() string { return s.path }

// Host returns the user's home, environment and launchers.
func (s *Settings) Host() hooks.Host { return s.host }

// Home is the user's home folder.
func (s *Settings) Home() string { return s.host.Home }

// SetEnv gives new panes the environment of a terminal that has just attached,
// since an older login's agent sockets and display may be gone.
func (s *Settings) SetEnv(env []string) { s.host.Env = env }

// Reload reads the config again.
func (s *Settings) Reload() { s.loop.Do(s.read) }

// read runs outside Update, and returns the step that applies what it read.
func (s *Settings) read() loop.Step {
	manifests := errors.Join(hooks.LoadManifests()...)
	loaded, err := config.LoadRemembering(s.path, s.stateDir)
	return func() {
		if err != nil {
			loaded = s.config // a slip while editing should not change the keys under the user's fingers
		}
		s.apply(loaded, change.ConfigLoaded{Err: err, Manifests: manifests})
	}
}

func (s *Settings) apply(loaded config.Config, news change.ConfigLoaded) {
	s.config, s.host.Launchers = loaded, loaded.Launchers
	s.loop.Emit(news)
}
