package server

import (
	"time"
	"unicode/utf8"

	"github.com/paneward/paneward/app/action"
	"github.com/paneward/paneward/pane/input"
	"github.com/paneward/paneward/ui/copymode"
)

// repeatTime is how long a key that resizes may be pressed again without the prefix.
const repeatTime = 500 * time.Millisecond

func (m *model) input(in clientInput) {
	c := in.from
	for _, event := range in.events {
		if !m.attached(c) || m.ending != nil {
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
			m.paste(c, string(event))
		case input.Text:
			m.promote(c)
			m.text(c, event)
		case input.Key:
			m.promote(c)
			m.key(c, event)
		}
	}
}

// text passes a run of characters on whole, once none of it can be meant for paneward.
func (m *model) text(c *client, text input.Text) {
	prefix := m.config.Keymap.Prefix()
	printable := utf8.RuneCountInString(prefix) == 1 || prefix == "space"
	for text != "" && m.attached(c) && m.ending == nil {
		if !printable && !c.prefixed && c.dialog.Dialog == nil && m.activeCopy(c) == nil && !time.Now().Before(c.repeatUntil) {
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
	repeating := isBound && bound.Repeats && time.Now().Before(c.repeatUntil)
	c.repeatUntil = time.Time{}
	switch {
	case c.prefixed || repeating:
		c.prefixed = false
		m.redraw()
		if isBound {
			if bound.Repeats {
				c.repeatUntil = time.Now().Add(repeatTime)
			}
			m.run(c, bound.Name)
		} else if key.Name != "esc" {
			m.say(c, keymap.Prefix()+" "+key.Name+" does nothing; "+keymap.Chord(action.Help)+" lists the keys")
		}
	case key.Name == keymap.Prefix():
		c.prefixed = true
		m.redraw()
	case c.dialog.Dialog != nil:
		m.updateDialog(c, key)
	case m.activeCopy(c) != nil:
		m.copied(c, m.activeCopy(c).Key(key))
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
