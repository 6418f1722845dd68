package terminal

import (
	"time"

	"github.com/paneward/paneward/app/server/internal/change"
	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/ui"
)

// How long a flash stays: long enough to read.
const (
	infoTime    = 3 * time.Second
	warningTime = 8 * time.Second
)

// Flash is a passing message in one terminal's bottom line.
type Flash struct {
	loop      *loop.Loop
	typeahead *Typeahead

	text  string
	tone  ui.Tone
	shown int // counts the messages, so that the timer of an earlier one does not end this one
}

// Text is the message, or "".
func (f *Flash) Text() (string, ui.Tone) { return f.text, f.tone }

// Say shows a message.
func (f *Flash) Say(text string) { f.show(text, ui.Info, infoTime) }

// Warn shows a message more loudly, and for longer.
func (f *Flash) Warn(text string) { f.show(text, ui.Warning, warningTime) }

// WarnOf warns of an error, unless it is nil.
func (f *Flash) WarnOf(err error) {
	if err != nil {
		f.Warn(err.Error())
	}
}

// Clear ends the message.
func (f *Flash) Clear() {
	f.text, f.tone = "", ui.Info
	f.loop.Emit(change.ChromeChanged{})
}

func (f *Flash) show(text string, tone ui.Tone, lasts time.Duration) {
	f.shown++
	f.text, f.tone = text, tone
	f.typeahead.stopAwaitingDialog() // this may be why it will not come
	f.loop.Emit(change.ChromeChanged{})
	shown := f.shown
	f.loop.After(lasts, func() {
		if f.shown == shown {
			f.Clear()
		}
	})
}
