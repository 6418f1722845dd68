package layout

import (
	"slices"

	"github.com/paneward/paneward/pane/split"
	"github.com/paneward/paneward/restore"
	"github.com/paneward/paneward/snapshot"
)

// Restore makes an empty layout the one that a launch found.
func (l *Layout) Restore(saved snapshot.Layout) {
	l.nextPane, l.nextWorkspace, l.imported = saved.NextPane, saved.NextWorkspace, saved.Imported
	l.sidebarWidth = saved.SidebarWidth
	l.add(saved)
}

// AddSaved adds a layout from history or from another tool, and returns it under the new ids that it got.
func (l *Layout) AddSaved(saved snapshot.Layout) snapshot.Layout {
	saved = restore.Renumber(saved, &l.nextPane, &l.nextWorkspace)
	l.add(saved)
	l.MarkEdited()
	return saved
}

func (l *Layout) add(saved snapshot.Layout) {
	for _, s := range saved.Workspaces {
		w := &Workspace{id: s.ID, name: s.Name, project: s.Project, tree: s.Tree, focus: s.Focus, zoomed: s.Zoomed}
		l.workspaces = append(l.workspaces, w)
		l.adoptPanes(w)
		if l.current == nil && s.ID == saved.Current {
			l.current = w
		}
	}
	if l.current == nil && len(l.workspaces) > 0 {
		l.current = l.workspaces[0]
	}
	if saved.Dock.Tree != nil {
		if l.dock.tree == nil {
			l.dock.focus, l.dockShown, l.dockRows = saved.Dock.Focus, saved.Dock.Shown, saved.Dock.Size
		}
		l.dock.tree = split.Join(split.Row, 0.5, l.dock.tree, saved.Dock.Tree)
		l.adoptPanes(l.dock)
	}
	l.changed()
}

// adoptPanes makes a workspace the home of every pane in its tree.
func (l *Layout) adoptPanes(w *Workspace) {
	panes := w.Panes()
	for _, pane := range panes {
		l.homes[pane] = w
	}
	if !w.tree.Has(w.focus) {
		w.focus = panes[0]
	}
}

// Saved is the layout as it is stored, but for the list of panes. It shares only what never changes.
func (l *Layout) Saved() snapshot.Layout {
	saved := snapshot.Layout{
		Dock:     snapshot.Dock{Tree: l.dock.tree, Focus: l.dock.focus, Shown: l.dockShown, Size: l.dockRows},
		NextPane: l.nextPane, NextWorkspace: l.nextWorkspace, Emptied: l.emptied, Imported: l.Imported(), SidebarWidth: l.sidebarWidth,
	}
	if l.current != nil {
		saved.Current = l.current.id
	}
	for _, w := range l.workspaces {
		saved.Workspaces = append(saved.Workspaces, snapshot.Workspace{ID: w.id, Name: w.name, Project: w.project, Tree: w.tree, Focus: w.focus, Zoomed: w.zoomed})
	}
	return saved
}

// SetProject says that a workspace is the one of the project in a folder.
func (l *Layout) SetProject(w *Workspace, dir string) {
	w.project = dir
	l.changed()
}

// Imported lists the panes of other tools that have been brought over, so that none comes twice.
func (l *Layout) Imported() []string { return slices.Clip(l.imported) }

// NoteImported adds to that list.
func (l *Layout) NoteImported(foreignIDs []string) { l.imported = append(l.imported, foreignIDs...) }

// MarkEmptied says that the user closed everything, so that the next launch starts fresh.
func (l *Layout) MarkEmptied() { l.emptied = true }
