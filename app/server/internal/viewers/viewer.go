package viewers

import (
	"cmp"

	"github.com/paneward/paneward/app/server/internal/change"
	"github.com/paneward/paneward/app/server/internal/layout"
	"github.com/paneward/paneward/pane/vt"
	"github.com/paneward/paneward/ui"
)

// No more than this of a terminal is used, since a painter's memory follows its
// cells. A serial line or a broken ssh client may claim 65535 by 65535.
const maxCols, maxRows = 1200, 400

// Viewer is one attached terminal: its size, and the part of the layout that it shows.
type Viewer struct {
	layout *layout.Layout
	emit   func(change.Change)

	workspace, last *layout.Workspace
	inDock          bool
	cols, rows      int
	sidebar         ui.SidebarMode
	popup           ui.Popup
	palette         vt.Palette
	blurred         bool        // its window has lost the focus
	covered         bool        // by a dialog, the inbox or a popup
	drawn           ui.Geometry // as last handed to its painter
}

// Workspace is the one that it shows. It is nil only while there is none at all.
func (v *Viewer) Workspace() *layout.Workspace { return cmp.Or(v.workspace, v.layout.Current()) }

// LastWorkspace is the one that it showed before, or nil.
func (v *Viewer) LastWorkspace() *layout.Workspace { return v.last }

// Active is the workspace, or the Dock, that has its keyboard.
func (v *Viewer) Active() *layout.Workspace {
	if v.inDock && v.layout.DockShown() {
		return v.layout.Dock()
	}
	return v.Workspace()
}

// Focused is the pane that has its keyboard.
func (v *Viewer) Focused() string { return v.Active().Focus() }

// Size is that of the whole terminal.
func (v *Viewer) Size() (cols, rows int) { return v.cols, v.rows }

// Resize notes the terminal's new size.
func (v *Viewer) Resize(cols, rows int) {
	v.cols, v.rows = min(cols, maxCols), min(rows, maxRows)
	v.emit(change.ViewersChanged{})
}

// SetSidebar says when it shows the sidebar.
func (v *Viewer) SetSidebar(mode ui.SidebarMode) {
	v.sidebar = mode
	v.emit(change.ViewersChanged{})
}

// Popup is the one that it shows. Its ID is empty if there is none.
func (v *Viewer) Popup() ui.Popup { return v.popup }

// SetPopup puts a popup in front of all its panes, or with the zero Popup takes it away.
func (v *Viewer) SetPopup(popup ui.Popup) {
	v.popup = popup
	v.emit(change.ViewersChanged{})
}

// Blurred reports whether the user has gone to another window.
func (v *Viewer) Blurred() bool { return v.blurred }

// SetBlurred notes that the user has left the window, or come back.
func (v *Viewer) SetBlurred(blurred bool) {
	v.blurred = blurred
	v.emit(change.ViewersChanged{})
}

// Palette is the terminal's own colours, as far as it has told them.
func (v *Viewer) Palette() vt.Palette { return v.palette }

// SetPalette notes the terminal's colours.
func (v *Viewer) SetPalette(p vt.Palette) { v.palette = p }

// SetDrawn notes what its screen shows from now on, and whether a dialog or the inbox is in front of that.
func (v *Viewer) SetDrawn(g ui.Geometry, covered bool) {
	v.drawn, v.covered = g, covered || v.popup.ID != ""
}

// Shows reports whether a pane is on its screen.
func (v *Viewer) Shows(pane string) bool {
	_, shown := v.drawn.Pane(pane)
	return shown
}

// Frame is what decides where things go on its screen, apart from the panes' banners.
func (v *Viewer) Frame() ui.Layout {
	frame := ui.Layout{Width: v.cols, Height: v.rows, Sidebar: v.sidebar, SidebarWidth: v.layout.SidebarWidth(), DockHeight: v.layout.DockRows(), Popup: v.popup}
	if v.layout.DockShown() {
		frame.Dock = v.layout.Dock().Tree()
	}
	if v.Workspace() == nil {
		return frame
	}
	frame.Tree, frame.Focus = v.Workspace().Tree(), v.Focused()
	for _, w := range []*layout.Workspace{v.Workspace(), v.Active()} {
		if w.Zoomed() {
			frame.Zoomed = w.Focus()
		}
	}
	return frame
}
