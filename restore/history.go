package restore

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/pane/split"
	"github.com/paneward/paneward/snapshot"
)

// DockID stands for the Dock wherever a workspace can be named.
const DockID = "dock"

// Returns reports whether a session named in a layout from history may come
// back with it, given whether the pane that the journal has it in exists.
func Returns(s journal.Session, paneExists bool) bool {
	return s.Resumable && s.Phase != journal.Live && (s.Phase != journal.Interrupted || !paneExists)
}

// OneWorkspace cuts a layout down to the workspace with that id or name, or to its Dock.
func OneWorkspace(l snapshot.Layout, ref, home string) (snapshot.Layout, error) {
	tree := l.Dock.Tree
	var names []string
	for _, w := range l.Workspaces {
		names = append(names, SavedName(l, w, home))
	}
	at := slices.IndexFunc(l.Workspaces, func(w snapshot.Workspace) bool { return w.ID == ref })
	if at < 0 {
		at = slices.Index(names, ref)
	}
	if at >= 0 {
		tree = l.Workspaces[at].Tree
	} else if ref != DockID || tree == nil {
		return snapshot.Layout{}, fmt.Errorf("that snapshot has no workspace %q; it has %s", ref, strings.Join(names, ", "))
	}
	return l.Without(func(pane string) bool { return !tree.Has(pane) }), nil
}

// AlreadyOpen lists, by id, the workspaces of a saved layout that the present one has too, and DockID for its Dock.
// One counts if it is that very workspace, or is of the same project, or is a copy that an earlier restore made.
func AlreadyOpen(saved, present snapshot.Layout) map[string]bool {
	known := map[string]bool{}
	for _, marks := range workspaceMarks(present) {
		for _, mark := range marks {
			known[mark] = true
		}
	}
	open := map[string]bool{}
	for id, marks := range workspaceMarks(saved) {
		if slices.ContainsFunc(marks, func(mark string) bool { return known[mark] }) {
			open[id] = true
		}
	}
	return open
}

// workspaceMarks gives each workspace the strings by which it is known again.
func workspaceMarks(l snapshot.Layout) map[string][]string {
	panes := make(map[string]snapshot.Pane, len(l.Panes))
	for _, p := range l.Panes {
		panes[p.ID] = p
	}
	content := func(name string, tree *split.Node) string {
		words := []string{name}
		for _, id := range tree.Panes() {
			words = append(words, panes[id].Dir, panes[id].Session.ID, strings.Join(panes[id].Command, " "))
		}
		return fmt.Sprintf("%q", words)
	}
	marks := map[string][]string{}
	for _, w := range l.Workspaces {
		marks[w.ID] = []string{w.ID, content(w.Name, w.Tree)}
		if w.Project != "" {
			marks[w.ID] = append(marks[w.ID], w.Project)
		}
	}
	if l.Dock.Tree != nil { // every Dock has the same id, so it is known by its panes' ids
		marks[DockID] = []string{DockID + content("", l.Dock.Tree)}
		for _, id := range l.Dock.Tree.Panes() {
			marks[DockID] = append(marks[DockID], DockID+id)
		}
	}
	return marks
}

// NotOpen cuts a saved layout down to what is not AlreadyOpen.
func NotOpen(saved, present snapshot.Layout) (snapshot.Layout, error) {
	open, skipped := AlreadyOpen(saved, present), map[string]bool{}
	for _, w := range append(slices.Clip(saved.Workspaces), snapshot.Workspace{ID: DockID, Tree: saved.Dock.Tree}) {
		for _, id := range w.Tree.Panes() {
			skipped[id] = open[w.ID]
		}
	}
	saved = saved.Without(func(pane string) bool { return skipped[pane] })
	if len(saved.Panes) == 0 {
		return saved, errors.New("every workspace of that snapshot is open already")
	}
	return saved, nil
}

// SavedName is what a workspace of a saved layout is called.
func SavedName(l snapshot.Layout, w snapshot.Workspace, home string) string {
	first := w.Tree.Panes()[0]
	at := slices.IndexFunc(l.Panes, func(p snapshot.Pane) bool { return p.ID == first })
	return WorkspaceName(w.Name, l.Panes[at].Dir, home)
}

// Renumber copies a layout under new ids, so that it can join the one in use.
func Renumber(l snapshot.Layout, nextPane, nextWorkspace *int) snapshot.Layout {
	ids := make(map[string]string, len(l.Panes))
	rename := func(old string) string {
		ids[old] = NewPaneID(nextPane)
		return ids[old]
	}
	out := snapshot.Layout{Dock: l.Dock}
	for _, w := range l.Workspaces {
		old := w.ID
		w.ID, w.Tree = NewWorkspaceID(nextWorkspace), w.Tree.Rename(rename)
		w.Focus = ids[w.Focus]
		if old == l.Current || out.Current == "" {
			out.Current = w.ID
		}
		out.Workspaces = append(out.Workspaces, w)
	}
	out.Dock.Tree = l.Dock.Tree.Rename(rename)
	out.Dock.Focus = ids[l.Dock.Focus]
	for _, p := range l.Panes {
		p.ID = ids[p.ID]
		out.Panes = append(out.Panes, p)
	}
	return out
}

// NewPaneID takes the next pane id from a layout's counter.
func NewPaneID(counter *int) string { return nextID("p", counter) }

// NewWorkspaceID takes the next workspace id from a layout's counter.
func NewWorkspaceID(counter *int) string { return nextID("w", counter) }

func nextID(prefix string, counter *int) string {
	n := max(*counter, 1)
	*counter = n + 1
	return prefix + strconv.Itoa(n)
}

// WorkspaceName is what a workspace is called: the user's name for it, or else
// the folder of the pane it is named after.
func WorkspaceName(name, dir, home string) string {
	switch {
	case name != "":
		return name
	case dir == home || dir == "":
		return "~"
	default:
		return filepath.Base(dir)
	}
}
