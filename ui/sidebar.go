package ui

import (
	"fmt"
	"path"
	"strconv"
	"strings"

	"github.com/charmbracelet/lipgloss"

	"github.com/paneward/paneward/ui/theme"
)

// minNote is the least that is worth showing of the faint text after a workspace's label.
const minNote = 7

func (s *Scene) sidebar() []string {
	digits := 1
	for _, w := range s.Workspaces {
		digits = max(digits, len(strconv.Itoa(w.Number)))
	}
	var rows []string
	for _, line := range s.sidebarView() {
		rows = append(rows, s.sidebarRow(line, digits))
	}
	return rows
}

// sidebarRow styles a line. Numbers take the given count of digits.
func (s *Scene) sidebarRow(l sidebarLine, digits int) string {
	t, width, text := s.Theme, s.Geometry.Sidebar.W-1, theme.Plain(l.text)
	switch l.kind {
	case blankLine:
		return ""
	case headingLine:
		return " " + t.Muted.Bold(true).Render(theme.TruncatePath(text, width-1))
	}
	w := *l.workspace
	bar, numberStyle, labelStyle := " ", t.Muted, t.Text
	if w.Current && l.kind != moreLine {
		bar, numberStyle, labelStyle = t.Accent.Render("▌"), t.Key, t.Key
	}
	number, indent := bar+numberStyle.Render(fmt.Sprintf("%*d ", digits, w.Number)), bar+strings.Repeat(" ", digits+1)
	var wait string
	if !l.agent.Since.IsZero() {
		wait = t.StatusStyle(l.agent.Status).Render(s.wait(l.agent.Since, false))
	}
	switch l.kind {
	case workspaceLine:
		left := number + labelStyle.Render(text)
		if counts := s.lineCounts(w); counts != "" {
			return spread(left, counts, width)
		}
		if room := width - theme.Width(left+gap); room >= min(minNote, theme.Width(w.note(width))) {
			left += gap + t.Muted.Render(w.note(room))
		}
		return theme.Truncate(left, width)
	case agentLine:
		return spread(indent+s.agentMark(l.agent)+" "+nameStyle(t, l.agent.Status).Render(theme.Plain(l.agent.Name)), wait, width)
	case foldedLine:
		if !w.Current {
			labelStyle = nameStyle(t, l.agent.Status)
		}
		left := number + s.agentMark(l.agent) + " " + labelStyle.Render(text)
		if counts := s.lineCounts(w); wait == "" && counts != "" {
			return spread(left, counts, width)
		}
		if l.text != l.agent.Name && width-theme.Width(left+gap+wait+" ") >= minNote {
			left += gap + t.Muted.Render(theme.Plain(l.agent.Name))
		}
		return spread(left, wait, width)
	default:
		return spread(indent+t.Muted.Render(fmt.Sprintf("%s %d more", text, len(l.hidden))), l.needing().short(t), width)
	}
}

func (s *Scene) lineCounts(w Workspace) string {
	if w.Added+w.Removed == 0 {
		return ""
	}
	return s.Theme.Muted.Render(theme.LineCounts(w.Added, w.Removed))
}

// note is where a workspace is, unless its label says that: its branch or, outside a repository, its folder.
func (w Workspace) note(width int) string {
	switch {
	case w.Branch != "" && path.Base(w.Branch) != path.Base(w.label()):
		return theme.Truncate(theme.Plain(w.Branch), width)
	case w.Branch == "" && w.Folder != w.Name && w.Folder != "~/"+w.Name:
		return theme.TruncatePath(theme.Plain(w.Folder), width)
	}
	return ""
}

func (s *Scene) agentMark(a Agent) string {
	if a.Pane != "" && a.Status == theme.None { // its session waits to be resumed
		return s.Theme.Muted.Render("·")
	}
	return s.Theme.Mark(a.Status)
}

// nameStyle is loud for what needs the user, and faint for what does nothing.
func nameStyle(t *theme.Theme, status theme.Status) lipgloss.Style {
	switch {
	case status.NeedsUser():
		return t.Title
	case status == theme.Working:
		return t.Text
	default:
		return t.Muted
	}
}

func (s *Scene) hitSidebar(y int) Hit {
	lines := s.sidebarView()
	if y >= len(lines) || lines[y].workspace == nil {
		return Hit{}
	}
	line := lines[y]
	if line.kind == foldedLine && !line.agent.Status.NeedsUser() {
		line.agent = Agent{} // the workspace keeps its own focus
	}
	return Hit{Target: HitWorkspace, Workspace: line.workspace.ID, Pane: line.agent.Pane}
}
