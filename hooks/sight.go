package hooks

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/pane/posix"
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
	// Inner means that it is on a terminal that another program made, such as an editor or tmux.
	Inner bool
	// Silent means that no goodbye will come.
	Silent bool
	// Remedy is empty if the agent's hooks will run, and else says why not and what to do.
	Remedy string
	// Installable means that `paneward hooks install` is the remedy.
	Installable bool

	recordedDir string // where the agent's own store last said that it works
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
// group's leader, or a pane's shell. It passes over one on an inner terminal.
func (h Host) Sight(pid int) (Sighting, bool) {
	if s, found := h.SightAgain(pid, Sighting{}); found && !s.Inner {
		return s, true
	}
	return Sighting{}, false
}

// SightAgain is Sight for a caller that keeps looking, on inner terminals too. It does not read again
// what cannot have changed since the last sighting: a launch, and that a
// conversation has history.
func (h Host) SightAgain(pid int, last Sighting) (Sighting, bool) {
	r := h.locate(pid)
	if r == nil || r.command.batch {
		return Sighting{}, false
	}
	a := r.agent
	s := Sighting{Agent: a, Owner: journal.Process(r.outer().ID), Launch: last.Launch}
	if top, ok := h.processes().lookup(pid); ok {
		s.Inner = top.TTY != r.inner().TTY
	}
	if s.Owner != last.Owner {
		s.Launch = h.launch(r)
	}

	seen := a.dialect.observe(h, r)
	s.File = seen.file
	s.Live = a.ValidID(seen.id)
	if !s.Live {
		seen.id, seen.transcript = "", ""
	}
	s.ID = cmp.Or(seen.id, a.selectedID(r.command))
	if s.ID != "" {
		s.HasHistory = s.ID == last.ID && last.HasHistory ||
			a.Store(h.Home, s.Launch.Env).Summary(s.ID, seen.transcript) != Summary{}
	}
	if s.Launch.Checkout == "" && !posix.IsDir(s.Launch.Dir) { // it may have been renamed
		s.Launch = workingIn(s.Launch, h.processes().cwd(r.outer().ID.PID))
	}
	s.recordedDir = last.recordedDir
	if a.roams && s.HasHistory {
		s.recordedDir = cmp.Or(a.Store(h.Home, s.Launch.Env).choices(s.ID, seen.transcript, recentRecord).Dir, s.recordedDir)
		// An agent that was told its folder has the old one on record until it has started.
		if s.recordedDir != last.recordedDir && (last.recordedDir != "" || r.command.dir == "") {
			s.Launch = workingIn(s.Launch, s.recordedDir)
		}
	}

	s.Remedy = seen.obstacle
	if s.Remedy == "" && !seen.plugged && !orZero(a.dialect.wiring(h, r.env).installed()) {
		s.Installable = true
		s.Remedy = fmt.Sprintf("run `paneward hooks install %s`, then restart %s", a.Name, a.Title)
	}
	s.Silent = a.silent || s.Remedy != ""
	return s, true
}

// locate finds the topmost agent at or below pid.
func (h Host) locate(pid int) *run {
	// A parallel build is no agent's wrapper, and must not make a look costly.
	const deepest, widest = 6, 16
	top, ok := h.processes().lookup(pid)
	if !ok {
		return nil
	}
	level := []process{top}
	for range deepest {
		if i := slices.IndexFunc(level, func(p process) bool { return p.agent() != nil }); i >= 0 {
			return h.trace(h.innermost(level[i]))
		}
		var next []process
		for _, p := range level[:min(len(level), widest)] {
			next = append(next, h.inside(p)...)
		}
		level = next
	}
	return nil
}

// children returns those of a process that share its terminal, oldest first.
func (h Host) children(parent process) []process {
	var found []process
	for _, info := range h.processes().children(parent.ID.PID) {
		if info.TTY != parent.TTY {
			continue
		}
		if p, ok := h.processes().lookup(info.ID.PID); ok {
			found = append(found, p)
		}
	}
	slices.SortStableFunc(found, func(a, b process) int { return cmp.Compare(a.ID.Start, b.ID.Start) })
	return found
}

func (h Host) innermost(p process) process {
	for _, child := range h.children(p) {
		if h.sameRun(p, child) {
			return h.innermost(child)
		}
	}
	return p
}

// since reports whether a file stamped t can be this process's work, and not
// that of an earlier one with the same pid.
func (p process) since(t time.Time) bool { return t.After(p.Started.Add(-5 * time.Second)) }
