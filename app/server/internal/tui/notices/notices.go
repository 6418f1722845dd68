// Package notices holds the messages that stay in every terminal's bottom line
// until the user takes them up or dismisses them.
package notices

import (
	"log/slog"
	"path/filepath"
	"slices"
	"strings"

	"github.com/paneward/paneward/app/action"
	"github.com/paneward/paneward/app/server/internal/change"
	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/app/server/internal/settings"
	"github.com/paneward/paneward/app/server/internal/tui/terminal"
	"github.com/paneward/paneward/ui/theme"
)

// The notices that more than one place shows or withdraws.
const (
	ImportHint    = "import"
	ResumesPaused = "paused"
)

// Notice is one message.
type Notice struct {
	ID, Text string
	// Accept, if set, is what the notice offers to do, and Verb says so.
	Verb   string
	Accept func(*terminal.Terminal)
}

// Board is the queue of them. Only the first is shown.
type Board struct {
	loop     *loop.Loop
	log      *slog.Logger
	settings *settings.Settings

	queue []Notice
}

// New returns an empty board.
func New(l *loop.Loop, log *slog.Logger, s *settings.Settings) *Board {
	return &Board{loop: l, log: log, settings: s}
}

// First is the notice that is shown, or the zero Notice.
func (b *Board) First() Notice {
	if len(b.queue) == 0 {
		return Notice{}
	}
	return b.queue[0]
}

// Announce queues a notice, in place of an earlier one with its id.
func (b *Board) Announce(n Notice) {
	b.Withdraw(n.ID)
	b.queue = append(b.queue, n)
}

// Withdraw drops the notice with that id, if there is one.
func (b *Board) Withdraw(id string) {
	b.queue = slices.DeleteFunc(b.queue, func(n Notice) bool { return n.ID == id })
	b.loop.Emit(change.ChromeChanged{})
}

// Dismiss drops the first notice.
func (b *Board) Dismiss() { b.Withdraw(b.First().ID) }

// TakeUp does what the first notice offers, if anything, and so ends it.
func (b *Board) TakeUp(t *terminal.Terminal) {
	first := b.First()
	b.Dismiss()
	if first.Accept != nil {
		first.Accept(t)
	}
}

// Handle words what the other parts have to tell the user.
func (b *Board) Handle(c change.Change) {
	switch c := c.(type) {
	case change.ConfigLoaded:
		b.announceMistake("config", "The config has a mistake", c.Err)
		b.announceMistake("manifests", "A manifest has a mistake", c.Manifests)
	case change.StoreRepaired:
		b.announceLong("repair", c.Notice, "The database was repaired", c.Notice)
	case change.FolderMended:
		text := "Removed from the state folder, and put back: " + strings.Join(c.Renewed, ", ")
		b.announceLong("mended", text, "The state folder was mended", text)
	case change.KeeperReplaced:
		text := "The keeper died and was replaced; the panes kept running"
		if c.Err != nil {
			text = "No keeper, so a crash of the server would end the panes; still trying: " + c.Err.Error()
		}
		b.announceLong("keeper", text, "The keeper died", text)
	case change.SessionsRestored:
		text := "The database was behind: " + theme.Count(c.Count, "running session") + " written back"
		b.announceLong("behind", text, "The database was behind", text)
	case change.OlderLayoutRestored:
		b.announceLong("layout", c.Notice, "An older layout was restored", c.Notice)
	case change.ImportResolved:
		id := "import-" + c.Pane
		b.Withdraw(id)
		if c.Err != nil {
			b.announceLong(id, c.Err.Error(), "Import", c.Err.Error())
		}
	case change.TranscriptFailed:
		b.announceLong("transcript", c.Title+": "+c.Err.Error(), c.Title, c.Err.Error())
	case change.NotifyCommandRan:
		b.Withdraw("notify")
		if c.Err != nil {
			text := "notify.command failed: " + c.Err.Error()
			b.announceLong("notify", text, "Nobody was notified", text+". Run it in a shell, with a line of text as its last argument, to see why.")
		}
	case change.PromptFailed:
		b.announceLong("prompt-"+c.Pane, "A prompt was not delivered: "+c.Err.Error(), "A prompt was not delivered", c.Err.Error())
	case change.TaskArchived:
		if text := strings.Join(c.Notices, terminal.NoticeGap); c.Err != nil {
			b.announceLong("task-"+c.Name, c.Err.Error(), "The task was not archived", c.Err.Error())
		} else if text != "" {
			b.announceLong("task-"+c.Name, "Archived "+c.Name+": "+text, "Archived "+c.Name, text)
		}
	case change.LayoutImported:
		b.Withdraw(ImportHint)
	case change.ResumesPaused:
		text := "Three resumes failed in a row, so the rest are paused"
		if key := b.settings.Config().Keymap.Chord(action.Sessions); key != "" {
			text += terminal.NoticeGap + key + " lists them"
		}
		b.Announce(Notice{ID: ResumesPaused, Text: text})
	}
}

// announceLong is for text that may not fit on the line, and so can be read in a dialog and in the log.
func (b *Board) announceLong(id, line, title, text string) {
	go b.log.Warn(title, "detail", text)
	b.Announce(Notice{ID: id, Text: line, Verb: "read", Accept: func(t *terminal.Terminal) { t.Dialog.Message(title, text) }})
}

// announceMistake replaces the last notice of a mistake in the user's files, or withdraws it if there is none now.
func (b *Board) announceMistake(id, title string, mistake error) {
	b.Withdraw(id)
	if mistake != nil { // the line has no room for the folder
		first, _, _ := strings.Cut(mistake.Error(), "\n")
		b.announceLong(id, strings.TrimPrefix(first, filepath.Dir(b.settings.Path())+"/"), title, mistake.Error())
	}
}
