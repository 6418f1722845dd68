// Package dialog holds the boxes that open over the panes. Each takes view data
// and returns what the user meant; none touches a disk or a process, runs a
// tea.Cmd or starts a timer. Any string may be passed in as it is: a dialog
// makes it plain before drawing it.
package dialog

import (
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/paneward/paneward/ui/theme"
)

// Dialog is one open box. It is not safe for concurrent use.
type Dialog interface {
	// Update takes a tea.KeyMsg, or a tea.MouseMsg counted from the box's top
	// left corner. It returns nil until the user has decided something;
	// closing the dialog is then up to the caller.
	Update(tea.Msg) Intent
	// SetSize gives the room there is. Until it is called, that is 80x24.
	SetSize(cols, rows int)
	// View is the whole box: lines of equal width that fit the room.
	View() string
}

// Intent is what the user decided: Cancel, or a type declared beside its dialog.
type Intent interface{ intent() }

// Cancel means that the user closed the dialog without choosing.
type Cancel struct{}

func (Cancel) intent() {}

// Env is what every dialog needs to know of the world.
type Env struct {
	Theme *theme.Theme
	Now   time.Time // ages count back from here
	Home  string    // shown as "~"
}

const defaultCols, defaultRows = 80, 24
