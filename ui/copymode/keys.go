package copymode

import "github.com/paneward/paneward/pane/input"

const maxCount = 9999

// pending is what has been typed of a command that takes several keys.
type pending struct {
	count int    // 0 if there is none
	seek  string // f, F, t or T, while its character is awaited
}

// Key acts on a key. It does nothing while the mode is inactive.
func (m *Mode) Key(k input.Key) Intent {
	if !m.Active() {
		return Intent{}
	}
	m.refresh()
	was := m.pending
	m.pending, m.problem = pending{}, ""
	switch name := m.keys.command(k.Physical().Name); {
	case m.search.typing:
		m.typeSearch(k)
	case was.seek != "":
		if k.Text != "" {
			m.lastSeek = seek{k.Text, was.seek == "F" || was.seek == "T", was.seek == "t" || was.seek == "T"}
			m.seek(m.lastSeek, max(was.count, 1), false)
		}
	case len(name) == 1 && name >= "0" && name <= "9" && (name != "0" || was.count > 0):
		m.pending.count = min(was.count*10+int(name[0]-'0'), maxCount)
	case name == "f", name == "F", name == "t", name == "T":
		m.pending = pending{was.count, name}
	case name == "esc" && was.count > 0:
	case name == "q", name == "ctrl+c", name == "esc" && m.unit == nothing:
		return m.leave("")
	case name == "y", name == "enter":
		return m.leave(m.selectedText())
	default:
		m.act(name, max(was.count, 1))
	}
	m.reveal()
	return Intent{}
}

func (m *Mode) act(command string, count int) {
	switch command {
	case "esc", deselect:
		m.unit = nothing
	case "v", "space":
		m.toggleSelection(characters)
	case setMark:
		m.anchor, m.unit = m.cursor, region
	case "V":
		m.toggleSelection(lines)
	case "ctrl+v":
		m.toggleSelection(block)
	case "O":
		m.selectOutput()
	case "o":
		if m.unit != nothing {
			m.cursor, m.anchor = m.anchor, m.cursor
		}
	case "/", "?":
		m.search = search{typing: true, backward: command == "?", query: m.search.query}
	case "n", "N":
		m.findNth(m.search.backward != (command == "N"), count)
	case ";", ",":
		again := m.lastSeek
		again.backward = again.backward != (command == ",")
		m.seek(again, count, true)
	case "[":
		m.toPrompt(-1, count)
	case "]":
		m.toPrompt(1, count)
	default:
		m.move(command, count)
	}
}
