package copymode

import (
	"time"

	"github.com/paneward/paneward/pane/input"
)

const (
	wheelLines      = 3
	doubleClickTime = 400 * time.Millisecond
)

// clicks counts presses on one cell in quick succession.
type clicks struct {
	x, y  int
	at    time.Time
	count int
	held  bool
}

func (c *clicks) press(x, y int, now time.Time) {
	count := 1
	if x == c.x && y == c.y && now.Sub(c.at) <= doubleClickTime {
		count = c.count%3 + 1
	}
	*c = clicks{x, y, now, count, true}
}

// Mouse acts on an event, whether the mode is active or not: the wheel, a drag
// and a double click start it. The position counts from the pane's top left,
// and may lie outside the pane during a drag, which then scrolls.
func (m *Mode) Mouse(ev input.Mouse, now time.Time) Intent {
	switch {
	case ev.Button == input.WheelUp:
		return m.wheel(-wheelLines)
	case ev.Button == input.WheelDown && m.Active():
		return m.wheel(wheelLines)
	case ev.Action == input.Press && ev.Button == input.Left:
		m.clicks.press(ev.X, ev.Y, now)
		if m.Active() || m.clicks.count > 1 {
			m.startSelection([...]unit{1: nothing, 2: words, 3: lines}[m.clicks.count])
		}
	case ev.Action == input.Motion && m.clicks.held:
		m.drag(ev.X, ev.Y)
	case ev.Action == input.Release && m.clicks.held:
		return m.release()
	}
	return Intent{}
}

func (m *Mode) wheel(lines int) Intent {
	if span := m.text.terminal.Span(); !m.Active() && span.First == span.Top {
		return Intent{}
	}
	m.begin(byWheel)
	m.refresh()
	m.slide(lines)
	m.reveal()
	if m.entry == byWheel && lines > 0 && m.top == m.text.lastTop(m.height) && !m.clicks.held {
		return m.leave("")
	}
	return Intent{}
}

// startSelection anchors a selection where the button was pressed.
func (m *Mode) startSelection(u unit) {
	m.begin(byDrag)
	m.refresh()
	m.point(m.clicks.x, m.clicks.y)
	m.anchor, m.unit = m.cursor, u
}

func (m *Mode) drag(x, y int) {
	if m.unit == nothing {
		if x == m.clicks.x && y == m.clicks.y {
			return
		}
		m.startSelection(characters)
	}
	m.refresh()
	// A pane at the top of the screen has no row above it, so its first row scrolls too.
	if y == 0 && m.cursor.line == m.top && m.anchor.line != m.top {
		y--
	}
	m.point(x, y)
}

func (m *Mode) point(x, y int) {
	m.cursor = position{m.top + y, m.left + min(max(x, 0), m.width-1)}
	m.reveal()
}

func (m *Mode) release() Intent {
	m.clicks.held = false
	if !m.Active() {
		return Intent{}
	}
	m.refresh()
	if m.entry == byDrag {
		return m.leave(m.selectedText())
	}
	return Intent{Copy: m.selectedText()}
}
