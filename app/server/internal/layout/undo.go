package layout

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/paneward/paneward/pane/split"
	"github.com/paneward/paneward/restore"
	"github.com/paneward/paneward/snapshot"
)

// maxReopenable is how many closes can be undone.
const maxReopenable = 20

// Closed is what one close took away: part of a workspace, or all of it.
type Closed struct {
	Panes []snapshot.Pane
	home  *Workspace
	tree  *split.Node // of home, before the close
	focus string
	task  string // the worktree, if this stands for an archive
}

// RememberClose notes panes of one workspace that are about to be removed.
func (l *Layout) RememberClose(panes []snapshot.Pane) {
	w := l.homes[panes[0].ID]
	kept := l.closed[max(0, len(l.closed)+1-maxReopenable):]
	l.closed = append(kept, Closed{Panes: panes, home: w, tree: w.tree, focus: w.focus}) //nolint:gocritic // kept is the tail of l.closed
}

// RememberArchive puts the archive of a task in place of the closes of its panes.
func (l *Layout) RememberArchive(worktree string, panes []string) {
	l.closed = slices.DeleteFunc(l.closed, func(c Closed) bool { return c.task == "" && slices.Contains(panes, c.Panes[0].ID) })
	l.closed = append(l.closed, Closed{task: worktree})
}

// ForgetArchive is for a task that is back.
func (l *Layout) ForgetArchive(worktree string) {
	l.closed = slices.DeleteFunc(l.closed, func(c Closed) bool { return c.task == worktree })
}

// TakeArchive returns the worktree of the task whose archive is the last thing to undo, or "". It comes before Reopen.
func (l *Layout) TakeArchive() (worktree string) {
	if len(l.closed) > 0 {
		worktree = l.closed[len(l.closed)-1].task
	}
	if worktree != "" {
		l.ForgetArchive(worktree)
	}
	return worktree
}

// Reopen undoes the last close. The panes come back under new ids, since the
// journal holds the old ones closed for good. It returns them, and the one to focus.
func (l *Layout) Reopen() (panes []snapshot.Pane, focus string, err error) {
	if len(l.closed) == 0 {
		return nil, "", errors.New("nothing has been closed since paneward started; the sessions list has older conversations")
	}
	last := l.closed[len(l.closed)-1]
	if err := l.RoomFor(len(last.Panes)); err != nil {
		return nil, "", err
	}
	l.closed = l.closed[:len(l.closed)-1]

	newIDs := map[string]string{}
	for _, p := range last.Panes {
		id := l.NewPaneID()
		newIDs[p.ID], p.ID = id, id
		panes = append(panes, p)
	}
	rename := func(id string) string { return cmp.Or(newIDs[id], id) }
	for i := range l.closed { // earlier closes in this workspace remember these panes by their old ids
		l.closed[i].tree = l.closed[i].tree.Rename(rename)
	}
	l.putBack(last.home, last.tree.Rename(rename), slices.Collect(maps.Values(newIDs)))
	l.MarkEdited()
	return panes, cmp.Or(newIDs[last.focus], panes[0].ID), nil
}

// putBack restores the old tree if the rest of it still stands, and otherwise puts the reopened panes beside what is there.
func (l *Layout) putBack(w *Workspace, old *split.Node, reopened []string) {
	if w.kind == Normal && w.tree == nil {
		w.id = restore.NewWorkspaceID(&l.nextWorkspace)
		l.workspaces = append(l.workspaces, w)
	}
	isReopened := func(id string) bool { return slices.Contains(reopened, id) }
	if rest := old.Filter(func(id string) bool { return !isReopened(id) }); slices.Equal(rest.Panes(), w.Panes()) {
		w.tree = old
	} else {
		w.tree = split.Join(split.Row, 0.5, w.tree, old.Filter(isReopened))
	}
	w.zoomed = false
	l.adoptPanes(w)
}
