package rig

import (
	"time"

	"github.com/paneward/paneward/pane/input"
)

// Prefix is paneward's default prefix key.
const Prefix = "ctrl+b"

// Type sends text, or any bytes, as they are.
func (t *Terminal) Type(text string) {
	t.t.Helper()
	check(t.t, t.master.SetWriteDeadline(time.Now().Add(Patience)))
	must(t.master.WriteString(text))(t.t)
	check(t.t, t.master.SetWriteDeadline(time.Time{}))
}

// Enter types a line and Enter.
func (t *Terminal) Enter(line string) {
	t.t.Helper()
	t.Type(line)
	t.Press("enter")
}

// Press presses keys by the names that the config uses: "x", "%", "esc",
// "shift+enter", "ctrl+left". They are spelled in the keyboard mode that the
// program has asked for. In the oldest of those, Esc and a key right after it
// read as Alt and that key, so expect something in between.
func (t *Terminal) Press(keys ...string) {
	t.t.Helper()
	for _, key := range keys {
		t.send(input.Key{Name: must(input.NormalizeKey(key))(t.t)})
	}
}

// Paste pastes text, in brackets if the program asked for them.
func (t *Terminal) Paste(text string) {
	t.t.Helper()
	t.send(input.Paste(text))
}

// Focus gives the window the focus, or takes it away.
func (t *Terminal) Focus(focused bool) {
	t.t.Helper()
	t.send(input.Focus(focused))
}

// Click clicks a cell, counted from 0: term.Click(term.Find("shop")).
func (t *Terminal) Click(x, y int) {
	t.t.Helper()
	t.send(input.Mouse{X: x, Y: y, Action: input.Press})
	t.send(input.Mouse{X: x, Y: y, Action: input.Release})
}

// Drag drags with the left button from one cell to another.
func (t *Terminal) Drag(x, y, toX, toY int) {
	t.t.Helper()
	t.send(input.Mouse{X: x, Y: y, Action: input.Press})
	t.send(input.Mouse{X: (x + toX) / 2, Y: (y + toY) / 2, Action: input.Motion})
	t.send(input.Mouse{X: toX, Y: toY, Action: input.Motion})
	t.send(input.Mouse{X: toX, Y: toY, Action: input.Release})
}

// Wheel turns the wheel over a cell: down, or up if notches is negative.
func (t *Terminal) Wheel(x, y, notches int) {
	t.t.Helper()
	button := input.WheelDown
	if notches < 0 {
		button, notches = input.WheelUp, -notches
	}
	for range notches {
		t.send(input.Mouse{X: x, Y: y, Button: button})
	}
}

// send waits until the program has asked to hear of this kind of event.
func (t *Terminal) send(event input.Event) {
	t.t.Helper()
	var spelled []byte
	if !poll(func() bool { spelled = input.Encode(event, t.Modes()); return len(spelled) > 0 }) {
		t.t.Fatalf("%s never asked for events like %#v", t.name, event)
	}
	t.Type(string(spelled))
}
