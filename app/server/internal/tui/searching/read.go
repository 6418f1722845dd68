package searching

import (
	"slices"
	"strings"

	"github.com/paneward/paneward/app/internal/search/words"
	"github.com/paneward/paneward/app/internal/transcript"
	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/app/server/internal/tui/terminal"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/ui/dialog"
)

// opening is where a search has the reader open. The zero value is the conversation's end.
type opening struct {
	query, message string
	// back is what closing the reader returns to.
	back loop.Step
}

// read opens the reader once the transcript has been read.
func (d Dialogs) read(t *terminal.Terminal, s journal.Session, at opening) {
	host := d.Settings.Host()
	t.AwaitDialog()
	d.Loop.Do(func() loop.Step {
		var messages []hooks.Message
		source, err := transcript.Of(host, s)
		if err == nil {
			messages, err = source.MessagesWithResults()
		}
		if err != nil {
			return func() { t.Flash.WarnOf(err) }
		}
		title := source.Store.Title(source.Transcript)
		of := dialog.TranscriptOf{Entries: entriesOf(messages), Query: at.query, At: at.among(messages), Back: at.back != nil,
			Parse: func(query string) dialog.Matcher { return words.Parse(query) }}
		return func() {
			if t.Attached() && t.Dialog.Current() == nil { // the user has not moved on
				of.Session = d.Sessions.Row(s, title)
				cols, rows := t.Size()
				d.showReader(t, dialog.NewTranscript(t.Dialog.Env(), of, cols, rows), s, at.back)
			}
		}
	})
}

// among is the place of the message that matched, or -1. Of several alike, a search has shown the last.
func (o opening) among(messages []hooks.Message) int {
	for i, m := range slices.Backward(messages) {
		if o.message != "" && m.Role != hooks.RoleResult && strings.ReplaceAll(m.Text, "\x00", " ") == o.message {
			return i
		}
	}
	return -1
}

func entriesOf(messages []hooks.Message) []dialog.Entry {
	kinds := map[hooks.Role]dialog.EntryKind{hooks.RoleUser: dialog.PromptEntry, hooks.RoleAssistant: dialog.ReplyEntry,
		hooks.RoleTool: dialog.CallEntry, hooks.RoleResult: dialog.OutputEntry}
	entries := make([]dialog.Entry, len(messages))
	for i, m := range messages {
		entries[i] = dialog.Entry{Kind: kinds[m.Role], Tool: m.Tool, Text: m.Text, Time: m.Time}
	}
	return entries
}

func (d Dialogs) showReader(t *terminal.Terminal, box *dialog.Transcript, s journal.Session, back loop.Step) {
	t.Dialog.Open(box, func(intent dialog.Intent) {
		switch intent {
		case dialog.CopyMessage:
			d.Terminals.Copy(t, box.Message())
			t.Flash.Say("Copied")
			d.showReader(t, box, s, back)
		case dialog.GoToConversation:
			d.goTo(t, s)
		case dialog.ForkConversation:
			d.askToFork(t, s)
		case dialog.LeaveConversation:
			back()
		}
	})
}
