package ui

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/paneward/paneward/ui/theme"
)

// sidebarLine is one row of the sidebar, before it is styled.
type sidebarLine struct {
	kind      lineKind
	workspace Workspace
	agent     Agent
	more      string
}

type lineKind int

const (
	nameLine lineKind = iota
	placeLine
	agentLine
	blankLine
	moreLine // stands for the workspaces out of view; its workspace is the nearest
)

// sidebarLines lists the workspaces in as much detail as the height allows.
func sidebarLines(workspaces []Workspace, height int) []sidebarLine {
	if len(workspaces) > height {
		return sidebarPage(workspaces, height)
	}
	var lines []sidebarLine
	for most := blankLine; most >= nameLine; most-- {
		lines = detailedLines(workspaces, most)
		if len(lines) <= height {
			break
		}
	}
	return lines
}

func detailedLines(workspaces []Workspace, most lineKind) []sidebarLine {
	var lines []sidebarLine
	add := func(l sidebarLine) {
		if l.kind <= most {
			lines = append(lines, l)
		}
	}
	for _, w := range workspaces {
		add(sidebarLine{kind: nameLine, workspace: w})
		if w.Folder != "" || w.Branch != "" {
			add(sidebarLine{kind: placeLine, workspace: w})
		}
		for _, a := range w.Agents {
			add(sidebarLine{kind: agentLine, workspace: w, agent: a})
		}
		add(sidebarLine{kind: blankLine})
	}
	return lines
}

// sidebarPage shows the page that holds the current workspace. Paging, unlike
// centring, leaves a clicked row under the pointer.
func sidebarPage(workspaces []Workspace, height int) []sidebarLine {
	current := max(slices.IndexFunc(workspaces, func(w Workspace) bool { return w.Current }), 0)
	size := height - 2
	if size < 1 {
		return detailedLines(workspaces[current:current+1], nameLine)
	}
	start := current / size * size
	end := min(start+size, len(workspaces))
	lines := detailedLines(workspaces[start:end], nameLine)
	if start > 0 {
		lines = slices.Insert(lines, 0, sidebarLine{kind: moreLine, workspace: workspaces[start-1], more: fmt.Sprintf("↑ %d more", start)})
	}
	if end < len(workspaces) {
		lines = append(lines, sidebarLine{kind: moreLine, workspace: workspaces[end], more: fmt.Sprintf("↓ %d more", len(workspaces)-end)})
	}
	return lines
}

// render styles the line. Numbers take the given count of digits.
func (l sidebarLine) render(t *theme.Theme, width, digits int) string {
	w, indent := l.workspace, strings.Repeat(" ", digits+2)
	room := width - len(indent) - 1
	switch l.kind {
	case nameLine:
		bar, number, name := " ", t.Muted, t.Text
		if w.Current {
			bar, number, name = t.Accent.Render("▌"), t.Key, t.Key
		}
		left := bar + number.Render(fmt.Sprintf("%*d", digits, w.Number)) + " " + name.Render(theme.Plain(w.Name))
		return spread(left, t.Mark(w.Status)+" ", width)
	case placeLine:
		folder, branch := theme.Plain(w.Folder), theme.Plain(w.Branch)
		if branch != "" {
			branch = theme.Truncate(branch, max(room/2, room-theme.Width(folder+separator)))
			room -= theme.Width(separator + branch)
		}
		return l.margin(t, indent) + t.Muted.Render(joinParts(theme.TruncateLeft(folder, room), branch))
	case agentLine:
		name := theme.Truncate(theme.Plain(l.agent.Name), room-2)
		if l.agent.Status == theme.None { // not running
			return l.margin(t, indent) + t.Muted.Render("· "+name)
		}
		return l.margin(t, indent) + t.Mark(l.agent.Status) + " " + name
	default:
		return indent + t.Muted.Render(l.more)
	}
}

// margin carries the current workspace's bar down beside its details.
func (l sidebarLine) margin(t *theme.Theme, indent string) string {
	if l.workspace.Current {
		return t.Accent.Render("▌") + indent[1:]
	}
	return indent
}

func (s *Scene) sidebar() []string {
	r := s.Geometry.Sidebar
	if r.Empty() {
		return nil
	}
	digits := 1
	for _, w := range s.Workspaces {
		digits = max(digits, len(strconv.Itoa(w.Number)))
	}
	var rows []string
	for _, line := range sidebarLines(s.Workspaces, r.H) {
		rows = append(rows, line.render(s.Theme, r.W, digits))
	}
	return rows
}

func (s *Scene) hitSidebar(y int) Hit {
	lines := sidebarLines(s.Workspaces, s.Geometry.Sidebar.H)
	if y >= len(lines) || lines[y].kind == blankLine {
		return Hit{}
	}
	return Hit{Target: HitWorkspace, Workspace: lines[y].workspace.ID, Pane: lines[y].agent.Pane}
}
