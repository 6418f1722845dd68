package terminal

import (
	"time"

	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/pane/input"
	"github.com/paneward/paneward/ui/dialog"
)

// Dialogs is the place for a terminal's one open dialog.
type Dialogs struct {
	on   *Terminal
	home string
	open openDialog
}

type openDialog struct {
	dialog.Dialog
	decided func(dialog.Intent)
	moved   loop.Step
	closed  loop.Step
	view    string // empty when it has to be rendered again
}

// Env is what a new dialog needs to know of the world.
func (d *Dialogs) Env() dialog.Env {
	return dialog.Env{Theme: d.on.theme, Now: time.Now(), Home: d.home}
}

// Current is the open dialog, or nil.
func (d *Dialogs) Current() dialog.Dialog { return d.open.Dialog }

// Open shows a dialog in place of any other. Decided is called once the user has closed it, for Cancel too.
func (d *Dialogs) Open(box dialog.Dialog, decided func(dialog.Intent)) {
	d.replace(openDialog{Dialog: box, decided: decided})
	box.SetSize(d.on.Size())
	d.on.Drag = nil // the dialog gets the release
	d.on.Typeahead.stopAwaitingDialog()
	d.on.Redraw()
}

// OnMove has moved called after each event that leaves the present dialog open.
func (d *Dialogs) OnMove(moved loop.Step) { d.open.moved = moved }

// OnClose has closed called when the present dialog goes, in whatever way.
func (d *Dialogs) OnClose(closed loop.Step) { d.open.closed = closed }

func (d *Dialogs) replace(next openDialog) {
	closed := d.open.closed
	if d.open = next; closed != nil {
		closed()
	}
}

// Refresh shows what the dialog has been given since it opened.
func (d *Dialogs) Refresh() {
	d.open.view = ""
	d.on.Redraw()
}

// Render brings View up to date.
func (d *Dialogs) Render() {
	if d.open.Dialog != nil && d.open.view == "" {
		d.open.SetSize(d.on.Size())
		d.open.view = d.open.View()
	}
}

// View is the dialog as of the last Render, or "".
func (d *Dialogs) View() string { return d.open.view }

// Update gives the open dialog an event.
func (d *Dialogs) Update(event input.Event) {
	open := d.open
	for _, msg := range dialog.Messages(event) {
		d.Refresh()
		if intent := open.Update(msg); intent != nil {
			d.Drop()
			open.decided(intent)
			return
		}
	}
	if open.moved != nil {
		open.moved()
	}
}

// Cancel closes any open dialog as Esc would.
func (d *Dialogs) Cancel() {
	if open := d.open; open.Dialog != nil {
		d.Drop()
		open.decided(dialog.Cancel{})
	}
}

// Drop closes the dialog with no decision.
func (d *Dialogs) Drop() {
	d.replace(openDialog{})
	d.on.Redraw()
}

// Message shows text until the user closes it.
func (d *Dialogs) Message(title, text string) {
	d.Open(dialog.NewMessage(d.Env(), title, text), func(dialog.Intent) {})
}

// Confirm asks a question, and calls yes if that is the answer.
func (d *Dialogs) Confirm(question, text string, yes loop.Step) {
	d.Open(dialog.NewConfirm(d.Env(), question, text), On(func(dialog.Confirmed) { yes() }))
}

// Prompt asks for a line of text.
func (d *Dialogs) Prompt(title, initial string, entered func(string)) {
	d.Open(dialog.NewPrompt(d.Env(), title, initial), On(func(line dialog.Entered) { entered(line.Text) }))
}

// Choose asks for one of some choices.
func (d *Dialogs) Choose(title string, choices []dialog.Choice, chosen func(id string)) {
	d.Open(dialog.NewChooser(d.Env(), title, choices), On(func(choice dialog.Chosen) { chosen(choice.ID) }))
}

// On is the decided function for a dialog that has one outcome besides Cancel.
func On[Outcome dialog.Intent](handle func(Outcome)) func(dialog.Intent) {
	return func(intent dialog.Intent) {
		if outcome, ok := intent.(Outcome); ok {
			handle(outcome)
		}
	}
}
