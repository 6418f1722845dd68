package terminal

import (
	"github.com/paneward/paneward/app/server/internal/mux"
	"github.com/paneward/paneward/ui/copymode"
)

// CopyModes holds a terminal's copy mode in each pane, by id.
type CopyModes map[string]*copyMode

type copyMode struct {
	*copymode.Mode
	view *copymode.View
}

// In returns the copy mode in a pane that has a screen, active or not. Use it inside WithScreen.
func (c CopyModes) In(p *mux.Pane) *copymode.Mode {
	if c[p.ID()] == nil {
		cols, rows := p.Screen().Terminal().Size()
		c[p.ID()] = &copyMode{Mode: copymode.New(p.Screen().Terminal(), cols, rows)}
	}
	return c[p.ID()].Mode
}

// Active reports whether a pane is in copy mode, and so gets no keys.
func (c CopyModes) Active(pane string) bool { return c[pane] != nil && c[pane].Active() }

// Refresh fits a pane's copy mode, if it has one, to the size at which it is shown. Its screen must be free.
func (c CopyModes) Refresh(pane string, cols, rows int) {
	if mode := c[pane]; mode != nil {
		mode.Resize(cols, rows)
		mode.view = mode.View()
	}
}

// View is what to draw in a pane as of the last Refresh, or nil for its live screen.
func (c CopyModes) View(pane string) *copymode.View {
	if c[pane] == nil {
		return nil
	}
	return c[pane].view
}
