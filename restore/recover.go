package restore

import (
	"fmt"
	"slices"
	"time"

	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/pane/split"
	"github.com/paneward/paneward/snapshot"
)

// Reconcile squares a saved layout with the journal, which wins. It notes the
// processes that died unseen, and gives every candidate a pane of its own, as
// far as there is room. The caller commits the changes.
func Reconcile(layout snapshot.Layout, st *journal.State, alive func(journal.Process) bool, now time.Time) (snapshot.Layout, []journal.Change) {
	var changes []journal.Change
	apply := func(e journal.Event) {
		e.At = now
		if c, changed := st.Apply(e); changed {
			changes = append(changes, c)
		}
	}
	for _, s := range st.Sessions() {
		for _, seat := range s.Seats() {
			if !alive(seat.Owner) {
				apply(journal.Event{Kind: journal.Exited, Key: s.Key, Owner: seat.Owner})
			}
		}
	}

	saved := make(map[string]bool, len(layout.Panes))
	for _, p := range layout.Panes {
		saved[p.ID] = true
	}
	layout.Workspaces, layout.Panes = slices.Clone(layout.Workspaces), slices.Clone(layout.Panes)
	for _, s := range Candidates(st) {
		pane := s.Pane
		carried, _ := st.Carried(pane)
		if carried.Key == s.Key && saved[pane] {
			continue
		}
		if len(layout.Panes) >= split.MaxPanes {
			break // a larger layout could not be saved; the rest stay listed
		}
		if carried.Key != s.Key {
			pane = NewPaneID(&layout.NextPane)
			apply(journal.Event{Kind: journal.Placed, Key: s.Key, Pane: pane})
			if s.Suspended { // a new pane does not change how it comes back
				apply(journal.Event{Kind: journal.Suspended, Key: s.Key})
			}
		}
		layout.Panes = append(layout.Panes, snapshot.Pane{ID: pane, Dir: s.Launch.Dir, Session: s.Key})
		layout.Workspaces = append(layout.Workspaces,
			snapshot.Workspace{ID: NewWorkspaceID(&layout.NextWorkspace), Name: s.Name.Label, Tree: split.Leaf(pane), Focus: pane})
		layout.Emptied = false
	}
	return layout, changes
}

// Candidates lists the sessions to offer, the most recently active first.
func Candidates(st *journal.State) []journal.Session {
	return slices.DeleteFunc(st.Sessions(), func(s journal.Session) bool { return !isCandidate(s) })
}

// isCandidate reports whether a session died without the user's say, has
// something to resume and has no process. One captured in another tool counts
// only once an import has brought its pane over.
func isCandidate(s journal.Session) bool {
	return s.Phase == journal.Interrupted && s.Open() && !s.Running() && !journal.IsForeign(s.Pane)
}

// Opening is what a launch does about its candidates.
type Opening int

// The openings.
const (
	// CarryOn resumes what a quit suspended, and leaves the rest behind banners.
	CarryOn Opening = iota
	Ask
	RecoverAll
	RecoverNone
)

// crashLoop is how many early crashes in a row suggest that recovery causes them.
const crashLoop = 2

// Open decides how a cold launch begins, from the earlier runs, newest first,
// and from what the user wants after a crash.
func Open(runs []journal.Run, afterCrash Opening) Opening {
	last := slices.IndexFunc(runs, func(r journal.Run) bool { return r.Ending != journal.Restarted })
	switch {
	case last >= 0 && runs[last].Ending == journal.CleanQuit:
		return CarryOn
	case afterCrash == RecoverAll && journal.EarlyCrashes(runs) >= crashLoop:
		return Ask
	default:
		return afterCrash
	}
}

// Whereabouts tells the loser of a claim where the session runs.
func Whereabouts(s journal.Session) string {
	where := "outside paneward"
	if journal.IsForeign(s.Pane) {
		_, pane := journal.ParseTmuxPane(s.Pane)
		where = "in tmux pane " + pane
	} else if s.Pane != "" {
		where = "in pane " + s.Pane
	}
	return fmt.Sprintf("session %s is already running %s (pid %d); use it there, or end it first", s.ID, where, s.Owner.PID)
}
