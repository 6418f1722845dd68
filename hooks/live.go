package hooks

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/paneward/paneward/hooks/internal/record"
	"github.com/paneward/paneward/journal"
)

// observation is what an agent's own files tell while it runs.
type observation struct {
	id, transcript string
	// file is as Sighting.File, and about is the content of the agent's pid file.
	file  string
	about record.Record
	// plugged means that the pane's environment has given the agent its hooks.
	plugged bool
	// obstacle says why hooks don't run though they are in place, and what to do.
	obstacle string
}

func (h Host) observe(r *run) observation {
	a := r.agent
	seen := h.readPIDFile(r)
	if seen.id == "" && a.spec.Live.Open != "" {
		seen = h.readOpenFiles(r)
	}
	if flag, ok := r.command.options.last(listed(a.spec.Hooks.Off)); ok {
		seen.obstacle = flag.name + " turns hooks off: start " + a.Title + " without it"
	}
	seen.plugged = a.spec.Hooks.Env != "" && r.env[a.spec.Hooks.Env] == h.pluginPath(a, ".json")
	if code, ok := a.dialect.(observer); ok {
		return code.observe(h, r, seen)
	}
	return seen
}

// followed reports whether the agent's own files give its current id.
func (a *Agent) followed() bool {
	_, code := a.dialect.(follower)
	return code || a.spec.Live.Open != "" || a.spec.Live.File.ID != ""
}

// follower is an observer that finds the id. follows is never called, and only marks it as one.
type follower interface {
	observer
	follows()
}

const pidMark = "{pid}"

// readPIDFile believes the file only if this process wrote it: a kill leaves it for the next one with that pid.
func (h Host) readPIDFile(r *run) (seen observation) {
	spec, p := r.agent.spec.Live.File, r.inner()
	if spec.ID == "" {
		return seen
	}
	file := strings.ReplaceAll(r.agent.placed(spec.Path, h.Home, r.env), pidMark, strconv.Itoa(p.ID.PID))
	about := record.Parse(readSmall(file))
	written := about.Time(spec.Started)
	if spec.Started == "" && spec.Ticks == "" {
		written = lastModified(file)
	}
	if about.Valid() && (p.since(written) || about.First(spec.Ticks) == strconv.FormatUint(p.ID.Start, 10)) {
		seen.id, seen.about = about.First(spec.ID), about
		if spec.Removed {
			seen.file = file
		}
	}
	return seen
}

// readOpenFiles finds the conversation that the process has a file of open. It may
// still hold those of helpers and of earlier ones, so of several it takes the last to be active.
func (h Host) readOpenFiles(r *run) observation {
	var found []observation
	used := map[string]time.Time{}
	store := r.agent.Store(h.Home, r.env)
	for _, file := range h.processes().openFiles(r.inner().ID.PID) {
		if id := r.agent.idInPath(r.agent.spec.Live.Open, file); id != "" {
			seen := observation{id: id, transcript: store.beside(file, id)}
			found, used[id] = append(found, seen), lastModified(file, seen.transcript)
		}
	}
	if len(found) > 1 {
		found = slices.DeleteFunc(found, func(seen observation) bool { return files{store: store}.open(seen.id, seen.transcript).Aside })
	}
	if len(found) == 0 {
		return observation{}
	}
	return slices.MaxFunc(found, func(a, b observation) int { return used[a.id].Compare(used[b.id]) })
}

// Holders maps the ids of a store's conversations that are open right now, in any
// terminal, to their processes. It knows only of agents that keep a file for each process.
func (h Host) Holders(s Store) map[string]journal.Process {
	// An agent that runs a copy of itself holds its conversation for a moment after it seems to have ended.
	if s.pidFile == "" || s.agent.spec.Respawns {
		return nil
	}
	holders := map[string]journal.Process{}
	folder, name := filepath.Split(s.pidFile)
	before, after, _ := strings.Cut(name, pidMark)
	entries, _ := os.ReadDir(folder) // what cannot be read holds nothing
	for _, entry := range entries {
		pid, _ := strconv.Atoi(strings.TrimSuffix(strings.TrimPrefix(entry.Name(), before), after))
		if seen, ok := h.Sight(pid); ok && seen.Live {
			holders[seen.ID] = seen.Owner
		}
	}
	return holders
}
