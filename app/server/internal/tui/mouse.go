package tui

import (
	"time"

	"github.com/paneward/paneward/app/action"
	"github.com/paneward/paneward/app/server/internal/layout"
	"github.com/paneward/paneward/app/server/internal/mux"
	"github.com/paneward/paneward/app/server/internal/tui/arranging"
	"github.com/paneward/paneward/app/server/internal/tui/notices"
	"github.com/paneward/paneward/app/server/internal/tui/terminal"
	"github.com/paneward/paneward/app/server/internal/viewers"
	"github.com/paneward/paneward/pane/input"
	"github.com/paneward/paneward/pane/vt"
	"github.com/paneward/paneward/ui"
	"github.com/paneward/paneward/ui/copymode"
)

// wheelLines is how far a notch of the wheel scrolls the sidebar.
const wheelLines = 3

// mouse acts on what the user points at in the scene that a terminal shows.
type mouse struct {
	layout    *layout.Layout
	viewers   *viewers.Viewers
	mux       *mux.Mux
	notices   *notices.Board
	actions   actions
	delivery  delivery
	inboxes   inboxes
	arranging arranging.Actions
}

func (m mouse) handle(t *terminal.Terminal, event input.Mouse) {
	shown := t.Scene()
	if shown == nil {
		return
	}
	if t.Dialog.Current() != nil {
		x, y := shown.Geometry.DialogOrigin(shown.Dialog)
		event.X, event.Y = event.X-x, event.Y-y
		t.Dialog.Update(event)
		return
	}
	// A drag stays with what it began on, wherever the pointer goes.
	if began := t.Drag; began != nil && event.Action != input.Press {
		if event.Action == input.Release {
			t.Drag = nil
		}
		m.drag(t, *began, event)
		return
	}
	hit := shown.HitTest(event.X, event.Y)
	if event.Action == input.Press && event.Button < input.WheelUp {
		t.Drag, t.DragRow = &hit, event.Y
		if event.Button == input.Left || hit.Target == ui.HitPane {
			m.click(t, hit)
		}
	}
	switch turn := map[input.Button]int{input.WheelUp: -1, input.WheelDown: +1}[event.Button]; {
	case hit.Target == ui.HitPane:
		m.inPane(t, hit.Pane, event)
	case turn == 0:
	case hit.Target == ui.HitInbox && t.Inbox != nil:
		t.Inbox.Wheel(time.Now(), turn)
		t.Redraw()
	case shown.Geometry.Sidebar.Contains(event.X, event.Y):
		t.ScrollSidebar(turn * wheelLines)
	}
}

func (m mouse) click(t *terminal.Terminal, hit ui.Hit) {
	if hit.Pane != "" && m.mux.Pane(hit.Pane) == nil { // a popup, or closed since the scene was drawn
		return
	}
	if t.Inbox != nil && m.inboxes.click(t, hit) {
		return
	}
	if t.Inbox == nil {
		m.viewers.Focus(t.Viewer, hit.Pane)
	}
	switch hit.Target {
	case ui.HitResume:
		m.actions.run(t, action.Resume)
	case ui.HitDismiss:
		m.actions.run(t, action.Dismiss)
	case ui.HitWorkspace:
		if w := m.layout.Workspace(hit.Workspace); w != nil {
			m.viewers.Focus(t.Viewer, w.Focus())
		}
	case ui.HitNotice:
		m.notices.TakeUp(t)
	case ui.HitNoticeDismiss:
		m.notices.Dismiss()
	case ui.HitCall:
		m.actions.run(t, action.NextAgent)
	case ui.HitCounts:
		m.actions.run(t, action.Inbox)
	case ui.HitHelp:
		m.actions.run(t, action.Help)
	default:
	}
}

func (m mouse) drag(t *terminal.Terminal, began ui.Hit, event input.Mouse) {
	switch {
	case began.Target == ui.HitPane:
		m.inPane(t, began.Pane, event)
	case began.Target == ui.HitWorkspace && event.Button == input.Left:
		m.arranging.Drag(t, began, event)
	case event.Action != input.Motion:
	case began.Target == ui.HitSidebarEdge:
		m.layout.SetSidebarWidth(t.Scene().Geometry.SidebarWidthAt(event.X))
	case began.Target == ui.HitDockEdge:
		m.layout.SetDockRows(t.Scene().Geometry.DockHeightAt(event.Y))
	case began.Target == ui.HitDivider:
		w := t.Workspace()
		if began.InDock {
			w = m.layout.Dock()
		}
		m.layout.Reshape(w, w.Tree().Drag(began.Divider, event.X, event.Y))
	}
}

// inPane gives an event to the pane's program if that wants it, and else to copy mode.
func (m mouse) inPane(t *terminal.Terminal, id string, event input.Mouse) {
	box, shown := t.Scene().Geometry.Pane(id)
	p := m.mux.PaneOrPopup(id)
	if !shown || p == nil || p.Screen() == nil {
		return
	}
	event.X, event.Y = event.X-box.Content.X, event.Y-box.Content.Y
	modes := p.Screen().Terminal().Modes()
	switch wanted := modes.Mouse != vt.MouseOff || modes.AltScreen && event.Button >= input.WheelUp; {
	case wanted && p.HasProcess() && !t.Copy.Active(id):
		tell := func() {
			event.X, event.Y = box.Cell(p.Screen().Terminal(), event.X, event.Y)
			p.Tell(event)
		}
		// Only if another terminal has made the pane larger does the cell depend on where the cursor is.
		if cols, rows := p.Screen().Terminal().Size(); cols > box.Content.W || rows > box.Content.H {
			t.WithScreen(p.Screen(), tell)
		} else {
			tell()
		}
	case event.Action != input.Motion || event.Button != input.NoButton:
		now := time.Now()
		m.delivery.toCopyMode(t, p, func(mode *copymode.Mode) copymode.Intent { return mode.Mouse(event, now) })
	}
}
