package cli

import (
	"maps"
	"os"
	"path/filepath"
	"strings"

	"github.com/paneward/paneward/app/internal/rcfiles"
	"github.com/paneward/paneward/pane"
	"github.com/paneward/paneward/restore"
)

// caller describes this process's environment to the planner. One that a pane
// has just made from its rc files has nothing given by hand.
func (e *env) caller(byPane bool, dir string) *restore.Caller {
	c := &restore.Caller{Env: map[string]string{}, Terminal: e.bareHost().TerminalEnv(os.Getpid()), OwnBin: filepath.Dir(e.dir.HookScript())}
	for _, entry := range os.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		c.Env[name] = value
	}
	if !byPane {
		c.ByHand = func(name string) bool { return e.givenByHand(c, name, dir) }
	}
	return c
}

// givenByHand tells `KEY=x paneward restore` from a key that an rc file
// exports, by asking a new shell. In doubt it says no.
func (e *env) givenByHand(c *restore.Caller, name, dir string) bool {
	start := c.Terminal
	if len(start) == 0 {
		// With their notes of what they have loaded, direnv and mise would not load it again.
		start = maps.Clone(c.Env)
		maps.DeleteFunc(start, func(name, _ string) bool {
			return strings.HasPrefix(name, "DIRENV_") || strings.HasPrefix(name, "__MISE_")
		})
	}
	var environ []string
	for name, value := range start {
		environ = append(environ, name+"="+value)
	}
	environ = append(environ, name+"="+c.Env[name])
	shell := pane.Shell(loadConfig().Shell, os.Environ())
	for _, argv := range [][]string{{shell}, {shell, "-l"}} {
		if exported, err := (rcfiles.Entry{Shell: argv, Env: environ, Dir: dir}).Exports(e.dir.Path, name); exported || err != nil {
			return false
		}
	}
	return true
}
