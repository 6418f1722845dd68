package dialog

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/charmbracelet/bubbles/list"
	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"github.com/paneward/paneward/ui/theme"
)

// menu is a frame around a list, with a head above it and details of the
// current row below. It knows rows only by their index in the dialog's own
// slice, and draws only those in view.
type menu struct {
	frame
	list               list.Model
	head, rule, detail int // lines
	delegate           delegate
}

// item is the index of a row.
type item int

// FilterValue is unused: the list's own filter runs in a tea.Cmd, so dialogs do theirs.
func (item) FilterValue() string { return "" }

// delegate draws the cursor and leaves the rest of each row to the dialog.
type delegate struct {
	theme *theme.Theme
	row   func(index int) string
	// under, if set, gives each row a second line.
	under func(index int) string
}

func (d delegate) Height() int {
	if d.under != nil {
		return 2
	}
	return 1
}

func (delegate) Spacing() int                        { return 0 }
func (delegate) Update(tea.Msg, *list.Model) tea.Cmd { return nil }

func (d delegate) Render(w io.Writer, l list.Model, position int, it list.Item) {
	row := d.row(int(it.(item)))
	if position == l.Index() {
		fmt.Fprint(w, d.theme.Selected.Render(theme.Pad("> "+ansi.Strip(row), l.Width())))
	} else {
		fmt.Fprint(w, theme.Pad("  "+row, l.Width()))
	}
	if d.under != nil {
		fmt.Fprint(w, "\n"+theme.Pad("  "+d.under(int(it.(item))), l.Width()))
	}
}

func newMenu(env Env, title string, row func(index int) string) menu {
	return newMenuOf(env, title, delegate{theme: env.Theme, row: row})
}

func newMenuOf(env Env, title string, rows delegate) menu {
	l := list.New(nil, rows, 0, 0)
	l.SetFilteringEnabled(false)
	l.SetShowTitle(false)
	l.SetShowStatusBar(false)
	l.SetShowPagination(false)
	l.SetShowHelp(false)
	return menu{frame: newFrame(env, title), list: l, delegate: rows}
}

// rowWidth is the room for a row, after the cursor.
func (m *menu) rowWidth() int { return max(1, m.inner()-2) }

// arrange shares out the height. A short terminal loses the rule and the details first,
// then rows, then the head.
func (m *menu) arrange(cols, rows, width, head, count, detail int) {
	const fewestRows = 3
	room, count := bodyRoom(rows), max(1, count)*m.delegate.Height()
	m.head = min(head, room-1)
	m.detail = max(0, min(detail, room-m.head-min(count, fewestRows)))
	m.rule = max(0, min(1, m.detail, room-m.head-min(count, fewestRows)-m.detail))
	count = min(count, room-m.head-m.rule-m.detail)
	if m.head > 0 && m.head+count+m.rule+m.detail+1+frameLines <= rows {
		m.head++ // a blank line, if nothing has to make way for it
	}
	m.resize(cols, rows, width, m.head+count+m.rule+m.detail)
	m.list.SetSize(m.inner(), count)
}

// show lists the given rows, with the cursor on row current if that is among
// them, and otherwise on the first.
func (m *menu) show(rows []int, current int) {
	items := make([]list.Item, len(rows))
	for i, row := range rows {
		items[i] = item(row)
	}
	m.list.SetItems(items)
	m.list.Select(max(0, slices.Index(rows, current)))
}

// noRow is the current row of an empty list.
const noRow = -1

func (m *menu) current() int {
	if it, ok := m.list.SelectedItem().(item); ok {
		return int(it)
	}
	return noRow
}

// where lists the indices below n that keep accepts.
func where(n int, keep func(int) bool) []int {
	var rows []int
	for i := range n {
		if keep(i) {
			rows = append(rows, i)
		}
	}
	return rows
}

// move handles the wheel and the keys that move the cursor, and reports whether
// msg was one. While typing, letters, Home and End belong to the text.
func (m *menu) move(msg tea.Msg, typing bool) bool {
	count, page := len(m.list.Items()), m.list.Paginator.PerPage
	steps := map[string]int{"up": -1, "ctrl+p": -1, "down": 1, "ctrl+n": 1, "pgup": -page, "pgdown": page}
	if !typing {
		steps["k"], steps["j"] = -1, 1
		steps["home"], steps["g"], steps["end"], steps["G"] = -count, -count, count, count
	}
	step, ok := steps[pressed(msg)]
	if mouse, isMouse := msg.(tea.MouseMsg); isMouse {
		step, ok = map[tea.MouseButton]int{tea.MouseButtonWheelUp: -1, tea.MouseButtonWheelDown: 1}[mouse.Button]
	}
	if ok {
		m.list.Select(max(0, min(count-1, m.list.Index()+step)))
	}
	return ok
}

// click moves the cursor to the row that msg clicks, if any, and reports
// whether it was there already.
func (m *menu) click(msg tea.Msg) (hit, again bool) {
	x, y, ok := clicked(msg)
	first, end := m.list.Paginator.GetSliceBounds(len(m.list.Items()))
	line := y - m.bodyTop() - m.head
	position := first + line/m.delegate.Height()
	if !ok || !m.bordered() || x < 0 || x >= m.width || line < 0 || position >= end {
		return false, false
	}
	again = position == m.list.Index()
	m.list.Select(position)
	return true, again
}

// body stacks the head, the rows in view or else empty, and the details.
func (m *menu) body(head []string, empty string, detail []string) []string {
	rows := []string{"  " + m.Theme.Muted.Render(empty)}
	if m.current() != noRow {
		rows = m.rowsInView()
	}
	lines := make([]string, m.head+m.list.Height()+m.rule+m.detail)
	copy(lines, clip(head, m.head))
	copy(lines[m.head:m.head+m.list.Height()], rows)
	copy(lines[m.head+m.list.Height():], append(slices.Repeat([]string{rule}, m.rule), clip(detail, m.detail)...))
	return lines
}

// rowsInView stands in for the list's View, which measures every row several times over to align what the frame pads anyway.
func (m *menu) rowsInView() (lines []string) {
	first, end := m.list.Paginator.GetSliceBounds(len(m.list.Items()))
	for position := first; position < end; position++ {
		var row strings.Builder
		m.delegate.Render(&row, m.list, position, m.list.Items()[position])
		lines = append(lines, strings.Split(row.String(), "\n")...)
	}
	return lines
}

// position says where the cursor is, once not every row is in view.
func (m *menu) position() string {
	if count := len(m.list.Items()); count*m.delegate.Height() > m.list.Height() {
		return fmt.Sprintf("%d/%d", m.list.Index()+1, count)
	}
	return ""
}
