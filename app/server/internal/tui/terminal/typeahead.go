package terminal

import (
	"time"

	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/app/server/internal/mux"
	"github.com/paneward/paneward/pane/input"
)

// dialogPatience is how long keys are kept for a dialog that is slow to open.
const dialogPatience = 2 * time.Second

// Typeahead keeps a terminal's input, in order, while what it is meant for is not ready.
type Typeahead struct {
	loop   *loop.Loop
	replay func([]input.Event)

	kept      *[]input.Event // nil unless input is being kept
	forDialog loop.Step      // ends the keeping, if that is for a dialog
	last      loop.Step      // see AfterInput
}

// OnReplay says where kept input goes in the end.
func (t *Typeahead) OnReplay(replay func([]input.Event)) { t.replay = replay }

// Keep takes an event and reports true, if input is being kept.
func (t *Typeahead) Keep(event input.Event) bool {
	if t.kept != nil {
		*t.kept = append(*t.kept, event)
	}
	return t.kept != nil
}

// Hold keeps all input until release is called, which replays it. It takes over from an earlier Hold, and what that has kept.
func (t *Typeahead) Hold() (release loop.Step) {
	kept := new([]input.Event)
	if t.kept != nil {
		*kept = *t.kept
	}
	t.kept = kept
	return func() {
		if t.kept == kept {
			t.kept, t.forDialog = nil, nil
			t.replay(*kept)
			if last := t.last; last != nil {
				t.last = nil
				t.AfterInput(last)
			}
		}
	}
}

// AfterInput runs last once the input that waits for a screen has been replayed, so that a closing window loses none.
func (t *Typeahead) AfterInput(last loop.Step) {
	if t.kept == nil || t.forDialog != nil {
		last()
	} else if t.last == nil {
		t.last = last
	}
}

// AwaitDialog keeps what the user types next away from the pane, if the dialog
// that it is meant for has yet to be read from disk.
func (t *Terminal) AwaitDialog() {
	if text, _ := t.Flash.Text(); t.Dialog.Current() == nil && text == "" {
		t.Typeahead.forDialog = t.Typeahead.Hold()
		t.loop.After(dialogPatience, t.Typeahead.forDialog)
	}
}

// stopAwaitingDialog replays in a step of its own, since whatever opens a dialog has more to do first.
func (t *Typeahead) stopAwaitingDialog() {
	if release := t.forDialog; release != nil {
		t.loop.Do(func() loop.Step { return release })
	}
}

// WithScreen runs use once a pane's text can be read without waiting for it to
// be rewrapped. The terminal's later input waits for that, so it stays in order.
func (t *Terminal) WithScreen(screen *mux.Screen, use loop.Step) {
	if screen.Free() {
		use()
		return
	}
	release := t.Typeahead.Hold()
	screen.WhenFree(func() {
		use()
		release()
	})
}
