package dialog

import (
	"strings"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"
)

// TranscriptOf is what a Transcript shows.
type TranscriptOf struct {
	Session SessionRow
	Entries []Entry
	// Query is marked from the start, and Parse makes a Matcher of it or of the next.
	Query string
	Parse func(query string) Matcher
	// At is the entry to open at. If there is none such, it opens at the end.
	At int
	// Back means that another dialog led here, to which Esc returns.
	Back bool
}

// Transcript fills the screen with a conversation. It lays out only the messages that come into view.
// It ends in Cancel or a ConversationIntent, and can be opened again where it was.
type Transcript struct {
	frame
	of          TranscriptOf
	blocks      []block
	cursor, top spot
	height      int // of the body

	match   Matcher
	typing  *field    // the next query
	origin  viewpoint // as the typing began
	missing bool      // the last search found nothing
}

// viewpoint is all that a search changes on its way to a match.
type viewpoint struct {
	cursor, top spot
	folded      []bool // by block
}

func (t *Transcript) viewpoint() viewpoint {
	v := viewpoint{t.cursor, t.top, make([]bool, len(t.blocks))}
	for i, b := range t.blocks {
		v.folded[i] = b.folded
	}
	return v
}

func (t *Transcript) returnTo(v viewpoint) {
	t.cursor, t.top, t.missing = v.cursor, v.top, false
	for i, folded := range v.folded {
		if t.blocks[i].folded != folded {
			t.blocks[i].fold(folded)
		}
	}
}

// spot is a line of a block.
type spot struct{ block, line int }

func (s spot) before(other spot) bool {
	return s.block < other.block || s.block == other.block && s.line < other.line
}

// NewTranscript needs the room at once, since the place to open at depends on how the text wraps.
func NewTranscript(env Env, of TranscriptOf, cols, rows int) *Transcript {
	t := &Transcript{frame: newFrame(env, join(of.Session.Title, of.Session.AgentTitle)), of: of, blocks: blocksOf(of.Entries), match: of.Parse(of.Query)}
	t.SetSize(cols, rows)
	for i, b := range t.blocks {
		if of.At >= b.first && of.At < b.first+len(b.entries) {
			t.openAt(i)
			return t
		}
	}
	t.cursor = t.end()
	t.reveal()
	return t
}

func (t *Transcript) openAt(block int) {
	if at, found := t.matchIn(block, -1, +1); found {
		t.jump(at)
	} else {
		t.jump(spot{block, 0})
	}
}

// Message is the text of the message under the cursor, or of the tool calls there.
func (t *Transcript) Message() string { return t.blocks[t.cursor.block].text() }

// SetSize implements Dialog. The terminal's bottom line stays in view.
func (t *Transcript) SetSize(cols, rows int) {
	t.height = max(1, rows-4)
	t.resize(cols, max(1, rows-1), cols, t.height)
	t.margin = 2
	if t.typing != nil {
		t.typing.resize(t.inner())
	}
	t.reveal()
}

// Update implements Dialog.
func (t *Transcript) Update(msg tea.Msg) Intent {
	msg = t.pressHint(msg, t.hints())
	defer t.reveal()
	if t.typing != nil {
		t.editQuery(msg)
		return nil
	}
	t.missing = false
	switch key := pressed(msg); {
	case (key == "esc" || key == "q") && t.of.Back:
		return LeaveConversation
	case key == "esc", key == "q":
		return Cancel{}
	case key == "enter":
		return GoToConversation
	case len(t.blocks) == 0:
	case key == "f":
		return ForkConversation
	case key == "y", key == "c":
		return CopyMessage
	case key == "/":
		typing := newField(t.Theme, "/ ", "")
		typing.resize(t.inner())
		t.typing, t.origin = &typing, t.viewpoint()
	case key == "n":
		t.find(t.cursor, +1)
	case key == "N":
		t.find(t.cursor, -1)
	case key == "o", key == "tab":
		t.toggle()
	default:
		t.move(key)
		t.point(msg)
	}
	return nil
}

// editQuery goes to the first match as the user types. Esc goes back to where that began.
func (t *Transcript) editQuery(msg tea.Msg) {
	switch key := pressed(msg); {
	case key == "enter":
		t.of.Query, t.typing = t.typing.Value(), nil
	case key == "esc":
		t.match, t.typing = t.of.Parse(t.of.Query), nil
		t.returnTo(t.origin)
	case t.typing.edit(msg):
		t.match = t.of.Parse(t.typing.Value())
		t.returnTo(t.origin)
		if strings.TrimSpace(t.typing.Value()) != "" {
			t.find(spot{t.cursor.block, t.cursor.line - 1}, +1) // the cursor's own line counts too
		}
	}
}

// find goes to the next line with a match, forwards or backwards and round the ends.
func (t *Transcript) find(from spot, by int) {
	for step := 0; step <= len(t.blocks); step++ {
		if at, found := t.matchIn(from.block, from.line, by); found {
			t.jump(at)
			return
		}
		if from = (spot{(from.block + by + len(t.blocks)) % len(t.blocks), -1}); by < 0 {
			from.line = pastTheEnd
		}
	}
	t.missing = true
}

// pastTheEnd is a line after the last of any block.
const pastTheEnd = 1 << 30

// matchIn returns a block's nearest line with a match, after or before a line. It unfolds a block that has one.
func (t *Transcript) matchIn(block, line, by int) (spot, bool) {
	b := &t.blocks[block]
	if !b.has(t.match) {
		return spot{}, false
	}
	if b.folded {
		b.fold(false)
	}
	rows := t.rows(block)
	marks := b.spans(t.match)
	for line = min(line, len(rows)) + by; line >= 0 && line < len(rows); line += by {
		if len(marks[line]) > 0 {
			return spot{block, line}, true
		}
	}
	return spot{}, false
}

// jump puts the cursor a third of the way down, unless it is in view there already.
func (t *Transcript) jump(to spot) {
	t.cursor = to
	if to.before(t.top) || t.step(t.top, t.height*3/4).before(to) {
		t.top = t.step(to, -t.height/3)
	}
}

func (t *Transcript) toggle() {
	if b := &t.blocks[t.cursor.block]; b.isCalls() {
		b.fold(!b.folded)
		t.cursor.line = 0
	}
}

func (t *Transcript) move(key string) {
	t.scroll(paged(key, t.height))
	switch key {
	case "j", "down":
		t.cursor = t.step(t.cursor, +1)
	case "k", "up":
		t.cursor = t.step(t.cursor, -1)
	case "g", "home":
		t.cursor = spot{}
	case "G", "end":
		t.cursor = t.end()
	case "]", "right":
		if next := t.cursor.block + 1; next < len(t.blocks) {
			t.jump(spot{next, 0})
		}
	case "[", "left":
		t.jump(spot{t.step(t.cursor, -1).block, 0})
	}
}

func (t *Transcript) scroll(by int) { t.cursor, t.top = t.step(t.cursor, by), t.step(t.top, by) }

// point handles the wheel, and a click on a line. One on tool calls folds or unfolds them.
func (t *Transcript) point(msg tea.Msg) {
	t.scroll(wheeled(msg))
	if _, y, ok := clicked(msg); ok && y >= t.bodyTop() && y < t.bodyTop()+t.height {
		if t.cursor = t.step(t.top, y-t.bodyTop()); t.cursor.line == 0 {
			t.toggle()
		}
	}
}

// step moves by some lines, and stops at either end.
func (t *Transcript) step(from spot, by int) spot {
	at := spot{from.block, min(from.line, len(t.rows(from.block))-1) + by}
	for at.line < 0 && at.block > 0 {
		at.block--
		at.line += len(t.rows(at.block))
	}
	for at.line >= len(t.rows(at.block)) && at.block < len(t.blocks)-1 {
		at.line -= len(t.rows(at.block))
		at.block++
	}
	at.line = max(0, min(at.line, len(t.rows(at.block))-1))
	return at
}

// end is the last line of text, which a blank one follows.
func (t *Transcript) end() spot {
	if len(t.blocks) == 0 {
		return spot{}
	}
	return t.step(spot{len(t.blocks) - 1, pastTheEnd}, -1)
}

// reveal scrolls as little as it takes to show the cursor, and to leave no room below the end.
func (t *Transcript) reveal() {
	if len(t.blocks) == 0 {
		return
	}
	t.cursor, t.top = t.step(t.cursor, 0), t.step(t.top, 0)
	if t.cursor.before(t.top) {
		t.top = t.cursor
	} else if lowest := t.step(t.cursor, 1-t.shown()); t.top.before(lowest) {
		t.top = lowest
	}
	// A step stops at the end, so a page down and up again moves only a view that has room below.
	t.top = t.step(t.step(t.top, t.shown()-1), 1-t.shown())
}

// shown is how many lines of the conversation are in view.
func (t *Transcript) shown() int {
	if t.typing != nil {
		return max(1, t.height-1)
	}
	return t.height
}

func (t *Transcript) hints() []key.Binding {
	leave := hint("esc", "close")
	if t.of.Back {
		leave = hint("esc", "back")
	}
	switch {
	case t.typing != nil:
		return []key.Binding{hint("enter", "keep"), hint("esc", "cancel")}
	case len(t.blocks) == 0:
		return []key.Binding{leave}
	}
	hints := []key.Binding{t.of.Session.enterHint(), hint("/", "find")}
	if t.of.Query != "" {
		hints = append(hints, hint("n", "next"))
	}
	if b := t.blocks[t.cursor.block]; b.folded {
		hints = append(hints, hint("o", "unfold"))
	} else if b.isCalls() {
		hints = append(hints, hint("o", "fold"))
	}
	return append(hints, hint("y", "copy"), hint("f", "fork or hand off"), hint("]", "next message"), leave)
}
