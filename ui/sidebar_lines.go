package ui

import (
	"cmp"
	"path"
	"slices"
)

// sidebarLine is one row of the sidebar, before it is styled.
type sidebarLine struct {
	kind      lineKind
	workspace *Workspace // nil in a blankLine and a headingLine
	agent     Agent
	text      string // a heading, a workspace's label, or the arrow of a moreLine
	hidden    []sidebarLine
}

type lineKind int

const (
	blankLine lineKind = iota
	headingLine
	workspaceLine
	agentLine
	foldedLine // a workspace together with its most urgent agent
	moreLine   // stands for the hidden lines; its workspace is the nearest of theirs
)

// group is the workspaces of one repository, or those of none.
type group struct {
	repository string
	workspaces []*Workspace
}

// groups keeps the order in which the repositories first appear. What is in none comes last.
func groups(workspaces []Workspace) []group {
	var all []group
	var others group
	for i := range workspaces {
		w := &workspaces[i]
		switch at := slices.IndexFunc(all, func(g group) bool { return g.repository == w.Repository }); {
		case w.Repository == "":
			others.workspaces = append(others.workspaces, w)
		case at < 0:
			all = append(all, group{w.Repository, []*Workspace{w}})
		default:
			all[at].workspaces = append(all[at].workspaces, w)
		}
	}
	if len(others.workspaces) > 0 {
		all = append(all, others)
	}
	return all
}

// SidebarOrder returns the ids of workspaces as the sidebar lists them.
func SidebarOrder(workspaces []Workspace) []string {
	var ids []string
	for _, g := range groups(workspaces) {
		for _, w := range g.workspaces {
			ids = append(ids, w.ID)
		}
	}
	return ids
}

// heading names a group by its folder, and by the one above too if another repository has that name.
func (g group) heading(all []group) string {
	name := path.Base(g.repository)
	switch {
	case g.repository == "":
		return "elsewhere"
	case slices.ContainsFunc(all, func(other group) bool { return other.repository != g.repository && path.Base(other.repository) == name }):
		return path.Join(path.Base(path.Dir(g.repository)), name)
	}
	return name
}

// label is a workspace's name or, where that would only repeat the heading, its branch.
func (w Workspace) label() string {
	if w.Name == path.Base(w.Repository) {
		return cmp.Or(w.Branch, w.Name)
	}
	return w.Name
}

func (w Workspace) mostUrgent() (most Agent) {
	for _, a := range w.Agents {
		if most.Pane == "" || a.Status.MoreUrgent(most.Status) {
			most = a
		}
	}
	return most
}

// sidebarLines gives each agent a line if all of them fit, and else each workspace one.
// No status has a say in that, so nothing jumps while agents work.
func (s *Scene) sidebarLines() []sidebarLine {
	all, agents := groups(s.Workspaces), 0
	for i := range s.Workspaces {
		agents += len(s.Workspaces[i].Agents)
	}
	lines := make([]sidebarLine, 0, len(s.Workspaces)+agents+2*len(all))
	lines = listGroups(lines, all, group.unfolded)
	if len(lines) <= s.Geometry.Sidebar.H || agents == 0 {
		return lines
	}
	return listGroups(lines[:0], all, group.folded)
}

func listGroups(lines []sidebarLine, all []group, list func(group, []sidebarLine) []sidebarLine) []sidebarLine {
	for i, g := range all {
		if i > 0 {
			lines = append(lines, sidebarLine{kind: blankLine})
		}
		if i > 0 || g.repository != "" {
			lines = append(lines, sidebarLine{kind: headingLine, text: g.heading(all)})
		}
		lines = list(g, lines)
	}
	return lines
}

func (g group) unfolded(lines []sidebarLine) []sidebarLine {
	for _, w := range g.workspaces {
		lines = append(lines, sidebarLine{kind: workspaceLine, workspace: w, text: w.label()})
		for _, a := range w.Agents {
			lines = append(lines, sidebarLine{kind: agentLine, workspace: w, agent: a})
		}
	}
	return lines
}

// folded calls a workspace by its agent's conversation if others have the same label, as ten on "main" do.
func (g group) folded(lines []sidebarLine) []sidebarLine {
	uses := map[string]int{}
	for _, w := range g.workspaces {
		uses[w.label()]++
	}
	for _, w := range g.workspaces {
		line := sidebarLine{kind: foldedLine, workspace: w, agent: w.mostUrgent(), text: w.label()}
		if uses[line.text] > 1 {
			line.text = cmp.Or(line.agent.Name, line.text)
		}
		lines = append(lines, line)
	}
	return lines
}

// SidebarTop is the line at which the sidebar begins: SidebarScroll.Top, moved no
// further than it takes to fill the height and to show the current workspace.
func (s *Scene) SidebarTop() int { return s.sidebarTop(s.sidebarLines()) }

func (s *Scene) sidebarTop(lines []sidebarLine) int {
	top, height := s.SidebarScroll.Top, s.Geometry.Sidebar.H
	if at := slices.IndexFunc(lines, func(l sidebarLine) bool { return l.workspace != nil && l.workspace.Current }); at >= 0 && !s.SidebarScroll.Free {
		edge := min(1, (height-1)/2) // the row that a moreLine may take
		top = min(max(top, at+edge+1-height), at-edge)
	}
	return max(min(top, len(lines)-height), 0)
}

// sidebarView is the lines in view. The first and the last say what lies beyond them.
func (s *Scene) sidebarView() []sidebarLine {
	if s.Geometry.Sidebar.Empty() {
		return nil
	}
	lines := s.sidebarLines()
	top := s.sidebarTop(lines)
	end := min(top+s.Geometry.Sidebar.H, len(lines))
	view := slices.Clone(lines[top:end])
	if len(view) < 3 {
		return view
	}
	if above := workspaceLines(lines[:top+1]); top > 0 && len(above) > 0 {
		view[0] = sidebarLine{kind: moreLine, text: "↑", hidden: above, workspace: above[len(above)-1].workspace}
	}
	if below := workspaceLines(lines[end-1:]); end < len(lines) {
		view[len(view)-1] = sidebarLine{kind: moreLine, text: "↓", hidden: below, workspace: below[0].workspace}
	}
	return view
}

// workspaceLines drops the rest, in place.
func workspaceLines(lines []sidebarLine) []sidebarLine {
	return slices.DeleteFunc(lines, func(l sidebarLine) bool { return l.workspace == nil })
}

// needing counts what needs the user among the lines that a moreLine stands for.
func (l sidebarLine) needing() Counts {
	counts := Counts{}
	for _, line := range l.hidden {
		for _, a := range line.workspace.Agents {
			if a.Status.NeedsUser() {
				counts[a.Status]++
			}
		}
	}
	return counts
}
