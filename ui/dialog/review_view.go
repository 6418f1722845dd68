package dialog

import (
	"fmt"
	"strings"

	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/x/ansi"

	"github.com/paneward/paneward/ui/theme"
)

const (
	// listedFrom is the narrowest box that has the list of files beside the diff.
	listedFrom    = 70
	listEdge      = " │ "
	commentIndent = "        " // as wide as a line's number and mark
)

// View implements Dialog.
func (r *Review) View() string {
	d := r.of.Diff
	if len(d.Lines) == 0 {
		empty := "Nothing has changed."
		if r.of.Since {
			empty = "Nothing has changed since the last review."
		}
		return r.draw([]string{r.Theme.Muted.Render(empty)}, r.hints(), "")
	}
	var rows []string
	for line := r.top; line < len(d.Lines) && len(rows) < r.height; line++ {
		rows = append(append(rows, r.line(line)), r.comment(line)...)
	}
	body := make([]string, r.height)
	copy(body, rows)
	current := d.fileAt(r.cursor)
	if r.listWidth() > 0 {
		for y := range body {
			body[y] = r.listed(r.firstListed()+y, current) + r.Theme.Border.Render(listEdge) + body[y]
		}
	}
	return r.draw(body, r.hints(), fmt.Sprintf("%s %d/%d", theme.TruncatePath(theme.Plain(d.Files[current].Path), r.width/2), current+1, len(d.Files)))
}

func (r *Review) listWidth() int {
	if r.width < listedFrom {
		return 0
	}
	return min(r.width/4, 44)
}

func (r *Review) textWidth() int {
	if r.listWidth() == 0 {
		return r.inner()
	}
	return r.inner() - r.listWidth() - theme.Width(listEdge)
}

// firstListed keeps the cursor's file in the middle of a list that does not fit.
func (r *Review) firstListed() int {
	return max(0, min(r.of.Diff.fileAt(r.cursor)-r.height/2, len(r.of.Diff.Files)-r.height))
}

func (r *Review) listed(i, current int) string {
	width := r.listWidth()
	if i >= len(r.of.Diff.Files) {
		return strings.Repeat(" ", width)
	}
	file, style := r.of.Diff.Files[i], r.Theme.Text
	if i == current {
		style = r.Theme.Key
	}
	counts := " " + theme.LineCounts(file.Added, file.Removed)
	room := max(1, width-theme.Width(counts))
	return theme.Pad(style.Render(theme.Pad(theme.TruncatePath(theme.Plain(file.Path), room), room))+r.Theme.Muted.Render(counts), width)
}

func (r *Review) line(i int) string {
	l, t, width := r.of.Diff.Lines[i], r.Theme, r.textWidth()
	var row string
	switch l.Kind {
	case FileLine:
		row = t.Title.Render(theme.TruncatePath(theme.Plain(r.of.Diff.spot(i).Path), width)) + gap + t.Muted.Render(theme.Plain(l.Text))
	case HunkLine:
		row = t.Muted.Render("     ⋯  " + visible(l.Text, 0, width))
	default:
		style := map[LineKind]lipgloss.Style{ContextLine: t.Text, AddedLine: t.Success, RemovedLine: t.Error.Bold(false)}[l.Kind]
		row = t.Muted.Render(fmt.Sprintf("%6d ", l.Number)) + style.Render(string(l.Kind)+visible(l.Text, r.left, width))
	}
	if i == r.cursor {
		return t.Selected.Render(theme.Pad(ansi.Strip(row), width))
	}
	return theme.Truncate(row, width)
}

// visible is the plain text of a line from a column on. A minified file's one line is cut before it is measured.
func visible(text string, left, width int) string {
	const mostBytesInACell = 16
	text = text[:min(len(text), (left+width)*mostBytesInACell)]
	return ansi.TruncateLeft(theme.Plain(strings.ReplaceAll(text, "\t", "    ")), left, "")
}

// comment is the rows below a line: the comment on it, or the one being written.
func (r *Review) comment(line int) []string {
	if r.draft != nil && line == r.cursor {
		return []string{commentIndent + r.draft.View()}
	}
	if len(r.of.Comments) == 0 || r.of.Diff.Lines[line].Kind == HunkLine {
		return nil
	}
	rows := wrap(r.of.Comments[r.of.Diff.spot(line)], max(1, r.textWidth()-len(commentIndent)-2))
	for i, row := range rows {
		rows[i] = commentIndent + r.Theme.Warning.Render("» "+row)
	}
	return rows
}

func (r *Review) rowsOf(line int) int { return 1 + len(r.comment(line)) }
