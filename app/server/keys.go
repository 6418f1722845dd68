package server

import (
	"time"
	"unicode/utf8"

	"github.com/paneward/paneward/pane/input"
	"github.com/paneward/paneward/ui/copymode"
)

// repeatTime is how long a key that resizes may be pressed again without the prefix.
const repeatTime = 500 * time.Millisecond

// dialogPatience is how long keys are kept for a dialog that is slow to open.
const dialogPatience = 2 * time.Second

// typeahead is the input that came while a dialog was on its way.
type typeahead struct{ events []input.Event }

func (m *model) input(in clientInput) {
	for _, event := range in.events {
		m.event(in.from, event)
	}
}

func (m *model) event(c *client, event input.Event) {
	if !m.attached(c) || m.ending != nil {
		return
	}
	if c.ahead != nil {
		c.ahead.events = append(c.ahead.events, event)
		return
	}
	switch event := event.(type) {
	case input.Reply:
		m.replied(c, event)
	case input.Focus:
		c.blurred = !bool(event)
		m.redraw()
	case input.Mouse:
		m.mouse(c, event)
	case input.Paste:
		m.promote(c)
		m.dropPrefix(c)
		m.paste(c, string(event))
	case input.Text:
		m.promote(c)
		m.text(c, event)
	case input.Key:
		m.promote(c)
		m.key(c, event)
	}
}

// awaitDialog keeps what the user types next from the pane, if the dialog that
// it is meant for has yet to be read from disk.
func (m *model) awaitDialog(c *client) {
	if c.dialog.Dialog == nil && c.flash.text == "" {
		c.ahead = &typeahead{}
		m.after(dialogPatience, m.catchUp(c))
	}
}

// catchUp returns the step that plays what awaitDialog is keeping.
func (m *model) catchUp(c *client) step {
	kept := c.ahead
	return func() {
		if c.ahead == kept {
			c.ahead = nil
			m.input(clientInput{c, kept.events})
		}
	}
}

// stopAwaiting is for when the dialog has come, or word that it will not.
func (m *model) stopAwaiting(c *client) {
	if c.ahead != nil {
		next := m.catchUp(c)
		m.do(func() step { return next })
	}
}

// text passes a run of characters on whole, once none of it can be meant for paneward.
func (m *model) text(c *client, text input.Text) {
	prefix := m.config.Keymap.Prefix()
	printable := utf8.RuneCountInString(prefix) == 1 || prefix == "space"
	for text != "" && m.attached(c) && m.ending == nil {
		switch {
		case c.ahead != nil:
			m.event(c, text)
			return
		case !printable && !c.prefixed && c.dialog.Dialog == nil && m.activeCopy(c) == nil && !time.Now().Before(c.repeatUntil):
			m.forward(c, text)
			return
		}
		var key input.Key
		key, text = text.Cut()
		m.key(c, key)
	}
}

func (m *model) key(c *client, key input.Key) {
	keymap := m.config.Keymap
	bound, isBound := keymap.Lookup(key.Name)
	chord := c.prefixed || isBound && bound.Repeats && time.Now().Before(c.repeatUntil)
	m.dropPrefix(c)
	switch {
	case chord && isBound:
		if bound.Repeats {
			c.repeatUntil = time.Now().Add(repeatTime)
		}
		m.run(c, bound.Name)
	case chord:
		if key.Name != "esc" && key.Name != "ctrl+c" && key.Name != "" {
			m.say(c, keymap.Prefix()+" "+key.Name+" does nothing")
		}
	case key.Name == keymap.Prefix():
		c.prefixed = true
		m.redraw()
	default:
		m.deliver(c, key)
	}
}

func (m *model) dropPrefix(c *client) {
	if c.prefixed {
		m.redraw()
	}
	c.prefixed, c.repeatUntil = false, time.Time{}
}

// deliver gives a key to whatever has the keyboard.
func (m *model) deliver(c *client, key input.Key) {
	switch mode := m.activeCopy(c); {
	case c.dialog.Dialog != nil:
		m.updateDialog(c, key)
	case mode != nil:
		m.copied(c, mode.Key(key))
	default:
		m.forward(c, key)
	}
}

func (m *model) paste(c *client, text string) {
	switch mode := m.activeCopy(c); {
	case c.dialog.Dialog != nil:
		m.updateDialog(c, input.Paste(text))
	case mode != nil:
		mode.Paste(text)
		m.redraw()
	default:
		m.forward(c, input.Paste(text))
	}
}

// forward sends an event to the focused pane, spelled as its program asked.
func (m *model) forward(c *client, event input.Event) {
	p := m.focused(c)
	if p.phase == deferred {
		m.visit(p.home) // typeahead that came with the key that got here
	}
	if p.phase != running {
		return
	}
	if err := p.write(input.Encode(event, p.screen.Terminal().Modes())); err != nil {
		m.warn(c, err.Error())
	}
}

func (m *model) activeCopy(c *client) *copyMode {
	if mode := c.copying[m.home(c).focus]; mode != nil && mode.Active() {
		return mode
	}
	return nil
}

// copyModeOf returns a client's copy mode in a pane that has a screen, active or not.
func (c *client) copyModeOf(p *slot) *copyMode {
	if c.copying[p.id] == nil {
		terminal := p.screen.Terminal()
		cols, rows := terminal.Size()
		c.copying[p.id] = &copyMode{copymode.New(terminal, cols, rows), cols, rows}
	}
	return c.copying[p.id]
}

func (m *model) copied(c *client, intent copymode.Intent) {
	if intent.Copy != "" {
		m.copy(c, intent.Copy)
		m.say(c, "Copied")
	}
	m.redraw()
}

// copy puts text in the paste buffer and on the clipboard of the client's
// terminal, which works over ssh too.
func (m *model) copy(c *client, text string) {
	m.buffer = text
	c.painter.Copy(text)
}
