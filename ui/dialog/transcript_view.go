package dialog

import (
	"fmt"
	"strings"

	"github.com/charmbracelet/lipgloss"

	"github.com/paneward/paneward/ui/theme"
)

// gutter is the room for the bar beside the message under the cursor.
const gutter = 2

func (t *Transcript) rows(block int) []row {
	const longestLine = 120
	return t.blocks[block].layOut(max(1, min(longestLine, t.inner()-gutter)), t.of.Session.AgentTitle)
}

// View implements Dialog.
func (t *Transcript) View() string {
	if len(t.blocks) == 0 {
		return t.draw([]string{t.Theme.Muted.Render("Nothing has been said yet.")}, t.hints(), "")
	}
	var lines []string
	for at := t.top; at.block < len(t.blocks) && len(lines) < t.shown(); at = (spot{at.block + 1, 0}) {
		rows := t.rows(at.block)
		marks := t.blocks[at.block].spans(t.match)
		for ; at.line < len(rows) && len(lines) < t.shown(); at.line++ {
			lines = append(lines, t.bar(at, len(rows))+t.drawRow(at.block, rows[at.line], marks[at.line]))
		}
	}
	body := make([]string, t.height)
	if copy(body, lines); t.typing != nil {
		body[t.height-1] = t.typing.View()
	}
	status := fmt.Sprintf("%d/%d", t.cursor.block+1, len(t.blocks))
	if t.missing {
		status = join("no match", status)
	}
	return t.draw(body, t.hints(), status)
}

func (t *Transcript) bar(at spot, rows int) string {
	switch {
	case at == t.cursor:
		return t.Theme.Key.Render("> ")
	case at.block == t.cursor.block && at.line < rows-1:
		return t.Theme.Accent.Render("▏ ")
	}
	return strings.Repeat(" ", gutter)
}

func (t *Transcript) drawRow(block int, r row, marks []theme.Span) string {
	th := t.Theme
	if r.heading && r.kind < CallEntry {
		style, when := map[EntryKind]lipgloss.Style{PromptEntry: th.Key, ReplyEntry: th.Title}[r.kind], t.blocks[block].entries[0].Time
		return style.Render(r.text) + gap + th.Muted.Render(theme.Age(t.Now, when))
	}
	style := th.Text
	if r.heading || r.kind == OutputEntry {
		style = th.Muted
	}
	return strings.Repeat(" ", r.indent) + th.Highlight(r.text, marks, style)
}
