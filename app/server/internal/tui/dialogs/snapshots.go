package dialogs

import (
	"fmt"
	"slices"

	"github.com/paneward/paneward/app/server/internal/history"
	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/app/server/internal/settings"
	"github.com/paneward/paneward/app/server/internal/tui/terminal"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/restore"
	"github.com/paneward/paneward/snapshot"
	"github.com/paneward/paneward/ui/dialog"
	"github.com/paneward/paneward/ui/theme"
)

// Snapshots is the list of earlier layouts.
type Snapshots struct {
	Settings *settings.Settings
	History  *history.History
}

// AskToSave asks for a name to keep the present layout under.
func (d Snapshots) AskToSave(t *terminal.Terminal) {
	t.Dialog.Prompt("Save the layout as", "", func(name string) {
		d.History.Save(name, func(_ string, err error) { t.Answer(loop.Result{Notices: []string{"Saved as " + name}, Err: err}) })
	})
}

// Open shows the list once it has been read.
func (d Snapshots) Open(t *terminal.Terminal) {
	d.History.List(func(entries []snapshot.Entry, err error) {
		if err != nil {
			t.Flash.WarnOf(err)
			return
		}
		list := dialog.NewSnapshots(t.Dialog.Env(), snapshotRows(entries))
		t.Dialog.Open(list, func(intent dialog.Intent) { d.carryOut(t, intent) })
		t.Dialog.OnMove(func() { d.loadPreview(t, list) })
		d.loadPreview(t, list)
	})
}

func (d Snapshots) carryOut(t *terminal.Terminal, intent dialog.Intent) {
	reopen := func(err error) {
		t.Flash.WarnOf(err)
		d.Open(t)
	}
	report := func(added snapshot.Richness, err error) {
		notice := fmt.Sprintf("Added %s with %s", theme.Count(added.Workspaces, "workspace"), theme.Count(added.Panes, "pane"))
		t.Answer(loop.Result{Notices: []string{notice}, Err: err})
	}
	switch intent := intent.(type) {
	case dialog.RestoreSnapshot:
		d.History.Restore(intent.ID, intent.Workspace, t.Viewer, report)
	case dialog.RestoreNotOpen:
		d.History.RestoreNotOpen(intent.ID, t.Viewer, report)
	case dialog.SaveSnapshot:
		d.History.Save(intent.Name, func(_ string, err error) { reopen(err) })
	case dialog.DeleteSnapshot:
		d.History.Delete(intent.ID, func(r loop.Result) { reopen(r.Err) })
	}
}

func (d Snapshots) loadPreview(t *terminal.Terminal, list *dialog.Snapshots) {
	if id, needed := list.Needs(); needed {
		d.History.Get(id, func(saved snapshot.Layout, err error) {
			list.SetLayout(id, preview(saved, d.History.AlreadyOpen(saved), d.Settings.Home()), err)
			t.Dialog.Refresh()
		})
	}
}

func snapshotRows(entries []snapshot.Entry) []dialog.SnapshotRow {
	rows := make([]dialog.SnapshotRow, len(entries))
	for i, e := range entries {
		rows[i] = dialog.SnapshotRow{ID: e.ID, Name: e.Name, Created: e.Created, Workspaces: e.Workspaces, Panes: e.Panes, Agents: e.Agents}
	}
	if at := slices.IndexFunc(entries, func(e snapshot.Entry) bool { return e.Name == "" }); at >= 0 {
		rows[at].Note = "previous"
	}
	return rows
}

func preview(saved snapshot.Layout, open map[string]bool, home string) []dialog.Workspace {
	labels := make(map[string]string, len(saved.Panes))
	for _, p := range saved.Panes {
		switch {
		case p.Session.Agent != "":
			labels[p.ID] = hooks.Title(p.Session.Agent)
		case len(p.Command) > 0:
			labels[p.ID] = theme.Command(p.Command)
		default:
			labels[p.ID] = theme.ShortPath(p.Dir, home)
		}
	}
	var workspaces []dialog.Workspace
	for _, w := range saved.Workspaces {
		workspaces = append(workspaces, dialog.Workspace{ID: w.ID, Name: restore.SavedName(saved, w, home), Tree: w.Tree, Labels: labels, Open: open[w.ID]})
	}
	if saved.Dock.Tree != nil {
		workspaces = append(workspaces, dialog.Workspace{ID: restore.DockID, Name: "Dock", Tree: saved.Dock.Tree, Labels: labels, Open: open[restore.DockID]})
	}
	return workspaces
}
