package hooks

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/pane/proc"
)

// Sighting is an interactive agent found by looking at processes.
type Sighting struct {
	Agent  *Agent
	Owner  journal.Process
	Launch journal.Launch
	// ID is empty if unknown. Live means that it came from a file that follows
	// the agent, so that looking again protects it even without hooks. An id
	// from argv is stale once the user has switched conversations.
	ID         string
	Live       bool
	HasHistory bool
	// File, if set, is rewritten whenever ID changes, and removed when the agent exits in good order.
	File string
	// Silent means that no goodbye will come.
	Silent bool
	// Remedy is empty if the agent's hooks will run, and else says why not and what to do.
	Remedy string
	// Installable means that `paneward hooks install` is the remedy.
	Installable bool
}

// observation is what an agent's own files tell while it runs.
type observation struct {
	id, transcript, file string
	// plugged means that the pane's environment has given the agent its hooks.
	plugged bool
	// obstacle says why hooks don't run though they are in place, and what to do.
	obstacle string
}

// Sight looks for an interactive agent at or below pid: a foreground process
// group's leader, or a pane's shell.
func (h Host) Sight(pid int) (Sighting, bool) {
	r := h.locate(pid)
	if r == nil || r.command.batch {
		return Sighting{}, false
	}
	a := r.agent
	s := Sighting{Agent: a, Owner: journal.Process(r.outer().ID), Launch: h.launch(r)}

	seen := a.dialect.observe(h, r)
	s.File = seen.file
	if s.Live = a.ValidID(seen.id); !s.Live {
		seen.id, seen.transcript = "", ""
	}
	if s.ID = cmp.Or(seen.id, a.selectedID(r.command)); s.ID != "" {
		s.HasHistory = a.Store(h.Home, s.Launch.Env).Summary(s.ID, seen.transcript) != Summary{}
	}

	if s.Remedy = seen.obstacle; s.Remedy == "" && !seen.plugged && !orZero(a.dialect.wiring(h, r.env).installed()) {
		s.Installable = true
		s.Remedy = fmt.Sprintf("run `paneward hooks install %s`, then restart %s", a.Name, a.Title)
	}
	s.Silent = a.silent || s.Remedy != ""
	return s, true
}

// locate finds the topmost agent at or below pid, on the same terminal.
func (h Host) locate(pid int) *run {
	const deepest = 6
	all := h.processes().all()
	// The leader of a pipeline's group may be gone.
	level := h.among(all, func(p proc.Info) bool { return p.ID.PID == pid || p.Group == pid })
	for range deepest {
		if i := slices.IndexFunc(level, func(p process) bool { return p.agent() != nil }); i >= 0 {
			return h.trace(h.innermost(all, level[i]))
		}
		var next []process
		for _, p := range level {
			children := h.among(all, p.parentOf)
			slices.Reverse(children) // of two jobs, the older has likely been stopped
			next = append(next, children...)
		}
		level = next
	}
	return nil
}

// among returns the processes that match, oldest first.
func (h Host) among(all []proc.Info, match func(proc.Info) bool) []process {
	var found []process
	for _, info := range all {
		if !match(info) {
			continue
		}
		if p, ok := h.processes().lookup(info.ID.PID); ok {
			found = append(found, p)
		}
	}
	slices.SortStableFunc(found, func(a, b process) int { return cmp.Compare(a.ID.Start, b.ID.Start) })
	return found
}

func (p process) parentOf(child proc.Info) bool {
	return child.Parent == p.ID.PID && child.TTY == p.TTY
}

func (h Host) innermost(all []proc.Info, p process) process {
	for _, child := range h.among(all, p.parentOf) {
		if h.sameRun(p, child) {
			return h.innermost(all, child)
		}
	}
	return p
}

// since reports whether a file stamped t can be this process's work, and not
// that of an earlier one with the same pid.
func (p process) since(t time.Time) bool { return t.After(p.Started.Add(-5 * time.Second)) }
