// Package dialogs fills each box of package ui/dialog with the server's data, and
// carries out what the user decides in it. There is a file for each, with a
// type whose fields are all that it touches.
package dialogs

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/paneward/paneward/app/action"
	"github.com/paneward/paneward/app/server/internal/attention"
	"github.com/paneward/paneward/app/server/internal/change"
	"github.com/paneward/paneward/app/server/internal/commands"
	"github.com/paneward/paneward/app/server/internal/findings"
	"github.com/paneward/paneward/app/server/internal/layout"
	"github.com/paneward/paneward/app/server/internal/mux"
	"github.com/paneward/paneward/app/server/internal/recovery"
	"github.com/paneward/paneward/app/server/internal/settings"
	"github.com/paneward/paneward/app/server/internal/tui/notices"
	"github.com/paneward/paneward/app/server/internal/tui/terminal"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/restore/survey"
	"github.com/paneward/paneward/ui/dialog"
	"github.com/paneward/paneward/ui/theme"
)

// Picker is the list of sessions to recover, and below them of commands to run again.
type Picker struct {
	Settings  *settings.Settings
	Layout    *layout.Layout
	Mux       *mux.Mux
	Titles    *findings.Titles
	Attention *attention.Attention
	Resumes   *recovery.Resumes
	Offer     *recovery.Offer
	Commands  *commands.Commands
	Terminals *terminal.List
	Notices   *notices.Board
}

// Picking reports whether a terminal has the picker open.
func Picking(t *terminal.Terminal) bool {
	_, picking := t.Dialog.Current().(*dialog.Picker)
	return picking
}

// Handle opens the picker on every terminal after a crash, and closes it on all once one has answered.
func (p Picker) Handle(c change.Change) {
	switch c.(type) {
	case change.RecoveryOffered:
		found, stopped := p.Offer.Lost()
		header := fmt.Sprintf("paneward stopped unexpectedly %s with %s open.", theme.Age(time.Now(), stopped), theme.Count(len(found), "agent session"))
		for _, t := range p.Terminals.All() {
			if !Picking(t) {
				p.open(t, header, found)
			}
		}
	case change.RecoveryDecided:
		for _, t := range p.Terminals.All() {
			if Picking(t) {
				t.Dialog.Drop()
			}
		}
	}
}

// Reopen offers the sessions that were left for later.
func (p Picker) Reopen(t *terminal.Terminal) {
	p.Notices.Withdraw(notices.ResumesPaused)
	p.Offer.ExaminePostponed(func(found []survey.Finding) {
		header := theme.Count(len(found), "agent session") + " left for later."
		if key := p.Settings.Config().Keymap.Chord(action.Sessions); key != "" {
			header += " Press " + key + " again for every session."
		}
		if len(found) > 0 {
			p.open(t, header, found)
		}
	})
}

func (p Picker) open(t *terminal.Terminal, header string, found []survey.Finding) {
	box := dialog.NewPicker(t.Dialog.Env(), header, p.rows(found), p.Settings.Config().Recovery.StartNow)
	t.Dialog.Open(box, func(intent dialog.Intent) {
		chosen, _ := intent.(dialog.Recover) // Cancel is "later" for all of them
		var choices []recovery.Choice
		var panes []string
		for _, pick := range chosen.Picks {
			if pane, isCommand := strings.CutPrefix(pick.ID, commandRow); isCommand {
				panes = append(panes, pane)
			} else {
				choices = append(choices, recovery.Choice{Key: keyOfRow(pick.ID), ID: pick.SessionID, Dir: box.Folder(pick.ID)})
			}
		}
		if busy := append(p.Offer.Choose(found, choices), p.Commands.Choose(panes)...); len(busy) > 0 {
			t.Flash.Warn("Busy, so left behind the banner: " + strings.Join(busy, ", "))
		}
	})
	if len(found) > findings.FirstTitles {
		p.Titles.Read(findings.Sessions(found[findings.FirstTitles:]), func() {
			box.SetRows(p.rows(found))
			t.Dialog.Refresh()
		})
	}
}

// A command's row has the ID commandRow + its pane's id. That is never a rowID, which begins with an agent's name.
const commandRow = " "

func rowID(key journal.Key) string { return key.Agent + " " + key.ID }

func keyOfRow(row string) journal.Key {
	agent, id, _ := strings.Cut(row, " ")
	return journal.Key{Agent: agent, ID: id}
}

func (p Picker) rows(found []survey.Finding) []dialog.RecoverRow {
	var rows []dialog.RecoverRow
	for _, f := range p.Offer.StillLost(found) {
		rows = append(rows, p.row(f))
	}
	for _, pane := range p.Commands.Offered() {
		if _, carries := p.Resumes.Resumable(pane.ID()); carries { // an editor with an agent inside: only one can have the pane
			continue
		}
		rows = append(rows, dialog.RecoverRow{ID: commandRow + pane.ID(), IsCommand: true, Workspace: p.Mux.WorkspaceName(p.Layout.Home(pane.ID())),
			Agent: "command", Folder: pane.Dir(), Conversation: dialog.Conversation{Title: theme.Command(pane.Command()), Command: pane.Command()}})
	}
	return rows
}

func (p Picker) row(f survey.Finding) dialog.RecoverRow {
	s, summary := f.Session, p.Titles.Of(f.Session.Key)
	row := dialog.RecoverRow{
		ID: rowID(s.Key), Workspace: p.Mux.WorkspaceName(p.Layout.Home(s.Pane)), Agent: hooks.Title(s.Agent), Folder: f.Dir(),
		Conversation: dialog.Conversation{SessionID: s.ID, Title: summary.Title, LastPrompt: summary.LastPrompt,
			LastActive: s.LastActive, Command: f.Plan.Argv},
		Notices: f.Plan.Notices, Bypass: f.Plan.Bypass, Guess: f.Guess, OnScreen: p.Resumes.OnScreen(s.Pane),
		CutOff: p.Attention.Of(s.Pane).Reason == attention.CutOff,
	}
	for i, match := range f.Matches {
		command := slices.Clone(f.Plan.Argv)
		for j := range command {
			command[j] = strings.ReplaceAll(command[j], f.Matches[0].ID, match.ID)
		}
		conversation := dialog.Conversation{SessionID: match.ID, Title: match.Title, LastPrompt: match.LastPrompt,
			LastActive: match.Active, Command: command}
		if i == 0 {
			row.Conversation = conversation
		} else {
			row.Alternatives = append(row.Alternatives, conversation)
		}
	}
	for _, folder := range f.Folders {
		row.OtherFolders = append(row.OtherFolders, folder.Dir)
	}
	switch {
	case f.Obstacle != nil:
		row.Reason, row.Notices = f.Obstacle.Reason, []string{f.Obstacle.Error()}
	case s.Failure != "" && s.Held:
		row.Note, row.Notices = "last resume was held", append([]string{s.Failure}, row.Notices...)
	case s.Failure != "":
		row.Note, row.Notices = "last resume failed", append([]string{s.Failure}, row.Notices...)
	}
	return row
}
