package dialogs

import (
	"slices"

	"github.com/paneward/paneward/app/server/internal/findings"
	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/app/server/internal/recovery"
	"github.com/paneward/paneward/app/server/internal/store"
	"github.com/paneward/paneward/app/server/internal/tui/labels"
	"github.com/paneward/paneward/app/server/internal/tui/terminal"
	"github.com/paneward/paneward/app/server/internal/viewers"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/restore"
	"github.com/paneward/paneward/ui/dialog"
)

// titleBatch is how many transcripts are read between two updates of the list.
const titleBatch = 1000

// Sessions is the list of every conversation, to jump to or resume.
type Sessions struct {
	Store   *store.Store
	Viewers *viewers.Viewers
	Titles  *findings.Titles
	Resumes *recovery.Resumes
	Folder  Folder
	Labels  labels.Labels
}

// Open shows the sessions in memory at once, so that the dialog gets what the
// user types next. The older ones and the titles follow.
func (d Sessions) Open(t *terminal.Terminal) {
	all := d.Store.Sessions()
	list := dialog.NewSessions(t.Dialog.Env(), d.rows(all))
	t.Dialog.Open(list, terminal.On(func(open dialog.OpenSession) {
		if at := slices.IndexFunc(all, func(s journal.Session) bool { return s.Key == journal.Key(open) }); at >= 0 {
			d.GoTo(t, all[at])
		}
	}))
	d.Store.Read(func(disk store.Disk) loop.Step {
		stored, err := disk.Journal.Sessions()
		return func() {
			t.Flash.WarnOf(err)
			all = d.Store.Merge(stored)
			d.readTitles(t, list, all, 0, findings.FirstTitles)
		}
	})
}

// GoTo shows the pane of a live session, and resumes any other.
func (d Sessions) GoTo(t *terminal.Terminal, s journal.Session) {
	d.Store.Recall(s) // an old one is not in memory, where a new folder is recorded
	d.Folder.Ensure(t, s, func() {
		d.Resumes.Open(s, func(pane string) { d.Viewers.Focus(t.Viewer, pane) }, t.Answer)
	})
}

// readTitles goes through all from a place on, for as long as the list is open.
func (d Sessions) readTitles(t *terminal.Terminal, list *dialog.Sessions, all []journal.Session, from, count int) {
	to := min(from+count, len(all))
	d.Titles.Read(all[from:to], func() {
		if t.Dialog.Current() != dialog.Dialog(list) {
			return
		}
		list.SetRows(d.rows(all))
		t.Dialog.Refresh()
		if to < len(all) {
			d.readTitles(t, list, all, to, titleBatch)
		}
	})
}

func (d Sessions) rows(sessions []journal.Session) []dialog.SessionRow {
	rows := make([]dialog.SessionRow, 0, len(sessions))
	for _, s := range sessions {
		if now, inMemory := d.Store.Session(s.Key); inMemory { // it may have ended while the titles were read
			s = now
		}
		if s.IsPlaceholder() || !s.Resumable && s.Phase != journal.Live {
			continue // there is no conversation to go to
		}
		rows = append(rows, d.Row(s, d.Titles.Of(s.Key).Title))
	}
	return rows
}

// Row is SessionRow with the status of a live session's agent.
func (d Sessions) Row(s journal.Session, title string) dialog.SessionRow {
	row := SessionRow(s, title)
	row.State = stateOf(s, d.Labels)
	return row
}

// SessionRow is a session as the list shows and filters it.
func SessionRow(s journal.Session, title string) dialog.SessionRow {
	return dialog.SessionRow{Agent: s.Agent, ID: s.ID, AgentTitle: hooks.Title(s.Agent), Title: title,
		Name: restore.FullName(s.Name), Folder: s.Launch.Dir, State: string(s.Phase), LastActive: s.LastActive}
}
