package dialog

import (
	"slices"
	"strings"

	"github.com/charmbracelet/bubbles/help"
	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/x/ansi"

	"github.com/paneward/paneward/pane/input"
	"github.com/paneward/paneward/ui/theme"
)

const (
	separator = " · "
	gap       = "  " // between columns
	// frameLines is the two borders, the hints and the padding.
	frameLines = 5
	// rule, as a line of a body, is drawn as a line across the box. No plain text equals it.
	rule = "\n"
)

// frame is the border, the title and the line of hints that all dialogs share.
// Whatever it is given to draw, the result fits the terminal.
type frame struct {
	Env
	title         string
	width, height int  // of the whole box
	margin        int  // from the box's side to its text
	padding       int  // blank lines above the body, and as many below
	hinted        bool // there is room for the hints
}

func newFrame(env Env, title string) frame { return frame{Env: env, title: theme.Plain(title)} }

// marginFor is the border and the space inside it, of which a narrow terminal can spare less.
func marginFor(cols int) int {
	if cols < 90 {
		return 2
	}
	return 3
}

// inner is the width of a line of the body.
func (f *frame) inner() int { return max(1, f.width-2*f.margin) }

// bodyTop is the line of the box on which the body begins.
func (f *frame) bodyTop() int { return 1 + f.padding }

// bodyRoom is how many lines of body fit in a terminal, between the borders
// and above the hints. When there is room for only one, the hints give way.
// The padding is only set aside in a tall terminal; elsewhere text comes first.
func bodyRoom(rows int) int {
	if rows >= 30 {
		return rows - frameLines
	}
	return max(1, rows-3)
}

// resize fixes the box's size, so that it holds still while its content changes.
func (f *frame) resize(cols, rows, width, bodyLines int) {
	f.margin, f.padding = marginFor(cols), 0
	if bodyLines > 0 && bodyLines+frameLines <= rows {
		f.padding = 1
	}
	f.width, f.height = max(1, min(cols, width)), max(1, min(rows, bodyLines+3+2*f.padding))
	f.hinted = f.bordered() && (bodyLines == 0 || f.height > 3)
}

// bordered is false in a terminal so small that only the title is shown.
func (f *frame) bordered() bool { return f.width >= 8 && f.height >= 3 }

// draw puts the box around body, with status, if any, in the bottom border.
func (f *frame) draw(body []string, hints []key.Binding, status string) string {
	if !f.bordered() {
		return f.Theme.Selected.Render(theme.Pad(f.title, f.width))
	}
	lines := make([]string, f.height-2)
	copy(lines[f.padding:], body)
	if f.hinted {
		lines[len(lines)-1] = f.hintLine(f.fitting(hints))
	}

	edge := theme.Inline(f.Theme.ActiveBorder)
	fill := func(label string) string { return strings.Repeat("─", f.width-3-theme.Width(label)) }
	label := func(style lipgloss.Style, text string) string {
		if text == "" {
			return ""
		}
		return " " + style.Render(theme.Truncate(text, f.width-6)) + " "
	}
	title, status, side := label(f.Theme.Title, f.title), label(f.Theme.Muted, status), edge("│")
	space := strings.Repeat(" ", f.margin-1)

	var box strings.Builder
	box.Grow(2 * f.width * f.height)
	box.WriteString(edge("╭─") + title + edge(fill(title)+"╮") + "\n")
	for _, line := range lines {
		if line == rule {
			box.WriteString(edge("├"+strings.Repeat("─", f.width-2)+"┤") + "\n")
		} else {
			box.WriteString(side + space + theme.Pad(line, f.inner()) + space + side + "\n")
		}
	}
	box.WriteString(edge("╰"+fill(status)) + status + edge("─╯"))
	return box.String()
}

// hint describes a key. A click on it presses the key.
func hint(name, does string) key.Binding {
	return key.NewBinding(key.WithKeys(name), key.WithHelp(name, does))
}

func (f *frame) hintLine(hints []key.Binding) string {
	styles := help.Styles{ShortKey: f.Theme.Key, ShortDesc: f.Theme.Muted, ShortSeparator: f.Theme.Muted}
	return help.Model{ShortSeparator: separator, Styles: styles}.ShortHelpView(hints)
}

// fitting drops hints until they fit, keeping the first, which says how to go
// on, and the last, which says how to leave.
func (f *frame) fitting(hints []key.Binding) []key.Binding {
	for len(hints) > 2 && theme.Width(f.hintLine(hints)) > f.inner() {
		hints = slices.Delete(slices.Clone(hints), len(hints)-2, len(hints)-1)
	}
	return hints
}

// pressHint turns a click on a hint into its key, and leaves other messages alone.
func (f *frame) pressHint(msg tea.Msg, hints []key.Binding) tea.Msg {
	x, y, ok := clicked(msg)
	if !ok || !f.hinted || y != f.height-2 {
		return msg
	}
	left := f.margin
	for _, h := range f.fitting(hints) {
		right := left + theme.Width(h.Help().Key+" "+h.Help().Desc)
		if press, ok := keyMsg(input.Key{Name: h.Keys()[0]}); ok && x >= left && x < right {
			return press
		}
		left = right + theme.Width(separator)
	}
	return msg
}

// wrap breaks text into plain lines of at most width cells.
func wrap(text string, width int) []string {
	var lines []string
	for line := range strings.Lines(text) {
		line = theme.Plain(strings.TrimRight(line, "\r\n"))
		if len(line) > width {
			// Wrap breaks at any hyphen, which would tear flags and ids apart.
			const unbreakable = "\u2011"
			line = ansi.Wrap(strings.ReplaceAll(line, "-", unbreakable), width, "")
			line = strings.ReplaceAll(line, unbreakable, "-")
		}
		lines = append(lines, strings.Split(line, "\n")...)
	}
	return lines
}

// clip keeps the first n lines, and marks the last of them if there were more.
func clip(lines []string, n int) []string {
	if len(lines) <= n {
		return lines
	}
	lines = slices.Clone(lines[:n])
	if n > 0 {
		lines[n-1] += " …"
	}
	return lines
}

func styled(style lipgloss.Style, lines []string) []string {
	for i, line := range lines {
		lines[i] = style.Render(line)
	}
	return lines
}

// join puts separator between the parts that are not empty.
func join(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}

// cell is foreign text as a column of the given width.
func cell(text string, width int) string { return theme.Pad(theme.Plain(text), width) }

// widest is the width for a column of rows, up to limit.
func widest[Row any](rows []Row, limit int, text func(*Row) string) int {
	width := 0
	for i := range rows {
		// No text is wider than it is long, which spares measuring most of it.
		if s := text(&rows[i]); len(s) > width && width < limit {
			width = max(width, theme.Width(theme.Plain(s)))
		}
	}
	return min(width, limit)
}

// titleWidth is the narrowest box that shows the whole title.
func (f *frame) titleWidth() int { return theme.Width(f.title) + 6 }
