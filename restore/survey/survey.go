// Package survey gathers from the machine the facts that package restore
// decides on. It reads files and processes, and changes nothing.
package survey

import (
	"os"

	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/pane/posix"
	"github.com/paneward/paneward/pane/proc"
	"github.com/paneward/paneward/restore"
	"github.com/paneward/paneward/restore/kept"
)

// Alive reports whether that very process still runs.
func Alive(p journal.Process) bool { return proc.Alive(proc.ID(p)) }

// IsDir is [posix.IsDir].
func IsDir(path string) bool { return posix.IsDir(path) }

// Getenv is [posix.Getenv].
func Getenv(env []string, name string) string { return posix.Getenv(env, name) }

// LookPath is [posix.LookPath].
func LookPath(command string, env []string) (string, bool) { return posix.LookPath(command, env) }

// JoinPaths is [posix.JoinPaths].
func JoinPaths(path, more string) string { return posix.JoinPaths(path, more) }

// World is the machine as a process with host's environment sees it. It is for
// one goroutine and one moment, as it looks only once for running agents.
func World(host hooks.Host) restore.World {
	holders := map[hooks.Store]map[string]journal.Process{}
	return restore.World{
		IsDir: posix.IsDir,
		Exists: func(path string) bool {
			_, err := os.Stat(path)
			return err == nil
		},
		CanRun: func(command string) bool {
			_, found := posix.LookPath(command, host.Env)
			return found
		},
		Transcript: kept.In(host).Find,
		Holder: func(agent *hooks.Agent, s journal.Session) journal.Process {
			store := agent.Store(host.Home, s.Launch.Env)
			if _, asked := holders[store]; !asked {
				holders[store] = host.Holders(store)
			}
			return holders[store][s.ID]
		},
		Launchers: host.Launchers,
		Settings:  host.Settings,
		Choices: func(agent *hooks.Agent, s journal.Session) hooks.Choices {
			return host.Choices(agent, kept.In(host).Readable(s))
		},
	}
}

// Summary reads a session's title and last prompt from its transcript.
func Summary(host hooks.Host, s journal.Session) hooks.Summary {
	agent, err := hooks.Lookup(s.Agent)
	if err != nil || !agent.ValidID(s.ID) {
		return hooks.Summary{}
	}
	return agent.Store(host.Home, s.Launch.Env).Summary(s.ID, kept.In(host).Readable(s).Transcript)
}
