package ui

import (
	"github.com/paneward/paneward/pane/split"
	"github.com/paneward/paneward/pane/vt"
)

// Target is a kind of thing that can be clicked.
type Target int

// The targets, with the fields of Hit that each sets.
const (
	HitNothing   Target = iota
	HitPane             // Pane
	HitTitle            // Pane: a title or banner that does nothing but take the focus
	HitDivider          // Divider, InDock; and Pane if the divider is that pane's title
	HitDockEdge         // Pane, if the edge is that pane's title
	HitResume           // Pane
	HitDismiss          // Pane
	HitWorkspace        // Workspace; and Pane on an agent's line
	HitNotice
	HitNoticeDismiss
	HitCall
	HitHelp
	HitSidebarEdge
	HitCounts
	HitInbox // Line: a line of the list, counted from the first in view, or -1 for its title
	HitKey   // Key: one of the inbox's hints
)

// Hit is what lies at a cell.
type Hit struct {
	Target    Target
	Pane      string
	Divider   split.Divider
	InDock    bool
	Workspace string
	Line      int
	Key       string
}

// HitTest says what the scene shows at a cell, leaving any dialog aside.
func (s *Scene) HitTest(x, y int) Hit {
	g := s.Geometry
	switch {
	case g.Popup.ID != "" && g.Popup.Content(g.Width, g.Height).Contains(x, y):
		return Hit{Target: HitPane, Pane: g.Popup.ID}
	case g.Popup.ID != "":
		return Hit{}
	case g.Sidebar.Contains(x, y):
		return s.hitSidebar(y)
	case g.Sidebar.Contains(x-1, y):
		return Hit{Target: HitSidebarEdge}
	case g.Inbox.Contains(x, y):
		return Hit{Target: HitInbox, Line: y - 1}
	case g.Bottom.Contains(x, y):
		return s.hitBottom(x)
	}
	var hit Hit
	for _, box := range g.Panes {
		switch {
		case box.Content.Contains(x, y):
			return Hit{Target: HitPane, Pane: box.ID, InDock: box.InDock}
		case box.Banner.Contains(x, y):
			return Hit{Target: s.Panes[box.ID].Banner.hit(box.Banner.W, x-box.Banner.X), Pane: box.ID, InDock: box.InDock}
		case box.Title.Contains(x, y):
			hit = Hit{Target: HitTitle, Pane: box.ID, InDock: box.InDock}
		}
	}
	if g.Dock.Area.Contains(x, y+1) && y < g.Dock.Area.Y {
		hit.Target = HitDockEdge
	}
	for _, region := range []Region{g.Workspace, g.Dock} {
		for _, d := range region.Dividers {
			if d.Rect.Contains(x, y) {
				hit.Target, hit.Divider, hit.InDock = HitDivider, d, g.Dock.Area.Contains(x, y)
			}
		}
	}
	return hit
}

// Cell returns the cell of the pane's terminal that is shown nearest to a
// point, which counts from the top left of the pane's content.
func (box PaneBox) Cell(terminal *vt.Terminal, x, y int) (col, row int) {
	r := box.Content
	cols, rows := terminal.Size()
	var frame vt.Frame
	if cols > r.W || rows > r.H {
		terminal.Read(&frame)
	}
	left, top := clip(r, frame.Cursor)
	return left + min(max(x, 0), min(r.W, cols)-1), top + min(max(y, 0), min(r.H, rows)-1)
}
