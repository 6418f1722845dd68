package hooks

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"sort"
	"strings"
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
	if r == nil || r.command.batch || h.printing(r) {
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

	seen := h.observe(r)
	s.File = seen.file
	s.Live = a.ValidID(seen.id)
	if !s.Live {
		seen.id, seen.transcript = "", ""
	}
	s.ID = cmp.Or(seen.id, a.selectedID(r.command))
	if s.ID != "" {
		s.HasHistory = s.ID == last.ID && last.HasHistory || a.Store(h.Home, s.Launch.Env).hasHistory(s.ID, seen.transcript)
	}
	if s.Launch.Checkout == "" && !posix.IsDir(s.Launch.Dir) { // it may have been renamed
		s.Launch = workingIn(s.Launch, h.processes().cwd(r.outer().ID.PID))
	}
	s.recordedDir = last.recordedDir
	if a.spec.Roams && s.HasHistory {
		s.recordedDir = cmp.Or(a.Store(h.Home, s.Launch.Env).choices(s.ID, seen.transcript, recentRecord).Dir, s.recordedDir)
		// After `codex resume ID -C NEW`, the transcript names the old folder until Codex has
		// started. So for an agent that was told its folder, the first reading moves nothing.
		if s.recordedDir != last.recordedDir && (last.recordedDir != "" || r.command.dir == "") {
			s.Launch = workingIn(s.Launch, s.recordedDir)
		}
	}

	hooked := seen.obstacle == "" && (seen.plugged || a.HasHooks() && orZero(h.wiring(a, r.env).installed()))
	if !hooked {
		s.Remedy, s.Installable = cmp.Or(seen.obstacle, a.remedy(s.ID)), seen.obstacle == "" && a.HasHooks()
	}
	s.Silent = a.spec.Hooks.Silent || !hooked
	return s, true
}

// remedy is for an agent that runs without hooks. It is empty if there is nothing more to be had.
func (a *Agent) remedy(id string) string {
	switch {
	case a.HasHooks():
		return fmt.Sprintf("run `paneward hooks install %s`, then restart %s", a.Name, a.Title)
	case a.followed() || id != "":
		return ""
	case len(a.spec.Store.Cwd) > 0:
		return "it does not tell its id, so after a crash that is looked for in its store"
	default:
		return fmt.Sprintf("it does not tell its id, and comes back only if you start it as `%s %s`",
			a.Executable, strings.Join(fill(a.spec.Resume, "ID", ""), " "))
	}
}

// locate finds the topmost agent at or below pid.
func (h Host) locate(pid int) *run {
	for p := range h.descend(pid) {
		if p.agent != nil {
			return h.trace(h.innermost(p))
		}
	}
	return nil
}

// descend yields a process and those below it, level by level.
func (h Host) descend(pid int) iter.Seq[process] {
	// A parallel build is no agent's wrapper, and must not make a look costly.
	const deepest, widest = 6, 16
	return func(yield func(process) bool) {
		top, ok := h.processes().lookup(pid)
		for level, depth := []process{top}, 0; ok && depth < deepest; depth++ {
			if slices.ContainsFunc(level, func(p process) bool { return !yield(p) }) {
				return
			}
			var next []process
			for _, p := range level[:min(len(level), widest)] {
				next = append(next, h.inside(p)...)
			}
			level = next
		}
	}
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
	sort.SliceStable(found, func(i, j int) bool { return found[i].ID.Start < found[j].ID.Start })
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
func (p process) since(t time.Time) bool { return t.After(p.earliest()) }

// earliest allows for a process's start time being coarse.
func (p process) earliest() time.Time { return p.Started.Add(-5 * time.Second) }
