package ui

import (
	"cmp"
	"strings"

	"github.com/paneward/paneward/pane/split"
	"github.com/paneward/paneward/ui/theme"
)

// SidebarMode says when the sidebar is shown.
type SidebarMode int

// The sidebar modes.
const (
	SidebarOff  SidebarMode = iota
	SidebarAuto             // unless the terminal is narrow
	SidebarOn               // whenever it fits at all
)

const (
	narrowWidth     = 100 // below this, SidebarAuto hides the sidebar
	minSidebarWidth = 20
	maxSidebarWidth = 30
	// The user may drag the sidebar down to this width, and up to half of the screen.
	leastSidebarWidth = 12
	minStripHeight    = 2 // a title line and one row
)

// Layout is everything that decides where things go on one client's screen.
type Layout struct {
	Width, Height int
	Sidebar       SidebarMode
	SidebarWidth  int             // 0 means one that suits the screen
	InboxRows     int             // of the list above Tree; 0 unless the inbox is open
	Tree          *split.Node     // the current workspace
	Zoomed        string          // a pane of Tree, or of Dock, that fills its area alone
	Focus         string          // a pane that is shown alone if it would otherwise have no room
	Dock          *split.Node     // nil when empty or hidden
	DockHeight    int             // rows, with its title line; 0 means a third of the screen
	Banners       map[string]bool // the panes that have a banner line
	Popup         Popup           // none if its ID is empty
}

// Geometry is a Layout worked out in cells. Only a popup overlaps other parts, and
// a part without room is an empty rectangle. Treat it as read-only.
type Geometry struct {
	Width, Height int
	Sidebar       split.Rect // without the line at its right edge
	Bottom        split.Rect
	Inbox         split.Rect // its title line and its list
	Workspace     Region
	Dock          Region
	Panes         []PaneBox // the panes in view: the workspace's, then the Dock's, then any popup
	Popup         Popup
}

// Region is the part of the screen that one split tree fills.
type Region struct {
	Area split.Rect // what the tree was arranged in: pass it to Node.Resize
	split.Layout
}

// PaneBox is the place of one pane.
type PaneBox struct {
	ID      string
	Title   split.Rect // empty for a lone pane
	Banner  split.Rect
	Content split.Rect // never empty: the size to give the pane's terminal
	InDock  bool
	Zoomed  bool
}

// Arrange works the layout out, at any size.
func (l Layout) Arrange() Geometry {
	g := l.arrange()
	if _, shown := g.Pane(l.Focus); !shown && l.Focus != "" {
		l.Tree, l.Dock = split.Leaf(l.Focus), nil
		g = l.arrange()
	}
	if l.Popup.ID != "" {
		g.Popup, g.Panes = l.Popup, append(g.Panes, PaneBox{ID: l.Popup.ID, Content: l.Popup.Content(g.Width, g.Height)})
	}
	return g
}

func (l Layout) arrange() Geometry {
	g := Geometry{Width: max(l.Width, 0), Height: max(l.Height, 0)}
	room := split.Rect{W: g.Width, H: g.Height}
	if room.H > 1 {
		room.H--
		g.Bottom = split.Rect{Y: room.H, W: room.W, H: 1}
	}
	if w := l.sidebarWidth(); w > 0 {
		g.Sidebar = split.Rect{W: w, H: room.H}
		room.X, room.W = w+1, room.W-w-1
	}
	if l.InboxRows > 0 && !room.Empty() {
		g.Inbox = room
		if l.Tree != nil {
			g.Inbox.H = min(1+l.InboxRows, max(room.H/2, minStripHeight), room.H)
		}
		room.Y, room.H = g.Inbox.H, room.H-g.Inbox.H
	}
	var dock split.Rect
	if l.Dock != nil && room.H >= 2*minStripHeight {
		h := min(max(cmp.Or(l.DockHeight, room.H/3), minStripHeight), room.H-minStripHeight)
		room.H -= h
		dock = split.Rect{X: room.X, Y: room.H, W: room.W, H: h}
	}
	framed := room.H >= minStripHeight && (!l.Tree.IsLeaf() || !dock.Empty() || !g.Inbox.Empty())
	g.Workspace = g.fill(l, l.Tree, room, framed, false)
	g.Dock = g.fill(l, l.Dock, dock, true, true)
	return g
}

func (l Layout) sidebarWidth() int {
	switch {
	case l.Sidebar == SidebarAuto && l.Width >= narrowWidth, l.Sidebar == SidebarOn && l.Width >= 2*minSidebarWidth:
		return fitSidebar(cmp.Or(l.SidebarWidth, min(max(l.Width/5, minSidebarWidth), maxSidebarWidth)), l.Width)
	default:
		return 0
	}
}

func fitSidebar(width, screen int) int { return max(min(width, screen/2), leastSidebarWidth) }

// fill arranges a tree and records its panes. A pane's title is the divider
// above it, so only the topmost panes need a row set aside.
func (g *Geometry) fill(l Layout, tree *split.Node, area split.Rect, framed, inDock bool) Region {
	if area.Empty() {
		return Region{}
	}
	if framed {
		area.Y, area.H = area.Y+1, area.H-1
	}
	zoomed := !tree.IsLeaf() && tree.Has(l.Zoomed)
	if zoomed {
		tree = split.Leaf(l.Zoomed)
	}
	region := Region{area, tree.Arrange(area)}
	for _, p := range region.Panes {
		r := p.Rect
		if r.Empty() {
			continue
		}
		box := PaneBox{ID: p.Pane, Content: r, InDock: inDock, Zoomed: zoomed}
		if framed {
			box.Title = split.Rect{X: r.X, Y: r.Y - 1, W: r.W, H: 1}
		}
		if l.Banners[p.Pane] && r.H > 1 {
			box.Banner = split.Rect{X: r.X, Y: r.Y, W: r.W, H: 1}
			box.Content.Y, box.Content.H = r.Y+1, r.H-1
		}
		g.Panes = append(g.Panes, box)
	}
	return region
}

// Pane returns a pane's place, if it is in view.
func (g Geometry) Pane(id string) (PaneBox, bool) {
	for _, box := range g.Panes {
		if box.ID == id {
			return box, true
		}
	}
	return PaneBox{}, false
}

// Neighbour returns the pane in view on one side of a pane, or "". It crosses
// between the workspace and the Dock.
func (g Geometry) Neighbour(pane string, side split.Side) string {
	var both split.Layout
	both.Panes = append(append(both.Panes, g.Workspace.Panes...), g.Dock.Panes...)
	return both.Neighbour(pane, side)
}

// CanSplit reports whether a pane in view has room to be halved.
func (g Geometry) CanSplit(pane string, dir split.Dir) bool {
	if box, _ := g.Pane(pane); box.Title.Empty() && dir == split.Column {
		return g.Workspace.Rect(pane).H >= 2*minStripHeight // both halves gain a title
	}
	return g.Workspace.CanSplit(pane, dir) || g.Dock.CanSplit(pane, dir)
}

// DockHeightAt returns the Layout.DockHeight that puts the Dock's top edge on row y.
func (g Geometry) DockHeightAt(y int) int { return max(g.Bottom.Y-y, minStripHeight) }

// SidebarWidthAt returns the Layout.SidebarWidth that puts the sidebar's edge as near as it can be to column x.
func (g Geometry) SidebarWidthAt(x int) int { return fitSidebar(x, g.Width) }

// DialogOrigin returns the top left cell of a dialog, to be taken from the
// position of a mouse event that is meant for it.
func (g Geometry) DialogOrigin(dialog string) (x, y int) {
	var w, h int
	for line := range strings.SplitSeq(dialog, "\n") {
		w, h = max(w, theme.Width(line)), h+1
	}
	return g.centre(w, h)
}

func (g Geometry) centre(w, h int) (x, y int) { return max(g.Width-w, 0) / 2, max(g.Height-h, 0) / 2 }
