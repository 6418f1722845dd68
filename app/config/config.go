// Package config reads the user's optional config.toml and notices when it changes.
package config

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"time"

	"github.com/paneward/paneward/app/action"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/snapshot/tomlfile"
	"github.com/paneward/paneward/ui/copymode"
	"github.com/paneward/paneward/ui/theme"
)

// Config is the settings in force. Every value in it has been checked.
type Config struct {
	Keymap *action.Keymap
	// Commands are the user's own actions.
	Commands map[action.Name]Command
	// PassTo names the programs that get the root focus keys themselves.
	PassTo []string
	// Shell is the path of the program for new panes; empty leaves the choice to the caller.
	Shell string
	// History is the lines of scrollback kept for each pane.
	History   int
	UI        UI
	Recovery  Recovery
	Notify    Notify
	Launchers []hooks.Launcher
	// NoKeptTranscripts is recovery.keep_transcripts = false.
	NoKeptTranscripts bool
	// SaveScreens is recovery.screens.
	SaveScreens bool
}

// UI is the [ui] table.
type UI struct {
	Sidebar       bool
	Mouse         bool
	Notifications bool
	CopyKeys      copymode.Keys
	// Theme leaves NoColor to the caller, since each client has its own environment.
	Theme theme.Options
}

// Recovery is the [recovery] table.
type Recovery struct {
	Mode     Mode
	StartNow int
}

// Notify is the [notify] table.
type Notify struct {
	Command []string
	delay   *time.Duration // nil if it is not set
}

// Delay is how long something must have needed the user, and they have been away, before Command runs.
func (n Notify) Delay() time.Duration {
	if n.delay == nil {
		return 20 * time.Second
	}
	return *n.delay
}

// Mode is what to do with lost sessions after a crash.
type Mode string

// The recovery modes.
const (
	Ask  Mode = "ask"  // open the picker
	Auto Mode = "auto" // as the picker's Enter
	Off  Mode = "off"  // as the picker's Esc
)

// defaults is the config of someone who has no file.
func defaults() Config {
	return Config{
		Keymap:   action.NewKeymap(action.DefaultPrefix, nil),
		History:  10_000,
		UI:       UI{Sidebar: true, Mouse: true, Notifications: true, Theme: theme.Options{Name: theme.Default}},
		Recovery: Recovery{Mode: Ask, StartNow: 3},
	}
}

// Path is where the file belongs, or "" if the environment names no home. As
// the XDG specification asks, a relative XDG_CONFIG_HOME is ignored.
func Path(getenv func(string) string) string {
	base := getenv("XDG_CONFIG_HOME")
	if !filepath.IsAbs(base) {
		if getenv("HOME") == "" {
			return ""
		}
		base = filepath.Join(getenv("HOME"), ".config")
	}
	return filepath.Join(base, "paneward", "config.toml")
}

// AgentsFolder is where the user's manifests are, given the config's path.
func AgentsFolder(path string) string {
	if path == "" {
		return ""
	}
	return filepath.Join(filepath.Dir(path), "agents")
}

// Error is the first thing wrong with a config file.
type Error struct {
	Path    string
	Line    int // from 1; 0 if the whole file is at fault
	Problem string
}

// Error is one line that is safe to show, whatever the file held.
func (e *Error) Error() string {
	if e.Line == 0 {
		return theme.Plain(fmt.Sprintf("%s: %s", e.Path, e.Problem))
	}
	return theme.Plain(fmt.Sprintf("%s:%d: %s", e.Path, e.Line, e.Problem))
}

// Check says what Load would find wrong with a file that held data.
func Check(data []byte) error {
	if _, problem := parse(data); problem != nil {
		return problem
	}
	return nil
}

// Load always returns a usable Config. If anything is wrong with the file, that
// is the defaults, and the error is an *Error. A missing file is not an error.
func Load(path string) (Config, error) {
	data, err := tomlfile.Read(path)
	if errors.Is(err, fs.ErrNotExist) {
		return defaults(), nil
	}
	if err != nil {
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
			err = pathErr.Err
		}
		return defaults(), &Error{Path: path, Problem: "cannot be read: " + err.Error()}
	}
	c, problem := parse(data)
	if problem != nil {
		problem.Path = path
		return defaults(), problem
	}
	return c, nil
}
