package server

import (
	"time"

	"github.com/paneward/paneward/app/action"
	"github.com/paneward/paneward/pane/input"
	"github.com/paneward/paneward/pane/vt"
	"github.com/paneward/paneward/ui"
)

func (m *model) mouse(c *client, event input.Mouse) {
	if c.scene == nil {
		return
	}
	if event.Action == input.Press {
		m.promote(c)
		m.dropPrefix(c)
	}
	if c.dialog.Dialog != nil {
		x, y := c.scene.Geometry.DialogOrigin(c.scene.Dialog)
		event.X, event.Y = event.X-x, event.Y-y
		m.updateDialog(c, event)
		return
	}
	// A drag stays with what it began on, wherever the pointer goes.
	if began := c.drag; began != nil && event.Action != input.Press {
		if event.Action == input.Release {
			c.drag = nil
		}
		m.dragged(c, *began, event)
		return
	}
	hit := c.scene.HitTest(event.X, event.Y)
	if event.Action == input.Press && event.Button < input.WheelUp {
		c.drag = &hit
		if event.Button == input.Left || hit.Target == ui.HitPane {
			m.clicked(c, hit)
		}
	}
	if hit.Target == ui.HitPane {
		m.mouseInPane(c, hit.Pane, event)
	}
}

func (m *model) clicked(c *client, hit ui.Hit) {
	p := m.panes[hit.Pane]
	if p == nil && hit.Pane != "" { // closed since the scene was drawn
		return
	}
	m.focus(c, p)
	switch hit.Target {
	case ui.HitResume:
		m.run(c, action.Resume)
	case ui.HitDismiss:
		m.run(c, action.Dismiss)
	case ui.HitWorkspace:
		if w, err := m.findWorkspace(hit.Workspace); err == nil {
			m.show(c, w)
		}
	case ui.HitNotice:
		m.takeUpNotice(c)
	case ui.HitNoticeDismiss:
		m.dismissNotice()
	case ui.HitCall:
		m.run(c, action.NextAgent)
	case ui.HitHelp:
		m.run(c, action.Help)
	default:
	}
}

func (m *model) dragged(c *client, began ui.Hit, event input.Mouse) {
	switch {
	case began.Target == ui.HitPane:
		m.mouseInPane(c, began.Pane, event)
	case event.Action != input.Motion:
	case began.Target == ui.HitDockEdge:
		m.dockRows = c.scene.Geometry.DockHeightAt(event.Y)
		m.edited()
	case began.Target == ui.HitDivider:
		w := c.workspace
		if began.InDock {
			w = m.dock
		}
		w.tree = w.tree.Drag(began.Divider, event.X, event.Y)
		m.edited()
	}
}

// mouseInPane gives an event to the pane's program if that wants it, and else to copy mode.
func (m *model) mouseInPane(c *client, id string, event input.Mouse) {
	box, shown := c.scene.Geometry.Pane(id)
	p := m.panes[id]
	if !shown || p == nil || p.screen == nil {
		return
	}
	event.X, event.Y = event.X-box.Content.X, event.Y-box.Content.Y
	mode, modes := c.copyModeOf(p), p.screen.Terminal().Modes()
	wanted := modes.Mouse != vt.MouseOff || modes.AltScreen && event.Button >= input.WheelUp
	if wanted && p.process != nil && !mode.Active() {
		event.X, event.Y = box.Cell(p.screen.Terminal(), event.X, event.Y)
		_, _ = p.screen.Write(input.Encode(event, modes)) // a program that reads nothing misses a click
		return
	}
	if event.Action == input.Motion && event.Button == input.NoButton {
		return
	}
	m.copied(c, mode.Mouse(event, time.Now()))
}
