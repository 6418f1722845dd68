package dialog

import (
	"strings"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"

	"github.com/paneward/paneward/ui/theme"
)

// ReviewIntent is what a Review ends in, besides Cancel.
type ReviewIntent int

// The intents.
const (
	SendComments ReviewIntent = iota
	ToggleSince               // between all changes, and those since the last review
	NextSibling
	PreviousSibling
	MergeTask
	ArchiveTask
)

func (ReviewIntent) intent() {}

// ReviewOf is what a Review shows.
type ReviewOf struct {
	Title string
	Diff  Diff
	// Comments is changed in place.
	Comments Comments
	// Since means that Diff has only what changed since the last review.
	Since bool
	// Siblings and Task say whether there are other tasks to go to, and whether this is a task at all.
	Siblings, Task bool
}

// Review fills the screen with a list of files and their diff, and gathers comments. It draws only the lines in view.
type Review struct {
	frame
	of          ReviewOf
	cursor, top int // lines of the diff
	left        int // columns scrolled off
	height      int // of the body
	draft       *field
}

// NewReview starts at the first line.
func NewReview(env Env, of ReviewOf) *Review {
	r := &Review{frame: newFrame(env, of.Title), of: of}
	r.SetSize(defaultCols, defaultRows)
	return r
}

// SetSize implements Dialog. The terminal's bottom line stays in view.
func (r *Review) SetSize(cols, rows int) {
	r.height = max(1, rows-4)
	r.resize(cols, max(1, rows-1), cols, r.height)
	r.margin = 2
	if r.draft != nil {
		r.draft.resize(r.textWidth() - len(commentIndent))
	}
	r.reveal()
}

// Update implements Dialog.
func (r *Review) Update(msg tea.Msg) Intent {
	msg = r.pressHint(msg, r.hints())
	defer r.reveal()
	if r.draft != nil {
		r.editDraft(msg)
		return nil
	}
	switch key := pressed(msg); {
	case key == "esc", key == "q":
		return Cancel{}
	case key == "s" && len(r.of.Comments) > 0:
		return SendComments
	case key == "r":
		return ToggleSince
	case key == "tab" && r.of.Siblings:
		return NextSibling
	case key == "shift+tab" && r.of.Siblings:
		return PreviousSibling
	case key == "m" && r.of.Task:
		return MergeTask
	case key == "a" && r.of.Task:
		return ArchiveTask
	case len(r.of.Diff.Lines) == 0:
	case key == "c", key == "enter":
		draft := newField(r.Theme, "» ", "")
		draft.SetValue(theme.Plain(r.of.Comments[r.of.Diff.spot(r.cursor)]))
		draft.resize(r.textWidth() - len(commentIndent))
		r.draft = &draft
	default:
		r.move(key)
		r.point(msg)
	}
	return nil
}

// editDraft takes an emptied comment for one to delete.
func (r *Review) editDraft(msg tea.Msg) {
	switch pressed(msg) {
	case "enter":
		spot := r.of.Diff.spot(r.cursor)
		if r.of.Comments[spot] = strings.TrimSpace(r.draft.Value()); r.of.Comments[spot] == "" {
			delete(r.of.Comments, spot)
		}
		r.draft = nil
	case "esc":
		r.draft = nil
	default:
		r.draft.edit(msg)
	}
}

func (r *Review) move(key string) {
	const sideways = 20
	file := r.of.Diff.fileAt(r.cursor)
	r.scroll(paged(key, r.height))
	switch key {
	case "j", "down":
		r.cursor++
	case "k", "up":
		r.cursor--
	case "g", "home":
		r.cursor = 0
	case "G", "end":
		r.cursor = len(r.of.Diff.Lines) - 1
	case "n", "]":
		r.showFile(file + 1)
	case "p", "[":
		r.showFile(r.of.Diff.fileAt(max(0, r.cursor-1)))
	case "l", "right":
		r.left += sideways
	case "h", "left":
		r.left = max(0, r.left-sideways)
	}
}

func (r *Review) scroll(by int) {
	r.cursor, r.top = r.cursor+by, min(r.top+by, max(r.top, len(r.of.Diff.Lines)-r.height))
}

func (r *Review) showFile(i int) {
	if i < len(r.of.Diff.Files) {
		r.cursor = r.of.Diff.Files[i].First
		r.top = r.cursor
	}
}

// point handles the wheel, and a click on a file or a line.
func (r *Review) point(msg tea.Msg) {
	r.scroll(wheeled(msg))
	x, y, ok := clicked(msg)
	switch y -= r.bodyTop(); {
	case !ok || y < 0 || y >= r.height:
	case r.listWidth() > 0 && x < r.margin+r.listWidth():
		r.showFile(r.firstListed() + y)
	default:
		for r.cursor = r.top; y >= r.rowsOf(r.cursor) && r.cursor < len(r.of.Diff.Lines)-1; r.cursor++ {
			y -= r.rowsOf(r.cursor)
		}
	}
}

// reveal scrolls as little as it takes to show the cursor's line with its comment.
func (r *Review) reveal() {
	if len(r.of.Diff.Lines) == 0 {
		return
	}
	r.cursor = max(0, min(r.cursor, len(r.of.Diff.Lines)-1))
	lowest := r.cursor
	for used := r.rowsOf(lowest); lowest > 0 && used+r.rowsOf(lowest-1) <= r.height; lowest-- {
		used += r.rowsOf(lowest - 1)
	}
	r.top = max(lowest, min(r.top, r.cursor))
}

func (r *Review) hints() []key.Binding {
	if r.draft != nil {
		return []key.Binding{hint("enter", "keep"), hint("ctrl+u", "clear"), hint("esc", "cancel")}
	}
	hints := []key.Binding{hint("c", "comment")}
	if count := len(r.of.Comments); count > 0 {
		hints = []key.Binding{hint("s", "send "+theme.Count(count, "comment")), hints[0]}
	}
	if r.of.Since {
		hints = append(hints, hint("r", "all changes"))
	} else {
		hints = append(hints, hint("r", "since review"))
	}
	if r.of.Siblings {
		hints = append(hints, hint("tab", "next task"))
	}
	if r.of.Task {
		hints = append(hints, hint("m", "merge"), hint("a", "archive"))
	}
	return append(hints, hint("n", "next file"), hint("esc", "close"))
}
