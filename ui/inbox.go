package ui

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/paneward/paneward/ui/theme"
)

// Inbox is the list of what needs the user. The pane of the selected row is the scene's only one.
type Inbox struct {
	Rows          []InboxRow
	Selected, Top int // indices of Rows
	// Hints go in the bottom line, or ShortHints if they do not fit. The first and the last are kept longest.
	Hints, ShortHints []Hint
	Draft             *Draft // takes the bottom line while a prompt is written
}

// InboxRow is one pane. It is drawn faint once its status no longer needs the user.
type InboxRow struct {
	Pane, Workspace string
	Title, Detail   string
	Status          theme.Status
	Since           time.Time
	Ticked          bool
}

// Draft is a line of text being edited, in two parts that meet at the cursor.
type Draft struct{ Label, Before, After string }

// Below these widths the list leaves out the detail, and then the workspace too. The pane below shows both.
const (
	detailWidth    = 70
	workspaceWidth = 40
)

// inboxRows is the rows in view.
func (s *Scene) inboxRows() []InboxRow {
	rows := s.Inbox.Rows[min(s.Inbox.Top, len(s.Inbox.Rows)):]
	return rows[:min(len(rows), max(s.Geometry.Inbox.H-1, 0))]
}

// inbox is the title line and the list.
func (s *Scene) inbox() []string {
	r, t, in := s.Geometry.Inbox, s.Theme, s.Inbox
	if r.Empty() {
		return nil
	}
	h := header{name: t.Title.Render("Inbox"), labels: []string{s.Bottom.Counts.long(t), s.Bottom.Counts.short(t)}, focused: s.Focus == ""}
	if len(s.inboxRows()) < len(in.Rows) {
		h.name += t.Muted.Render(fmt.Sprintf(" %d/%d", in.Selected+1, len(in.Rows)))
	}
	lines := []string{h.render(t, r.W)}
	if len(in.Rows) == 0 {
		const calm = "Nothing needs you."
		lines = append(lines, make([]string, (r.H-1)/2)...)
		return append(lines, strings.Repeat(" ", max(r.W-len(calm), 0)/2)+t.Muted.Render(calm))[:min(len(lines)+1, r.H)]
	}
	columns := s.inboxColumns()
	for i, row := range s.inboxRows() {
		text := columns.render(s, row)
		switch {
		case in.Top+i != in.Selected:
			lines = append(lines, "   "+text)
		case s.Focus == "":
			lines = append(lines, t.Selected.Render(theme.Pad(" > "+ansi.Strip(text), r.W)))
		default: // the keys go to the pane
			lines = append(lines, t.Key.Render(" > ")+text)
		}
	}
	return lines
}

// inboxColumns is the widths that all rows share. A column of width 0 is left out.
type inboxColumns struct {
	ticks                          bool
	workspace, title, wait, detail int
}

func (s *Scene) inboxColumns() inboxColumns {
	width := s.Geometry.Inbox.W
	c := inboxColumns{wait: len("59m"), ticks: slices.ContainsFunc(s.Inbox.Rows, func(r InboxRow) bool { return r.Ticked })}
	for _, row := range s.Inbox.Rows {
		c.workspace, c.title = max(c.workspace, theme.Width(theme.Plain(row.Workspace))), max(c.title, theme.Width(theme.Plain(row.Title)))
	}
	room := width - len(" > ! ") - 1
	if c.ticks {
		room -= len("[x] ")
	}
	limit := room / 5
	if width < detailWidth { // with no detail to make room for, it may have what the titles leave
		limit = max(limit, room-c.title-c.wait-2*len(gap))
	}
	c.workspace = min(c.workspace, limit)
	if width < workspaceWidth {
		c.workspace = 0
	}
	if c.workspace > 0 {
		room -= c.workspace + len(gap)
	}
	if width < detailWidth {
		c.title = room - len(gap) - c.wait
		return c
	}
	c.wait = len("59 min")
	room -= c.wait + 2*len(gap)
	c.title = min(c.title, room/2)
	c.detail = room - c.title
	return c
}

func (c inboxColumns) render(s *Scene, row InboxRow) string {
	t := s.Theme
	cell := func(text string, width int) string { return theme.Pad(theme.Plain(text), width) }
	titleStyle, detailStyle := t.Title, t.Text
	if !row.Status.NeedsUser() {
		titleStyle, detailStyle = t.Muted, t.Muted
	}
	var text string
	switch {
	case row.Ticked:
		text = t.Key.Render("[x] ")
	case c.ticks:
		text = t.Muted.Render("[ ] ")
	}
	text += t.Mark(row.Status) + " "
	if c.workspace > 0 {
		text += t.Muted.Render(cell(row.Workspace, c.workspace)) + gap
	}
	text += titleStyle.Render(cell(row.Title, c.title)) + gap + t.Muted.Render(fmt.Sprintf("%*s", c.wait, s.wait(row.Since, c.detail > 0)))
	if c.detail > 0 {
		text += gap + detailStyle.Render(cell(row.Detail, c.detail))
	}
	return text
}

func (s *Scene) inboxHints() []Hint {
	hints := s.Inbox.Hints
	fit := func() bool { return theme.Width(s.renderHints(hints)) < s.Geometry.Bottom.W }
	if !fit() {
		hints = slices.Clone(s.Inbox.ShortHints)
	}
	for len(hints) > 2 && !fit() {
		hints = slices.Delete(hints, len(hints)-2, len(hints)-1)
	}
	return hints
}

func (s *Scene) renderHints(hints []Hint) string {
	var parts []string
	for _, h := range hints {
		parts = append(parts, h.render(s.Theme))
	}
	return s.inboxBadge() + " " + strings.Join(parts, s.Theme.Muted.Render(separator))
}

// inboxBadge says where the keys go, and sets the hints apart from an agent's own just above them.
func (s *Scene) inboxBadge() string {
	switch {
	case s.Inbox.Draft != nil:
		return s.Theme.Banner.Bold(true).Render(" " + theme.Truncate(theme.Plain(s.Inbox.Draft.Label), s.Geometry.Bottom.W/2-2) + " ")
	case s.Focus != "":
		return s.Theme.Banner.Bold(true).Render(" Typing into " + theme.Plain(s.Focus) + " ")
	case s.Geometry.Bottom.W >= detailWidth:
		return s.Theme.Selected.Render(" Inbox ")
	}
	return ""
}

func (s *Scene) inboxBottomLine() string {
	draft, t, width := s.Inbox.Draft, s.Theme, s.Geometry.Bottom.W
	if draft == nil {
		return s.renderHints(s.inboxHints())
	}
	label := s.inboxBadge() + " "
	if draft.Before+draft.After == "" {
		return label + t.Selected.Render(" ") + gap + fitHints(t, s.Inbox.Hints, width-theme.Width(label+" "+gap))
	}
	room := width - theme.Width(label)
	after := theme.Plain(draft.After) + " "
	cursor, _ := ansi.FirstGraphemeCluster(after, ansi.GraphemeWidth)
	before := theme.TruncateLeft(theme.Plain(draft.Before), room-min(theme.Width(after), room/3))
	return label + before + t.Selected.Render(cursor) + after[len(cursor):]
}

func (s *Scene) hitInboxHint(x int) Hit {
	hints := s.inboxHints()
	for i, h := range hints {
		if s.Inbox.Draft == nil && x >= theme.Width(s.inboxBadge()) && x < theme.Width(s.renderHints(hints[:i+1])) {
			return Hit{Target: HitKey, Key: h.Key}
		}
	}
	return Hit{}
}
