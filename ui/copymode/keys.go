package copymode

import "github.com/paneward/paneward/pane/input"

// Key acts on a key. It does nothing while the mode is inactive.
func (m *Mode) Key(k input.Key) Intent {
	if !m.Active() {
		return Intent{}
	}
	m.refresh()
	m.search.failed = false
	if m.search.typing {
		m.typeSearch(k)
		m.reveal()
		return Intent{}
	}
	switch k.Name {
	case "q", "ctrl+c":
		return m.leave("")
	case "esc":
		if m.unit == nothing {
			return m.leave("")
		}
		m.unit = nothing
	case "y", "enter":
		return m.leave(m.selectedText())
	case "v", "space":
		m.toggleSelection(characters)
	case "V":
		m.toggleSelection(lines)
	case "o":
		if m.unit != nothing {
			m.cursor, m.anchor = m.anchor, m.cursor
		}
	case "/", "?":
		m.search = search{typing: true, backward: k.Name == "?", query: m.search.query}
	case "n", "N":
		m.find(m.search.backward != (k.Name == "N"))
	default:
		m.move(k.Name)
	}
	m.reveal()
	return Intent{}
}

func (m *Mode) move(key string) {
	text, at := &m.text, &m.cursor
	switch key {
	case "h", "left":
		at.col--
	case "l", "right":
		at.col++
		if text.clamp(*at).col < at.col {
			at.col++ // over the second half of a wide character
		}
	case "k", "up":
		at.line--
	case "j", "down":
		at.line++
	case "0", "home":
		at.col = 0
	case "^":
		at.col = 0
		if text.at(*at) == ' ' && text.nextWord(*at, 1).line == at.line {
			*at = text.nextWord(*at, 1)
		}
	case "$", "end":
		at.col = text.row(at.line).Len - 1
	case "w":
		*at = text.nextWord(text.runEnd(*at, 1, viClass), 1)
	case "e":
		*at = text.runEnd(text.nextWord(*at, 1), 1, viClass)
	case "b":
		*at = text.runEnd(text.nextWord(*at, -1), -1, viClass)
	case "g":
		*at = position{text.span.First, 0}
	case "G":
		*at = position{text.span.End - 1, 0}
	default:
		m.page(key)
	}
}

func (m *Mode) page(key string) {
	half := (m.height + 1) / 2
	switch key {
	case "pgup", "ctrl+b":
		m.scroll(-m.height)
	case "pgdown", "ctrl+f":
		m.scroll(m.height)
	case "ctrl+u":
		m.scroll(-half)
	case "ctrl+d":
		m.scroll(half)
	case "ctrl+y":
		m.slide(-1)
	case "ctrl+e":
		m.slide(1)
	case "H":
		m.cursor.line = m.top
	case "M":
		m.cursor.line = m.top + half - 1
	case "L":
		m.cursor.line = m.top + m.height - 1
	}
}
