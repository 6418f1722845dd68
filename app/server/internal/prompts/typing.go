package prompts

import (
	"fmt"
	"time"

	"github.com/paneward/paneward/app/server/internal/change"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/pane/input"
)

// paste types the prompt into a box that was just seen empty, unless something has come between.
func (d *delivery) paste(v view) (before sight, at time.Time, pasted bool) {
	time.Sleep(glance) // the agent may have been halfway through drawing a draft
	before, at = v.see(), time.Now()
	if !before.box.Shown || before.box.Text != "" {
		return before, at, false
	}
	d.announce(at)
	pasted = d.act(v, typing, d.pasteText)
	if !pasted {
		d.announce(time.Time{})
	}
	return before, at, pasted
}

func (d *delivery) announce(at time.Time) {
	if d.Typing != nil {
		d.Typing(at)
	}
}

func (d *delivery) pasteText() { d.pane.Tell(input.Paste(submittable(d.Text))) }

func (d *delivery) submit(v view, before sight, at time.Time) Outcome {
	err := d.enter(v, before)
	if err == nil {
		return d.follow(at)
	}
	// An agent that is starting may show its box for a moment before it asks whether to trust the folder.
	if now, gone := d.look(); gone == nil && d.impatient && now.asks() && now.see().box.Text == "" {
		return Outcome{Blocked: true, Question: now.question}
	}
	return Outcome{Err: err}
}

// act types, unless somebody else has since v was taken, or a question has come. A paste also needs the box to itself.
func (d *delivery) act(v view, next stage, keys func()) (acted bool) {
	d.queue.loop.Call(func() {
		now := d.view()
		disturbed := d.pane.Closed() || now.owner != v.owner || now.status == hooks.Blocked || !now.typedAt.Equal(v.typedAt)
		tooLate := now.crowded || d.abandoned() || !d.direct && now.status != hooks.Idle
		if disturbed || d.stage == waiting && tooLate {
			return
		}
		keys()
		d.stage, acted = next, true
		d.queue.loop.Emit(change.PromptsChanged{Pane: d.pane.ID()})
	})
	return acted
}

const leftInBox = "; it may still be in the input box of pane %s, and was not submitted"

// enter presses Enter once the paste has shown and the box has come to rest.
func (d *delivery) enter(pasted view, before sight) error {
	last := steady{box: before.box, at: time.Now()}
	for deadline := time.Now().Add(echoTime); time.Now().Before(deadline); d.pause(glance, nil) {
		v, err := d.look()
		if err != nil {
			return fmt.Errorf("the prompt was not sent: %w", err)
		}
		if !v.typedAt.Equal(pasted.typedAt) {
			return fmt.Errorf("somebody typed at the same moment as the text"+leftInBox, d.pane.ID())
		}
		now := v.seeWith(d.Text)
		shown := now.box.Framed && now.box.Text != "" && now.box != before.box || !before.box.Framed && now.text != before.text
		if !shown {
			last.at = time.Now()
		}
		// A box with no frame is not found once it has two rows. It still has the cursor then, which a dialog hides.
		replaced := before.box.Shown && !before.box.Framed && !now.cursor
		if last.since(now.box) >= stillTime && !replaced && d.act(v, entered, d.pressEnter) {
			return d.awaitEnter(now.box)
		}
	}
	return fmt.Errorf("the agent did not show the text"+leftInBox, d.pane.ID())
}

// steady tells how long a box has stayed as it is.
type steady struct {
	box hooks.InputBox
	at  time.Time
}

func (s *steady) since(box hooks.InputBox) time.Duration {
	if box != s.box {
		s.box, s.at = box, time.Now()
	}
	return time.Since(s.at)
}

// pressEnter is for Update. Only a Send is the user's own typing, which explains an exit that follows.
func (d *delivery) pressEnter() {
	if enter := (input.Key{Name: "enter"}); d.direct {
		_ = d.pane.Type(d.pane.Encode(enter)) // the paste has just shown, so the pane runs and reads
	} else {
		d.pane.Tell(enter)
	}
}

// awaitEnter waits for a framed box to give up its text. It presses Enter again only if the last one has become
// a newline, as a busy Gemini CLI makes it: an agent that is merely slow would take the prompt twice.
func (d *delivery) awaitEnter(pressed hooks.InputBox) error {
	last := steady{box: pressed}
	for deadline := time.Now().Add(echoTime); time.Now().Before(deadline); d.pause(glance, nil) {
		v, err := d.look()
		if err != nil || !pressed.Framed {
			return nil //nolint:nilerr // the text may have been /exit
		}
		switch box := v.seeWith(d.Text).box; {
		case box.Shown && box.Text == "":
			return nil
		case last.since(box) < stillTime || box == pressed:
		case box.BlankRows > pressed.BlankRows:
			if d.act(v, entered, d.pressEnter) {
				pressed = box
			}
		case last.since(box) >= redrawTime: // a menu has opened, or the agent has completed a word
			return nil
		}
	}
	return fmt.Errorf("the agent in pane %s has not taken the text from its input box; look at the pane before you send it again", d.pane.ID())
}
