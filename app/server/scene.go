package server

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/paneward/paneward/app/action"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/ui"
	"github.com/paneward/paneward/ui/theme"
)

// frame is what decides where things go on a client's screen.
func (m *model) frame(c *client) ui.Layout {
	l := ui.Layout{Width: c.size.Cols, Height: c.size.Rows, Sidebar: c.sidebar, DockHeight: m.dockRows, Banners: map[string]bool{}}
	if m.dockShown {
		l.Dock = m.dock.tree
	}
	if c.workspace == nil { // its first is being opened
		return l
	}
	l.Tree, l.Focus = c.workspace.tree, m.home(c).focus
	for _, w := range []*workspace{c.workspace, m.home(c)} {
		if w.zoomed {
			l.Zoomed = w.focus
		}
	}
	for _, id := range append(l.Tree.Panes(), l.Dock.Panes()...) {
		l.Banners[id] = m.banner(m.panes[id]).Headline != ""
	}
	return l
}

// publish gives each client's painter the scene as it now stands.
func (m *model) publish() {
	sized := map[string]bool{}
	for _, c := range m.clients {
		geometry := m.frame(c).Arrange()
		for _, box := range geometry.Panes {
			p := m.panes[box.ID]
			// The client that was used last comes first, and so sets the size.
			if p.screen != nil && !sized[p.id] {
				p.screen.Resize(box.Content.W, box.Content.H)
			}
			sized[p.id] = true
			p.agent.finished = p.agent.finished && c.blurred
			m.describeLater(p)
		}
		old := c.scene
		c.scene = m.scene(c, geometry)
		m.setPainters(old, c.scene)
		c.painter.SetScene(c.scene)

		if c.blurred {
			m.tellFocus(c, nil)
		} else {
			m.tellFocus(c, m.focused(c))
		}
		c.mark(c.workspace.id)
	}
}

// setPainters tells the panes of some scenes which painters to wake.
func (m *model) setPainters(scenes ...*ui.Scene) {
	for _, scene := range scenes {
		if scene == nil {
			continue
		}
		for id := range scene.Panes {
			p := m.panes[id]
			if p == nil {
				continue
			}
			var painters []*ui.Painter
			for _, c := range m.clients {
				if c.shows(p) {
					painters = append(painters, c.painter)
				}
			}
			p.painters.Store(&painters)
		}
	}
}

func (m *model) scene(c *client, geometry ui.Geometry) *ui.Scene {
	scene := &ui.Scene{
		Geometry: geometry, Theme: c.theme, Panes: make(map[string]ui.Pane, len(geometry.Panes)), Focus: m.home(c).focus,
		Bottom: m.bottomLine(c, geometry), Dialog: c.dialogView(), Mouse: m.config.UI.Mouse,
		WindowTitle: m.nameOf(c.workspace) + " · paneward",
	}
	for id := range c.copying {
		if m.panes[id] == nil {
			delete(c.copying, id)
		}
	}
	for _, box := range geometry.Panes {
		p := m.panes[box.ID]
		view := ui.Pane{Title: m.title(p), Status: m.shownStatus(p), Banner: m.banner(p).Banner}
		s, _ := m.state.Carried(p.id)
		view.Banner.Subject = hooks.Title(cmp.Or(p.elsewhere.Agent, s.Agent))
		switch {
		case p.screen == nil || p.phase == deferred:
			view.Placeholder = m.placeholder(p)
		case p.phase == blocked && strings.TrimSpace(p.screen.Terminal().Text(false)) == "":
			view.Placeholder = strings.ReplaceAll(p.problem, ": ", ":\n") // a narrow banner has no room for it
		default:
			view.Terminal = p.screen.Terminal()
		}
		if !p.agent.protected() {
			view.Marks = []string{"not protected"}
		}
		if mode := c.copying[p.id]; mode != nil {
			if mode.cols != box.Content.W || mode.rows != box.Content.H {
				mode.cols, mode.rows = box.Content.W, box.Content.H
				mode.Resize(mode.cols, mode.rows)
			}
			view.Copy = mode.View()
		}
		scene.Panes[p.id] = view
	}
	if !geometry.Sidebar.Empty() {
		scene.Workspaces = make([]ui.Workspace, len(m.workspaces))
		for i, w := range m.workspaces {
			scene.Workspaces[i] = m.sidebarRow(w)
			scene.Workspaces[i].Number, scene.Workspaces[i].Current = i+1, w == c.workspace
		}
	}
	return scene
}

func (m *model) title(p *slot) string {
	var own string
	if p.screen != nil {
		own = p.screen.Terminal().Title()
	}
	if s, ok := m.state.Carried(p.id); ok {
		if s.Phase != journal.Live {
			own = ""
		}
		return cmp.Or(s.Name.Label, own, hooks.Title(s.Agent))
	}
	if len(p.command) > 0 && p.role == commandRole {
		return cmp.Or(own, filepath.Base(p.command[0]))
	}
	return cmp.Or(own, p.sight.program, theme.ShortPath(p.dir, m.host.Home))
}

func (m *model) placeholder(p *slot) string {
	s, ok := m.state.Carried(p.id)
	if !ok {
		return ""
	}
	text := hooks.Title(s.Agent) + "\n" + theme.Plain(m.summaries[s.Key].Title)
	if s.Suspended && !m.recovery.pending {
		text += "\nwaiting for its turn to resume"
	}
	return text
}

func (m *model) sidebarRow(w *workspace) ui.Workspace {
	focus := m.panes[w.focus]
	row := ui.Workspace{ID: w.id, Name: m.nameOf(w), Folder: theme.ShortPath(focus.dir, m.host.Home), Branch: focus.sight.branch}
	for _, p := range m.panesOf(w) {
		status := m.shownStatus(p)
		if urgency(status) > urgency(row.Status) {
			row.Status = status
		}
		if s, ok := m.state.Carried(p.id); ok {
			row.Agents = append(row.Agents, ui.Agent{Pane: p.id, Name: cmp.Or(s.Name.Label, hooks.Title(s.Agent)), Status: status})
		}
	}
	return row
}

// calls lists the workspaces, and the Dock, that have an agent who needs the
// user and whom neither a pane nor the sidebar shows.
func (m *model) calls(geometry ui.Geometry) []ui.Call {
	homes := []*workspace{m.dock}
	if geometry.Sidebar.Empty() {
		homes = append(homes, m.workspaces...)
	}
	var calls []ui.Call
	for _, w := range homes {
		var call ui.Call
		for _, p := range m.panesOf(w) {
			if status := m.shownStatus(p); urgency(status) > max(urgency(call.Status), urgency(theme.Working)) {
				if _, shown := geometry.Pane(p.id); !shown {
					call = ui.Call{Name: m.nameOf(w), Status: status}
				}
			}
		}
		if call.Status != theme.None {
			calls = append(calls, call)
		}
	}
	slices.SortStableFunc(calls, func(a, b ui.Call) int { return urgency(b.Status) - urgency(a.Status) })
	return calls
}

func (m *model) bottomLine(c *client, geometry ui.Geometry) ui.BottomLine {
	line := ui.BottomLine{Workspace: m.nameOf(c.workspace), Help: m.chord(action.Help, "help"), Message: c.flash.text, Tone: c.flash.tone}
	line.Calls, line.Answer = m.calls(geometry), m.chord(action.NextAgent, "go")
	if c.prefixed {
		for _, hint := range m.config.Keymap.Hints() {
			line.Hints = append(line.Hints, ui.Hint{Key: hint.Keys, Verb: hint.Title})
		}
	}
	if line.Message == "" && m.trouble != "" {
		line.Message, line.Tone = "Not saving: "+m.trouble+". Panes keep working, and saving resumes by itself.", ui.Error
	}
	if len(m.notices) > 0 {
		n := m.notices[0]
		line.Notice = n.text
		// While the focused pane has a banner, the keys are the banner's.
		if m.banner(m.focused(c)).Headline == "" {
			line.Accept, line.Dismiss = m.chord(action.Resume, n.verb), m.chord(action.Dismiss, "dismiss")
		}
	}
	return line
}
