package ui

import (
	"cmp"
	"reflect"
	"sync/atomic"
	"time"

	"github.com/charmbracelet/colorprofile"

	"github.com/paneward/paneward/pane/vt"
	"github.com/paneward/paneward/ui/internal/grid"
)

// compositor lays chrome, panes and dialog on a grid and returns the bytes for
// what changed. It does no I/O and has no clock. Only markChanged may be
// called from another goroutine.
type compositor struct {
	scene *Scene
	stale bool // the grid does not show the scene yet
	// bottomStale is the same of the bottom line alone, whose counts change with every agent out of sight.
	bottomStale bool
	panes       []*paneView
	byID        atomic.Pointer[map[string]*paneView]
	dialog      overlay
	grid        grid.Grid
	display     grid.Display
	mouse       vt.MouseMode
	title       string
	signals     signals
}

func newCompositor(profile colorprofile.Profile) *compositor {
	c := &compositor{display: grid.Display{Profile: profile}}
	c.byID.Store(&map[string]*paneView{})
	return c
}

// markChanged notes output from a pane, and reports whether that calls for a frame.
func (c *compositor) markChanged(pane string) bool {
	view := (*c.byID.Load())[pane]
	return view != nil && !view.changed.Swap(true)
}

func (c *compositor) setScene(s *Scene) {
	moved := c.dialog.set(s)
	c.stale = c.stale || moved || !s.sameAboveBottom(c.scene)
	c.bottomStale = c.bottomStale || c.stale || !reflect.DeepEqual(s.Bottom, c.scene.Bottom)
	c.scene, c.panes = s, nil
	old, byID := *c.byID.Load(), map[string]*paneView{}
	for _, box := range s.Geometry.Panes {
		pane := s.Panes[box.ID]
		if pane.Terminal == nil {
			continue
		}
		view := old[box.ID]
		if view == nil || view.terminal != pane.Terminal {
			view = newPaneView(box.ID, pane.Terminal)
		}
		view.rect, view.copy = box.Content, pane.Copy
		view.changed.Store(true) // it may have been resized
		c.panes, byID[box.ID] = append(c.panes, view), view
	}
	c.byID.Store(&byID)
}

// forget makes the next frame assume nothing about what the terminal shows.
func (c *compositor) forget() {
	c.display.Forget()
	c.stale = true
}

// frame appends the next frame to out. If a pane has to wait, it also returns
// when to call again; otherwise that time is zero.
func (c *compositor) frame(out []byte, now time.Time) (_ []byte, next time.Time) {
	if c.scene == nil {
		return out, next
	}
	if c.stale {
		c.grid.Reset(c.scene.Geometry.Width, c.scene.Geometry.Height)
	}
	if c.stale || c.bottomStale {
		c.scene.drawBottomLine(&c.grid) // never dimmed: it says why a dialog's key did nothing
	}
	c.grid.Restyle = c.scene.backdrop()
	if c.stale {
		c.scene.drawChrome(&c.grid)
	}
	rows := 0
	for _, view := range c.panes {
		if due := view.read(now); !due.IsZero() && (next.IsZero() || due.Before(next)) {
			next = due
		}
		covered := view.id == c.scene.Geometry.Popup.ID && c.scene.raisePopup(&c.grid) // it comes last
		view.draw(&c.grid, c.scene.Theme, c.stale || covered)
		rows += view.freshRows
	}
	c.stale, c.bottomStale, c.grid.Restyle = false, false, nil
	c.scene.drawNumbers(&c.grid)
	c.dialog.draw(&c.grid)
	start := len(out)
	out = c.display.Show(out, &c.grid, c.cursor())
	for _, view := range c.panes {
		if view.freshRows > 0 {
			view.pace.charge(now, view.freshRows, (len(out)-start)*view.freshRows/rows)
		}
	}
	return c.appendModes(out), next
}

func (c *compositor) cursor() vt.Cursor {
	for _, view := range c.panes {
		if view.id == c.scene.Focus && c.scene.Dialog == "" {
			return view.cursor
		}
	}
	return vt.Cursor{}
}

// appendModes keeps the terminal's mouse mode, window title and signals up to date.
func (c *compositor) appendModes(out []byte) []byte {
	mouse := vt.MouseOff
	if c.scene.Mouse {
		mouse = vt.MouseDrag
		for _, view := range c.panes {
			mouse = max(mouse, view.mouse)
		}
	}
	if mouse != c.mouse {
		out, c.mouse = append(out, setMouse(mouse)...), mouse
	}
	if title := c.scene.WindowTitle; title != c.title {
		out, c.title = append(out, setWindowTitle(title)...), title
	}
	return c.signals.appendChange(out, c.wantedSignals())
}

// wantedSignals is the focused pane's, but for the progress of another in view if it reports none.
func (c *compositor) wantedSignals() (s signals) {
	for _, view := range c.panes {
		if view.id == c.scene.Focus {
			s = signals{view.frame.CursorColor, cmp.Or(view.frame.Progress, s.progress)}
		} else {
			s.progress = cmp.Or(s.progress, view.frame.Progress)
		}
	}
	return s
}
