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
	if name != action.Detach && name != action.Paste && name != action.SendPrefix {
		m.cancelDialog(c)
	}
	c.flash, c.drag = flash{}, nil
	m.redraw()
	if picking && name == action.Sessions {
		m.listSessions(c)
		return
	}
	c.handlers[name](c)
}

// handlers is where each action of the table meets its behaviour.
func (m *model) handlers() map[action.Name]func(*client) {
	splitter := func(spec wire.NewPane) func(*client) {
		return func(c *client) { m.focus(c, m.splitPane(spec, m.focused(c), m.tell(c))) }
	}
	toward := func(side split.Side) func(*client) { return func(c *client) { m.focusToward(c, side) } }
	resizer := func(side split.Side, cells int) func(*client) { return func(c *client) { m.resize(c, side, cells) } }

	handlers := map[action.Name]func(*client){
		action.SplitRight:   splitter(wire.NewPane{}),
		action.SplitDown:    splitter(wire.NewPane{Down: true}),
		action.NewDockPane:  splitter(wire.NewPane{Dock: true}),
		action.FocusLeft:    toward(split.Left),
		action.FocusRight:   toward(split.Right),
		action.FocusUp:      toward(split.Up),
		action.FocusDown:    toward(split.Down),
		action.NextPane:     m.focusNext,
		action.LastPane:     m.focusLast,
		action.ResizeLeft:   resizer(split.Left, 1),
		action.ResizeRight:  resizer(split.Right, 1),
		action.ResizeUp:     resizer(split.Up, 1),
		action.ResizeDown:   resizer(split.Down, 1),
		action.ResizeLeft5:  resizer(split.Left, 5),
		action.ResizeRight5: resizer(split.Right, 5),
		action.ResizeUp5:    resizer(split.Up, 5),
		action.ResizeDown5:  resizer(split.Down, 5),
		action.Zoom:         m.zoom,
		action.SwapPrevious: func(c *client) { m.swap(m.focused(c), -1) },
		action.SwapNext:     func(c *client) { m.swap(m.focused(c), +1) },
		action.BreakPane:    func(c *client) { m.moveAndFollow(c, m.focused(c), nil) },
		action.MovePane:     m.askWhereToMove,
		action.ClosePane:    func(c *client) { m.askToClose(c, "Close pane?", []*slot{m.focused(c)}) },
		action.Reopen:       func(c *client) { m.warnOf(c, m.reopen(c)) },

		action.CopyMode:   func(c *client) { m.enterCopyMode(c, "") },
		action.ScrollBack: func(c *client) { m.enterCopyMode(c, "pgup") },
		action.Paste:      m.pasteBuffer,

		action.NewWorkspace:      func(c *client) { m.focus(c, m.openWorkspace(wire.NewPane{}, m.focused(c), m.tell(c))) },
		action.NextWorkspace:     func(c *client) { m.show(c, cycle(m.workspaces, c.workspace, +1)) },
		action.PreviousWorkspace: func(c *client) { m.show(c, cycle(m.workspaces, c.workspace, -1)) },
		action.LastWorkspace:     m.showLast,
		action.ChooseWorkspace:   m.chooseWorkspace,
		action.RenameWorkspace:   m.renameWorkspace,
		action.CloseWorkspace:    func(c *client) { m.askToClose(c, "Close workspace?", m.panesOf(c.workspace)) },

		action.NextAgent:    m.focusNeedy,
		action.Sessions:     func(c *client) { m.showSessions(c); m.awaitDialog(c) },
		action.Resume:       m.acceptBanner,
		action.Dismiss:      m.dismissBanner,
		action.SpawnAgent:   m.askToSpawn,
		action.StopAgent:    m.askToStop,
		action.InstallHooks: m.askToInstallHooks,

		action.Snapshots:     func(c *client) { m.showSnapshots(c); m.awaitDialog(c) },
		action.SaveSnapshot:  m.askToSaveSnapshot,
		action.Import:        m.askToImport,
		action.ToggleSidebar: m.toggleSidebar,
		action.ToggleDock:    m.toggleDock,
		action.Palette:       m.showPalette,
		action.Help:          m.showHelp,
		action.ReloadConfig:  func(*client) { m.do(m.loadConfig) },
		action.Restart:       func(*client) { m.stop(ending{how: restarted}) },
		action.SendPrefix:    func(c *client) { m.deliver(c, input.Key{Name: m.config.Keymap.Prefix()}) },
		action.Detach:        func(c *client) { m.detach(c, goodbye(wire.Detached, "")) },
		action.Quit:          m.askToQuit,
	}
	for n := 1; n <= action.NumberedWorkspaces; n++ {
		handlers[action.Workspace(n)] = func(c *client) { m.showNumber(c, n) }
	}
	return handlers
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

func (m *model) focusLast(c *client) {
	if w := m.home(c); w.tree.Has(w.lastFocus) {
		m.focus(c, m.panes[w.lastFocus])
	}
}

func (m *model) focusToward(c *client, side split.Side) {
	frame := m.frame(c)
	frame.Zoomed, frame.Focus = "", ""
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
	if area.Empty() {
		return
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

func (m *model) zoom(c *client) {
	w := m.home(c)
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

func (m *model) pasteBuffer(c *client) {
	if m.buffer == "" {
		m.say(c, "Nothing has been copied yet")
		return
	}
	m.paste(c, m.buffer)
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
