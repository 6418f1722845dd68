// Package inbox is one terminal's open inbox: its rows, which of them is
// selected, and what has the keyboard. It takes keys and returns what the user
// meant; it acts on no pane and starts no timer.
package inbox

import (
	"slices"
	"time"

	"github.com/paneward/paneward/pane/input"
	"github.com/paneward/paneward/ui"
	"github.com/paneward/paneward/ui/theme"
)

// Verb is something that the user asks of the inbox's owner.
type Verb int

// The verbs.
const (
	Nothing Verb = iota
	Close
	GoTo     // the selected pane
	TypeInto // the selected pane
	MarkRead
	Send    // call Sent if any pane took it; until then the draft stays
	NoAgent // a prompt was asked for where nobody can take one
)

// Intent is a verb, with the panes and the text that it is about.
type Intent struct {
	Verb  Verb
	Panes []string
	Text  string
}

// leastHeight leaves room for a few rows to arrive without resizing the pane below.
const leastHeight = 3

// Inbox has its keyboard in the list, in a draft, or in the selected pane.
type Inbox struct {
	list   list
	draft  *draft
	typing bool
	height int
}

// New returns an inbox with no rows.
func New() *Inbox {
	return &Inbox{list: list{rows: map[string]Row{}, ticked: map[string]bool{}}, height: leastHeight}
}

// Update takes the panes that need the user, most urgent first, and has describe
// say how each listed pane stands, or that it is gone. It returns when to call it again, or zero.
func (in *Inbox) Update(now time.Time, needing []string, describe func(pane string) (Row, bool)) (due time.Time) {
	l := &in.list
	due = l.take(now, needing, in.typing || in.draft != nil)
	rows := map[string]Row{}
	for _, pane := range slices.Concat(l.shown.panes, l.beforeTidy.panes) {
		row, ok := describe(pane)
		if !ok {
			row = Row{InboxRow: ui.InboxRow{Pane: pane, Workspace: l.rows[pane].Workspace, Title: l.rows[pane].Title, Detail: "closed"}}
		}
		rows[pane] = row
	}
	l.rows = rows
	if !in.typing { // the list only grows, and never under the user's fingers: each change resizes the pane
		in.height = max(in.height, len(l.shown.panes)+1)
	}
	return due
}

// Height is how many rows the list would like on a screen with so many.
func (in *Inbox) Height(screen int) int { return min(in.height, max(screen/3-1, leastHeight)) }

// Scroll brings the selected row into a list of the height that it got.
func (in *Inbox) Scroll(height int) { in.list.scroll(height) }

// Selected is a pane, which may have been closed, or "".
func (in *Inbox) Selected() string { return in.list.selected }

// Typing reports whether keys go to the selected pane.
func (in *Inbox) Typing() bool { return in.typing }

// Drafting reports whether a prompt is being written.
func (in *Inbox) Drafting() bool { return in.draft != nil }

// SetTyping gives the keyboard to the selected pane, or back to the list. A draft keeps it.
func (in *Inbox) SetTyping(now time.Time, typing bool) {
	in.list.touch(now)
	in.typing = typing && in.list.selected != "" && in.draft == nil
}

// Handle takes a key or a paste, while the keyboard is not in the pane.
func (in *Inbox) Handle(now time.Time, event input.Event) Intent {
	in.list.touch(now)
	key, _ := event.(input.Key)
	if in.draft == nil {
		return in.listKey(key.Physical().Name)
	}
	switch key.Name {
	case "esc", "ctrl+c":
		in.draft = nil
	case "enter":
		if text := in.draft.text(); text != "" {
			return Intent{Verb: Send, Panes: in.draft.panes, Text: text}
		}
	default:
		in.draft.edit(event)
	}
	return Intent{}
}

func (in *Inbox) listKey(name string) Intent {
	l := &in.list
	if by, ok := map[string]int{"up": -1, "k": -1, "ctrl+p": -1, "down": 1, "j": 1, "ctrl+n": 1, "pgup": -10, "pgdown": 10}[name]; ok {
		l.move(by)
	}
	switch {
	case name == "esc", name == "q", name == "ctrl+c":
		return Intent{Verb: Close}
	case l.selected == "":
	case name == "enter":
		return Intent{Verb: GoTo}
	case name == "tab":
		return Intent{Verb: TypeInto}
	case name == "space":
		l.ticked[l.selected] = !l.ticked[l.selected]
		l.move(+1)
	case name == "m":
		read := l.targets()
		clear(l.ticked)
		if slices.Contains(read, l.selected) {
			l.move(+1)
		}
		return Intent{Verb: MarkRead, Panes: read}
	case name == "p":
		return in.beginDraft()
	}
	return Intent{}
}

func (in *Inbox) beginDraft() Intent {
	switch panes := slices.DeleteFunc(in.list.targets(), func(pane string) bool { return !in.list.rows[pane].HasAgent }); len(panes) {
	case 0:
		return Intent{Verb: NoAgent}
	case 1:
		in.draft = newDraft(panes, "To "+in.list.rows[panes[0]].Title)
	default:
		in.draft = newDraft(panes, "To "+theme.Count(len(panes), "agent"))
	}
	return Intent{}
}

// Sent ends the draft, and takes the ticks away.
func (in *Inbox) Sent() {
	in.draft = nil
	clear(in.list.ticked)
}

// Click selects the row on a line of the list, if there is one, and gives the list the keyboard.
func (in *Inbox) Click(now time.Time, line int) {
	in.SetTyping(now, false)
	if at := in.list.shown.top + line; in.draft == nil && line >= 0 && at < len(in.list.shown.panes) {
		in.list.selected = in.list.shown.panes[at]
	}
}

// Wheel moves the selection, unless the user is typing to it.
func (in *Inbox) Wheel(now time.Time, by int) {
	if !in.typing && in.draft == nil {
		in.list.touch(now)
		in.list.move(by)
	}
}

// View is what to draw. Back is the key that leads from the pane to the list.
func (in *Inbox) View(back string) ui.Inbox {
	view := ui.Inbox{Selected: in.list.index(), Top: in.list.shown.top}
	for _, pane := range in.list.shown.panes {
		row := in.list.rows[pane].InboxRow
		row.Ticked = in.list.ticked[pane]
		view.Rows = append(view.Rows, row)
	}
	hint := func(key, verb, short string) {
		view.Hints, view.ShortHints = append(view.Hints, ui.Hint{Key: key, Verb: verb}), append(view.ShortHints, ui.Hint{Key: key, Verb: short})
	}
	switch {
	case in.draft != nil:
		view.Draft = in.draft.view()
		hint("enter", "send", "send")
		hint("esc", "cancel", "cancel")
	case in.typing:
		hint(back, "back to the list", "list")
	case len(view.Rows) == 0:
		hint("esc", "close", "close")
	default:
		hint("tab", "type into it", "type")
		hint("enter", "go there", "go")
		hint("p", "prompt", "prompt")
		hint("m", "mark read", "read")
		hint("space", "tick", "tick")
		hint("esc", "close", "close")
	}
	return view
}
