// Package copymode lets the user scroll through, search and copy from a pane.
// It only reads the pane's terminal, and leaves every effect to the caller.
package copymode

import "github.com/paneward/paneward/pane/vt"

// Intent is what the user asked for with a key or the mouse.
type Intent struct {
	Copy  string // text for the clipboard
	Leave bool   // the Mode has just become inactive
}

// Mode is one client's copy mode in one pane. It starts inactive, and is made
// active by Enter or by the mouse. Lines keep their numbers as the pane
// scrolls, so the view stays put under new output. It is not safe for
// concurrent use, but its Views are.
type Mode struct {
	text          reader
	width, height int
	keys          Keys
	clicks        clicks
	state
}

// state is all that is forgotten on leaving.
type state struct {
	entry     entry
	top, left int
	cursor    position
	anchor    position // the other end of the selection
	unit      unit
	search    search
	pending   pending
	lastSeek  seek
	goal      goal
	edge      position // a character in the last column that the cursor has been put after; see movePast
	problem   string   // why the last key did nothing
}

// entry is how the mode became active, which decides how it ends.
type entry int

const (
	inactive entry = iota
	byKey
	byWheel // ends on scrolling back to the bottom
	byDrag  // ends when the button is let go
)

// New returns an inactive Mode for a terminal that is shown at the given size.
func New(terminal *vt.Terminal, width, height int) *Mode {
	return &Mode{text: reader{terminal: terminal}, width: max(width, 1), height: max(height, 1)}
}

// SetKeys chooses the keys that it takes from now on.
func (m *Mode) SetKeys(keys Keys) { m.keys = keys }

// Active reports whether the pane is in copy mode, and so should get no keys.
func (m *Mode) Active() bool { return m.entry != inactive }

// Enter starts copy mode at the terminal's cursor.
func (m *Mode) Enter() {
	m.begin(byKey)
	m.entry, m.pending, m.search.typing = byKey, pending{}, false
}

// Resize follows a change in the size at which the pane is shown. A selection
// is dropped, since the text has been rewrapped under it.
func (m *Mode) Resize(width, height int) {
	width, height = max(width, 1), max(height, 1)
	if width == m.width && height == m.height {
		return
	}
	m.width, m.height, m.unit = width, height, nothing
	m.refresh()
	m.reveal()
}

// begin starts from what the live pane shows, unless the mode is active already.
func (m *Mode) begin(how entry) {
	if m.Active() {
		return
	}
	var frame vt.Frame
	m.text.terminal.Read(&frame)
	m.state = state{entry: how, edge: position{line: -1}, top: frame.Span.Top, cursor: position{frame.Span.Top + frame.Cursor.Y, frame.Cursor.X}}
	m.refresh()
	m.reveal()
}

func (m *Mode) leave(copied string) Intent {
	m.state = state{}
	return Intent{Copy: copied, Leave: true}
}

// refresh catches up with a terminal that may have dropped or renumbered lines.
func (m *Mode) refresh() {
	m.text.refresh()
	m.top = m.text.clampTop(m.top, m.height)
	m.cursor, m.anchor = m.text.clamp(m.cursor), m.text.clamp(m.anchor)
}

// reveal scrolls as little as it takes to show the cursor.
func (m *Mode) reveal() {
	m.cursor = m.text.clamp(m.cursor)
	m.top = min(max(m.top, m.cursor.line-m.height+1), m.cursor.line)
	m.left = min(max(m.left, m.cursor.col-m.width+1), m.cursor.col)
}

// scroll moves the view and the cursor together; at either end only the cursor moves.
func (m *Mode) scroll(lines int) {
	m.top = m.text.clampTop(m.top+lines, m.height)
	m.cursor.line += lines
}

// slide moves the view, and the cursor only to keep it in view.
func (m *Mode) slide(lines int) {
	m.top = m.text.clampTop(m.top+lines, m.height)
	m.cursor.line = min(max(m.cursor.line, m.top), m.top+m.height-1)
}
