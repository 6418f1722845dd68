package server

import (
	"fmt"
	"slices"

	"github.com/paneward/paneward/app/action"
	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/pane/input"
	"github.com/paneward/paneward/pane/split"
	"github.com/paneward/paneward/ui"
	"github.com/paneward/paneward/ui/dialog"
)

// run does what a key, a palette entry or a click asked for.
func (m *model) run(c *client, name action.Name) {
	_, picking := c.dialog.Dialog.(*dialog.Picker)
	if name != action.Detach {
		m.cancelDialog(c)
	}
	if picking && name == action.Sessions {
		m.listSessions(c)
		return
	}
	if handler := m.handler(c, name); handler != nil {
		handler()
	}
	m.redraw()
}

// handler is where each action of the table meets its behaviour.
func (m *model) handler(c *client, name action.Name) func() {
	p, done := m.focused(c), m.tell(c)
	splitter := func(spec wire.NewPane) func() { return func() { m.focus(c, m.splitPane(spec, p, done)) } }
	toward := func(side split.Side) func() { return func() { m.focusToward(c, side) } }
	resizer := func(side split.Side, cells int) func() { return func() { m.resize(c, side, cells) } }
	with := func(do func(*client)) func() { return func() { do(c) } }

	handlers := map[action.Name]func(){
		action.SplitRight:   splitter(wire.NewPane{}),
		action.SplitDown:    splitter(wire.NewPane{Down: true}),
		action.NewDockPane:  splitter(wire.NewPane{Dock: true}),
		action.FocusLeft:    toward(split.Left),
		action.FocusRight:   toward(split.Right),
		action.FocusUp:      toward(split.Up),
		action.FocusDown:    toward(split.Down),
		action.NextPane:     with(m.focusNext),
		action.LastPane:     func() { m.focusIn(c, p.home, p.home.lastFocus) },
		action.ResizeLeft:   resizer(split.Left, 1),
		action.ResizeRight:  resizer(split.Right, 1),
		action.ResizeUp:     resizer(split.Up, 1),
		action.ResizeDown:   resizer(split.Down, 1),
		action.ResizeLeft5:  resizer(split.Left, 5),
		action.ResizeRight5: resizer(split.Right, 5),
		action.ResizeUp5:    resizer(split.Up, 5),
		action.ResizeDown5:  resizer(split.Down, 5),
		action.Zoom:         func() { m.zoom(p.home) },
		action.SwapPrevious: func() { m.swap(p, -1) },
		action.SwapNext:     func() { m.swap(p, +1) },
		action.BreakPane:    func() { m.moveAndFollow(c, p, nil) },
		action.MovePane:     with(m.askWhereToMove),
		action.ClosePane:    func() { m.askToClose(c, "Close pane?", []*slot{p}) },
		action.Reopen:       func() { m.warnOf(c, m.reopen(c)) },

		action.CopyMode:   func() { m.enterCopyMode(c, "") },
		action.ScrollBack: func() { m.enterCopyMode(c, "pgup") },
		action.Paste:      func() { m.paste(c, m.buffer) },

		action.NewWorkspace:      func() { m.focus(c, m.openWorkspace(wire.NewPane{}, p, done)) },
		action.NextWorkspace:     func() { m.show(c, cycle(m.workspaces, c.workspace, +1)) },
		action.PreviousWorkspace: func() { m.show(c, cycle(m.workspaces, c.workspace, -1)) },
		action.LastWorkspace:     with(m.showLast),
		action.ChooseWorkspace:   with(m.chooseWorkspace),
		action.RenameWorkspace:   with(m.renameWorkspace),
		action.CloseWorkspace:    func() { m.askToClose(c, "Close workspace?", m.panesOf(c.workspace)) },

		action.NextAgent:    with(m.focusNeedy),
		action.Sessions:     with(m.showSessions),
		action.Resume:       with(m.acceptBanner),
		action.Dismiss:      with(m.dismissBanner),
		action.SpawnAgent:   with(m.askToSpawn),
		action.StopAgent:    with(m.askToStop),
		action.InstallHooks: with(m.askToInstallHooks),

		action.Snapshots:     with(m.showSnapshots),
		action.SaveSnapshot:  with(m.askToSaveSnapshot),
		action.Import:        with(m.askToImport),
		action.ToggleSidebar: with(m.toggleSidebar),
		action.ToggleDock:    with(m.toggleDock),
		action.Palette:       with(m.showPalette),
		action.Help:          with(m.showHelp),
		action.ReloadConfig:  func() { m.reloadConfig(done) },
		action.Restart:       func() { m.stop(ending{how: restarted}) },
		action.SendPrefix:    func() { m.forward(c, input.Key{Name: m.config.Keymap.Prefix()}) },
		action.Detach:        func() { m.detach(c, goodbye(wire.Detached, "")) },
		action.Quit:          with(m.askToQuit),
	}
	for n := 1; n <= action.NumberedWorkspaces; n++ {
		handlers[action.Workspace(n)] = func() { m.showNumber(c, n) }
	}
	return handlers[name]
}

// cycle returns the item some places from another, going round at the ends.
func cycle[T comparable](items []T, from T, by int) T {
	return items[(slices.Index(items, from)+by+len(items))%len(items)]
}

func (m *model) showNumber(c *client, n int) {
	if n > len(m.workspaces) {
		m.say(c, fmt.Sprintf("There is no workspace %d", n))
		return
	}
	m.show(c, m.workspaces[n-1])
}

func (m *model) showLast(c *client) {
	if c.last != nil {
		m.show(c, c.last)
	}
}

func (m *model) focusIn(c *client, w *workspace, id string) {
	if w.tree.Has(id) {
		m.focus(c, m.panes[id])
	}
}

func (m *model) focusToward(c *client, side split.Side) {
	frame := m.frame(c)
	frame.Zoomed = ""
	m.focus(c, m.panes[frame.Arrange().Neighbour(m.home(c).focus, side)])
}

func (m *model) focusNext(c *client) {
	frame := m.frame(c)
	m.focus(c, m.panes[cycle(append(frame.Tree.Panes(), frame.Dock.Panes()...), m.home(c).focus, +1)])
}

func (m *model) focusNeedy(c *client) {
	p := m.nextNeedy(m.focused(c))
	if p == nil {
		m.say(c, "No other agent needs you")
	}
	m.focus(c, p)
}

func (m *model) resize(c *client, side split.Side, cells int) {
	w := m.home(c)
	w.zoomed = false
	geometry := m.frame(c).Arrange()
	area := geometry.Workspace.Area
	if w == m.dock {
		area = geometry.Dock.Area
	}
	before := w.tree
	w.tree = w.tree.Resize(area, w.focus, side, cells)
	// With no divider of its own to move, the key moves the Dock's edge.
	if upright := side == split.Up || side == split.Down; upright && w.tree == before && !geometry.Dock.Area.Empty() {
		if side == split.Up {
			cells = -cells
		}
		m.dockRows = geometry.DockHeightAt(geometry.Dock.Area.Y - 1 + cells)
	}
	m.edited()
}

func (m *model) zoom(w *workspace) {
	w.zoomed = !w.zoomed && !w.tree.IsLeaf()
	m.changed()
}

func (m *model) swap(p *slot, by int) {
	w := p.home
	w.tree, w.zoomed = w.tree.Swap(p.id, cycle(w.tree.Panes(), p.id, by)), false
	m.edited()
}

func (m *model) moveAndFollow(c *client, p *slot, to *workspace) {
	if err := m.movePane(p, to); err != nil {
		m.warnOf(c, err)
		return
	}
	m.focus(c, p)
}

func (m *model) enterCopyMode(c *client, key string) {
	if p := m.focused(c); p.screen != nil {
		mode := c.copyModeOf(p)
		mode.Enter()
		if key != "" {
			mode.Key(input.Key{Name: key})
		}
	}
}

func (m *model) toggleSidebar(c *client) {
	hidden := m.frame(c).Arrange().Sidebar.Empty()
	if c.sidebar = ui.SidebarOff; hidden {
		c.sidebar = ui.SidebarOn
	}
}

// toggleDock hides the Dock, or shows it and goes there, with a first pane if it has none.
func (m *model) toggleDock(c *client) {
	switch {
	case m.dock.tree == nil:
		m.run(c, action.NewDockPane)
	case m.dockShown:
		m.dockShown = false
		m.changed()
	default:
		m.show(c, m.dock)
	}
}
