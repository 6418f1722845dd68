package ui

import (
	"fmt"
	"slices"
	"time"
)

// clockStep is how coarse the time in a scene is. However many waits are shown,
// they cause at most one new scene in each step.
const clockStep = 10 * time.Second

// Clock returns the Scene.Now for a moment.
func Clock(now time.Time) time.Time { return now.Truncate(clockStep) }

// NextTick is when a wait that the scene shows will next read differently. It is zero if none is shown.
func (s *Scene) NextTick() (next time.Time) {
	note := func(since time.Time) {
		if since.IsZero() {
			return
		}
		n, unit := s.waited(since)
		due := Clock(since.Add(time.Duration(n+1)*unit.length + clockStep - 1))
		if next.IsZero() || due.Before(next) {
			next = due
		}
	}
	if slices.ContainsFunc(s.Workspaces, Workspace.hasWait) { // the view takes a while to work out for hundreds
		for _, line := range s.sidebarView() {
			note(line.agent.Since)
		}
	}
	for _, row := range s.inboxRows() {
		note(row.Since)
	}
	return next
}

func (w Workspace) hasWait() bool {
	return slices.ContainsFunc(w.Agents, func(a Agent) bool { return !a.Since.IsZero() })
}

type timeUnit struct {
	length      time.Duration
	short, long string
}

func (s *Scene) waited(since time.Time) (n int, unit timeUnit) {
	d := max(s.Now.Sub(since), 0)
	for _, unit = range []timeUnit{{24 * time.Hour, "d", " d"}, {time.Hour, "h", " h"}, {time.Minute, "m", " min"}} {
		if d >= unit.length {
			break
		}
	}
	return int(d / unit.length), unit
}

// wait is "4 min", or "4m" unless long. It is empty for the zero time.
func (s *Scene) wait(since time.Time, long bool) string {
	switch n, unit := s.waited(since); {
	case since.IsZero():
		return ""
	case n == 0:
		return "now"
	case long:
		return fmt.Sprint(n, unit.long)
	default:
		return fmt.Sprint(n, unit.short)
	}
}
