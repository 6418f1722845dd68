package tui

import (
	"time"

	"github.com/paneward/paneward/app/action"
	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/app/server/internal/mux"
	"github.com/paneward/paneward/app/server/internal/settings"
	"github.com/paneward/paneward/app/server/internal/tui/arranging"
	"github.com/paneward/paneward/app/server/internal/tui/navigation"
	"github.com/paneward/paneward/app/server/internal/tui/terminal"
	"github.com/paneward/paneward/app/server/internal/viewers"
	"github.com/paneward/paneward/pane/input"
)

// repeatTime is how long a key that resizes may be pressed again without the prefix.
const repeatTime = 500 * time.Millisecond

// keyboard sorts a terminal's input into actions, the mouse, and what is passed on.
type keyboard struct {
	loop      *loop.Loop
	settings  *settings.Settings
	viewers   *viewers.Viewers
	mux       *mux.Mux
	actions   actions
	delivery  delivery
	mouse     mouse
	arranging arranging.Actions
	navigator navigation.Navigator
}

func (k keyboard) handle(t *terminal.Terminal, events []input.Event) {
	for _, event := range events {
		if k.ready(t) && !t.Typeahead.Keep(event) {
			k.event(t, event)
		}
	}
}

// ready lets all that the last key caused happen, and reports whether the terminal can take another.
func (k keyboard) ready(t *terminal.Terminal) bool {
	k.loop.Drain()
	return t.Attached() && !k.loop.Ending()
}

func (k keyboard) event(t *terminal.Terminal, event input.Event) {
	switch event := event.(type) {
	case input.Reply:
		k.reply(t, event)
	case input.Focus:
		t.SetBlurred(!bool(event))
	case input.Mouse:
		if event.Action == input.Press {
			k.promote(t)
			dropPrefix(t)
		}
		k.mouse.handle(t, event)
	case input.Paste:
		k.promote(t)
		dropPrefix(t)
		k.delivery.paste(t, string(event))
	case input.Text:
		k.promote(t)
		k.text(t, event)
	case input.Key:
		k.promote(t)
		k.key(t, event)
	}
}

// promote makes a terminal the one that panes take their size and colours from.
func (k keyboard) promote(t *terminal.Terminal) {
	if k.viewers.Promote(t.Viewer) {
		k.mux.SetPalette(t.Palette())
	}
}

// reply takes in a terminal's answer about itself.
func (k keyboard) reply(t *terminal.Terminal, reply input.Reply) {
	if reply.Kind == input.ColorScheme { // it has gone from dark to light, or back
		t.Painter.Query()
	}
	palette := t.Palette()
	changed := reply.Apply(&palette)
	t.SetPalette(palette)
	if changed && t.Viewer == k.viewers.Latest() {
		k.mux.SetPalette(palette)
	}
}

// text passes a run of characters on whole, once none of it can be meant for paneward.
func (k keyboard) text(t *terminal.Terminal, text input.Text) {
	printable := k.settings.Config().Keymap.TakesText()
	for text != "" && k.ready(t) && !t.Typeahead.Keep(text) {
		if !printable && !t.Prefixed && t.Numbered == nil && t.Dialog.Current() == nil && !t.InList() && !t.Copy.Active(t.Front()) && !time.Now().Before(t.RepeatUntil) {
			k.delivery.toPane(t, text)
			return
		}
		var key input.Key
		key, text = text.Cut()
		k.key(t, key)
	}
}

func (k keyboard) key(t *terminal.Terminal, key input.Key) {
	if t.Numbered != nil && k.arranging.PickNumbered(t, key) {
		return
	}
	keymap := k.settings.Config().Keymap
	bound, isBound := keymap.Lookup(key.Name)
	if !isBound { // on a Russian layout the key marked c types с
		bound, isBound = keymap.Lookup(key.Physical().Name)
	}
	chord := t.Prefixed || isBound && bound.Repeats && time.Now().Before(t.RepeatUntil)
	dropPrefix(t)
	switch {
	case chord && isBound:
		if bound.Repeats {
			t.RepeatUntil = time.Now().Add(repeatTime)
		}
		k.actions.run(t, bound.Name)
	case chord:
		if key.Name != "esc" && key.Name != "ctrl+c" && key.Name != "" {
			t.Flash.Say(keymap.Prefix() + " " + key.Name + " does nothing")
		}
	case key.Name == keymap.Prefix(), key.Text == "" && key.Physical().Name == keymap.Prefix():
		t.Prefixed = true
		t.Redraw()
	default:
		k.unprefixed(t, key)
	}
}

func (k keyboard) unprefixed(t *terminal.Terminal, key input.Key) {
	bound, isBound := k.settings.Config().Keymap.LookupRoot(key.Name)
	if !isBound && key.Text == "" { // Ctrl+р is Ctrl+H, though a plain р is text
		bound, isBound = k.settings.Config().Keymap.LookupRoot(key.Physical().Name)
	}
	if !isBound || !takesRootKey(t, key) {
		k.delivery.key(t, key)
		return
	}
	k.runRootKey(t, key, bound)
}

// runRootKey is apart because its closures copy the whole keyboard to the heap, which plain typing should not pay for.
func (k keyboard) runRootKey(t *terminal.Terminal, key input.Key, bound action.Action) {
	k.navigator.Route(t, bound.Name, func() { k.delivery.key(t, key) }, func() { k.actions.run(t, bound.Name) })
}

// takesRootKey leaves all keys to a popup, a dialog and a prompt being written, and characters to copy mode and the inbox.
func takesRootKey(t *terminal.Terminal, key input.Key) bool {
	if t.InPopup() || t.Dialog.Current() != nil || t.Inbox != nil && t.Inbox.Drafting() {
		return false
	}
	return !action.Types(key.Name) || !t.InList() && !t.Copy.Active(t.Front())
}

func dropPrefix(t *terminal.Terminal) {
	if t.Prefixed || t.Numbered != nil {
		t.Redraw()
	}
	t.Prefixed, t.RepeatUntil, t.Numbered = false, time.Time{}, nil
}
