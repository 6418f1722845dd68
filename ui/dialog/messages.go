package dialog

import (
	"strings"
	"sync"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/paneward/paneward/pane/input"
)

// Messages turns an event from the terminal into what Update takes: nothing if
// dialogs have no use for it, and one message a key for a run of text. The
// caller first makes a mouse event relative to the box.
func Messages(event input.Event) []tea.Msg {
	switch event := event.(type) {
	case input.Key:
		if msg, ok := keyMsg(event); ok {
			return []tea.Msg{msg}
		}
	case input.Text:
		var msgs []tea.Msg
		for event != "" {
			var key input.Key
			key, event = event.Cut()
			msgs = append(msgs, Messages(key)...)
		}
		return msgs
	case input.Paste:
		return []tea.Msg{tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(strings.Trim(string(event), "\r\n")), Paste: true}}
	case input.Mouse:
		if msg, ok := mouseMsg(event); ok {
			return []tea.Msg{msg}
		}
	}
	return nil
}

// keyTypes finds Bubble Tea's keys by name, which pane/input spells the same way.
var keyTypes = sync.OnceValue(func() map[string]tea.KeyType {
	types := map[string]tea.KeyType{"shift+enter": tea.KeyEnter, "shift+backspace": tea.KeyBackspace, "ctrl+[": tea.KeyEsc}
	for t := tea.KeyF20; t <= tea.KeyBackspace; t++ {
		if name := t.String(); name != "" && t != tea.KeyRunes {
			types[name] = t
		}
	}
	return types
})

func keyMsg(key input.Key) (tea.KeyMsg, bool) {
	name := strings.Replace(key.Name, "alt+", "", 1)
	alt := name != key.Name
	if t, ok := keyTypes()[name]; ok {
		return tea.KeyMsg{Type: t, Alt: alt}, true
	}
	switch runes := []rune(name); {
	case name == "space" || key.Text == " ":
		return tea.KeyMsg{Type: tea.KeySpace, Runes: []rune{' '}, Alt: alt}, true
	case len(runes) == 1 && (alt || key.Text == ""):
		return tea.KeyMsg{Type: tea.KeyRunes, Runes: runes, Alt: alt}, true
	}
	return tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(key.Text)}, key.Text != ""
}

func mouseMsg(mouse input.Mouse) (tea.MouseMsg, bool) {
	msg := tea.MouseMsg{X: mouse.X, Y: mouse.Y, Action: tea.MouseActionPress}
	switch mouse.Button {
	case input.Left:
		msg.Button = tea.MouseButtonLeft
	case input.WheelUp:
		msg.Button = tea.MouseButtonWheelUp
	case input.WheelDown:
		msg.Button = tea.MouseButtonWheelDown
	default:
		return msg, false
	}
	return msg, mouse.Action == input.Press
}

// pressed names the key in msg. Pasted text comes out in brackets, so it never
// counts as a command, and Ctrl-c is another Esc.
func pressed(msg tea.Msg) string {
	key, ok := msg.(tea.KeyMsg)
	switch {
	case !ok:
		return ""
	case key.Type == tea.KeyCtrlC:
		return "esc"
	case key.Type == tea.KeySpace:
		return "space"
	}
	return input.Key{Name: key.String()}.Physical().Name
}

// clicked says where the left button went down, if that is what msg is.
func clicked(msg tea.Msg) (x, y int, ok bool) {
	mouse, ok := msg.(tea.MouseMsg)
	return mouse.X, mouse.Y, ok && mouse.Button == tea.MouseButtonLeft && mouse.Action == tea.MouseActionPress
}

// wheeled is the lines that msg scrolls by, if it is a turn of the wheel.
func wheeled(msg tea.Msg) int {
	const notch = 3
	mouse, _ := msg.(tea.MouseMsg)
	return map[tea.MouseButton]int{tea.MouseButtonWheelUp: -notch, tea.MouseButtonWheelDown: notch}[mouse.Button]
}

// paged is the lines that a key scrolls by, in a view of some height.
func paged(key string, height int) int {
	switch key {
	case "space", "pgdown", "ctrl+f":
		return height - 1
	case "b", "pgup":
		return 1 - height
	case "ctrl+d":
		return height / 2
	case "ctrl+u":
		return -height / 2
	}
	return 0
}
