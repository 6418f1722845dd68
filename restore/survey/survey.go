// Package survey gathers from the machine the facts that package restore
// decides on. It reads files and processes, and changes nothing.
package survey

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/pane/proc"
	"github.com/paneward/paneward/restore"
)

// Alive reports whether that very process still runs.
func Alive(p journal.Process) bool { return proc.Alive(proc.ID(p)) }

// IsDir reports whether there is a folder at path.
func IsDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// Getenv looks a variable up in an environment of NAME=value entries.
func Getenv(env []string, name string) string {
	for _, entry := range slices.Backward(env) {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value
		}
	}
	return ""
}

// LookPath finds a command as a shell with that environment would.
func LookPath(command string, env []string) (path string, found bool) {
	paths := []string{command}
	if !strings.Contains(command, "/") {
		paths = nil
		for _, dir := range filepath.SplitList(Getenv(env, "PATH")) {
			if filepath.IsAbs(dir) {
				paths = append(paths, filepath.Join(dir, command))
			}
		}
	}
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Mode()&0o111 != 0 {
			return path, true
		}
	}
	return "", false
}

// JoinPaths appends to one PATH the folders of another that it lacks.
func JoinPaths(path, more string) string {
	dirs := filepath.SplitList(path)
	for _, dir := range filepath.SplitList(more) {
		if !slices.Contains(dirs, dir) {
			dirs = append(dirs, dir)
		}
	}
	return strings.Join(dirs, string(filepath.ListSeparator))
}

// World is the machine as a process with host's environment sees it. It is for
// one goroutine and one moment, as it looks only once for running agents.
func World(host hooks.Host) restore.World {
	holders := map[hooks.Store]map[string]journal.Process{}
	return restore.World{
		IsDir: IsDir,
		Exists: func(path string) bool {
			_, err := os.Stat(path)
			return err == nil
		},
		CanRun: func(command string) bool {
			_, found := LookPath(command, host.Env)
			return found
		},
		Transcript: func(agent *hooks.Agent, s journal.Session) (string, hooks.Presence) {
			return agent.Store(host.Home, s.Launch.Env).Find(s.ID, s.Transcript)
		},
		Holder: func(agent *hooks.Agent, s journal.Session) journal.Process {
			store := agent.Store(host.Home, s.Launch.Env)
			if _, asked := holders[store]; !asked {
				holders[store] = host.Holders(store)
			}
			return holders[store][s.ID]
		},
		Launchers: host.Launchers,
	}
}

// Summary reads a session's title and last prompt from its transcript.
func Summary(host hooks.Host, s journal.Session) hooks.Summary {
	agent, err := hooks.Lookup(s.Agent)
	if err != nil || !agent.ValidID(s.ID) {
		return hooks.Summary{}
	}
	return agent.Store(host.Home, s.Launch.Env).Summary(s.ID, s.Transcript)
}
