package tasking

import (
	"errors"

	"github.com/paneward/paneward/app/internal/task"
	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/app/server/internal/tui/terminal"
	"github.com/paneward/paneward/ui/dialog"
)

const notMerged = "Nothing was merged"

func (d Dialogs) askToMerge(t *terminal.Terminal, which task.Task) {
	if err := which.RefuseMainCheckout(); err != nil {
		t.Dialog.Message(notMerged, err.Error())
		return
	}
	t.Dialog.Choose("Merge "+which.Name+" into "+which.Into, []dialog.Choice{
		{ID: "plain", Label: "Merge", Detail: "keeps its commits"},
		{ID: "squash", Label: "Squash", Detail: "as one commit"},
	}, func(way string) { d.merge(t, which, task.Merge{Squash: way == "squash"}) })
}

func (d Dialogs) merge(t *terminal.Terminal, which task.Task, how task.Merge) {
	d.slowly(t, notMerged, func(files task.Store) (loop.Step, error) {
		done, err := files.Merge(which, how)
		if conflict, ok := errors.AsType[task.Conflict](err); ok {
			return func() { d.offerToHandOver(t, conflict) }, nil
		}
		if errors.Is(err, task.ErrUncommitted) {
			return func() { d.askAboutUncommitted(t, which, how) }, nil
		}
		return func() { d.askToArchive(t, which, done+".\n\n") }, err
	})
}

func (d Dialogs) askAboutUncommitted(t *terminal.Terminal, which task.Task, how task.Merge) {
	t.Dialog.Choose(which.Name+" has uncommitted work", []dialog.Choice{
		{ID: "commit", Label: "Commit it, and merge"},
		{ID: "leave", Label: "Leave it, and merge only the commits"},
	}, func(way string) {
		if how.Uncommitted = task.Commit; way == "leave" {
			how.Uncommitted = task.Leave
		}
		d.merge(t, which, how)
	})
}

func (d Dialogs) offerToHandOver(t *terminal.Terminal, conflict task.Conflict) {
	t.Dialog.Confirm("Hand the conflict to the agent?", conflict.Error()+". The agent would be told:\n\n"+conflict.Prompt(), func() {
		pane, err := d.Tasks.Ask(conflict.Task, conflict.Prompt(), loop.Ignore)
		t.Flash.WarnOf(err)
		d.Viewers.Focus(t.Viewer, pane)
	})
}
