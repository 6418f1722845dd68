package tui

import (
	"github.com/paneward/paneward/app/server/internal/attention"
	"github.com/paneward/paneward/app/server/internal/history"
	"github.com/paneward/paneward/app/server/internal/layout"
	"github.com/paneward/paneward/app/server/internal/mux"
	"github.com/paneward/paneward/app/server/internal/tui/arranging"
	"github.com/paneward/paneward/app/server/internal/tui/labels"
	"github.com/paneward/paneward/app/server/internal/tui/tasking"
	"github.com/paneward/paneward/app/server/internal/tui/terminal"
	"github.com/paneward/paneward/app/server/internal/viewers"
	"github.com/paneward/paneward/pane/split"
	"github.com/paneward/paneward/ui"
)

// arranger is the actions that open, focus and resize panes and workspaces.
type arranger struct {
	layout    *layout.Layout
	viewers   *viewers.Viewers
	mux       *mux.Mux
	attention *attention.Attention
	history   *history.History
	labels    labels.Labels
	arranging arranging.Actions
	tasks     tasking.Dialogs
}

func (a arranger) focus(t *terminal.Terminal, pane string) { a.viewers.Focus(t.Viewer, pane) }

func (a arranger) fromFocused(t *terminal.Terminal) mux.Spec {
	return mux.Spec{From: a.mux.Pane(t.Focused())}
}

func (a arranger) split(dir split.Dir) handler {
	return func(t *terminal.Terminal) { a.focus(t, a.mux.Split(t.Active(), dir, a.fromFocused(t), t.Answer)) }
}

func (a arranger) newDockPane(t *terminal.Terminal) {
	a.focus(t, a.mux.Split(a.layout.Dock(), split.Row, a.fromFocused(t), t.Answer))
}

func (a arranger) newWorkspace(t *terminal.Terminal) {
	a.focus(t, a.mux.OpenWorkspace("", a.fromFocused(t), t.Answer))
}

func (a arranger) reopen(t *terminal.Terminal) {
	if worktree := a.layout.TakeArchive(); worktree != "" {
		a.tasks.Restore(t, worktree)
		return
	}
	pane, err := a.history.Reopen()
	t.Flash.WarnOf(err)
	a.focus(t, pane)
}

func (a arranger) focusToward(side split.Side) handler {
	return func(t *terminal.Terminal) { a.focus(t, a.arranging.Neighbour(t.Focused(), side)) }
}

func (a arranger) focusNext(t *terminal.Terminal) {
	frame := t.Frame()
	a.focus(t, layout.Cycle(append(frame.Tree.Panes(), frame.Dock.Panes()...), t.Focused(), +1))
}

func (a arranger) focusLast(t *terminal.Terminal) {
	if pane, ok := t.Active().LastFocus(); ok {
		a.focus(t, pane)
	}
}

// focusNextAgent goes to the next pane that needs the user.
func (a arranger) focusNextAgent(t *terminal.Terminal) {
	if next, found := a.attention.Next(t.Focused()); found {
		a.focus(t, next.Pane)
	} else {
		t.Flash.Say("No other agent needs you")
	}
}

// cycleWorkspace goes down or up the sidebar or, where that is hidden, by number.
func (a arranger) cycleWorkspace(by int) handler {
	return func(t *terminal.Terminal) {
		next := layout.Cycle(a.layout.Workspaces(), t.Workspace(), by)
		if !t.Frame().Arrange().Sidebar.Empty() {
			var rows []ui.Workspace
			for _, w := range a.layout.Workspaces() {
				rows = append(rows, a.labels.Workspace(w))
			}
			next = a.layout.Workspace(layout.Cycle(ui.SidebarOrder(rows), t.Workspace().ID(), by))
		}
		a.focus(t, next.Focus())
	}
}

func (a arranger) showLastWorkspace(t *terminal.Terminal) {
	if last := t.LastWorkspace(); last != nil {
		a.focus(t, last.Focus())
	}
}

func (a arranger) resize(side split.Side, cells int) handler {
	return func(t *terminal.Terminal) {
		w := t.Active()
		a.layout.SetZoomed(w, false)
		geometry := t.Frame().Arrange()
		area := geometry.Workspace.Area
		if w.Kind() == layout.Dock {
			area = geometry.Dock.Area
		}
		if area.Empty() {
			return
		}
		before := w.Tree()
		a.layout.Reshape(w, before.Resize(area, w.Focus(), side, cells))
		// With no divider of its own to move, the key moves the Dock's edge.
		if rows := map[split.Side]int{split.Up: -cells, split.Down: cells}[side]; rows != 0 && w.Tree() == before && !geometry.Dock.Area.Empty() {
			a.layout.SetDockRows(geometry.DockHeightAt(geometry.Dock.Area.Y - 1 + rows))
		}
	}
}

func (a arranger) zoom(t *terminal.Terminal) { a.layout.SetZoomed(t.Active(), !t.Active().Zoomed()) }

func (a arranger) swap(by int) handler {
	return func(t *terminal.Terminal) { a.layout.Swap(t.Focused(), by) }
}

func toggleSidebar(t *terminal.Terminal) {
	if t.Frame().Arrange().Sidebar.Empty() {
		t.SetSidebar(ui.SidebarOn)
	} else {
		t.SetSidebar(ui.SidebarOff)
	}
}

func (a arranger) resizeSidebar(by int) handler {
	return func(t *terminal.Terminal) {
		if g := t.Frame().Arrange(); !g.Sidebar.Empty() {
			a.layout.SetSidebarWidth(g.SidebarWidthAt(g.Sidebar.W + by))
		}
	}
}

// toggleDock hides the Dock, or shows it and goes there, with a first pane if it has none.
func (a arranger) toggleDock(t *terminal.Terminal) {
	switch dock := a.layout.Dock(); {
	case dock.Tree() == nil:
		a.newDockPane(t)
	case a.layout.DockShown():
		a.layout.HideDock()
	default:
		a.focus(t, dock.Focus())
	}
}
