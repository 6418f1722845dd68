// Package popups runs a command in a pane that floats over one terminal's screen. A popup
// is never saved, and its process ends with it, with its terminal, or with the server.
package popups

import (
	"errors"
	"slices"
	"strings"
	"syscall"

	"github.com/paneward/paneward/app/keeper"
	"github.com/paneward/paneward/app/server/internal/change"
	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/app/server/internal/machine"
	"github.com/paneward/paneward/app/server/internal/mux"
	"github.com/paneward/paneward/app/server/internal/store"
	"github.com/paneward/paneward/app/server/internal/viewers"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/pane"
	"github.com/paneward/paneward/ui"
)

// Ending is how a popup went.
type Ending struct {
	Err  error // it never ran
	Exit pane.Exit
	// LastLine is what a command that failed printed last.
	LastLine string
}

// Popups holds the open ones, at most one for each viewer.
type Popups struct {
	store   *store.Store
	viewers *viewers.Viewers
	mux     *mux.Mux

	open map[string]popup // by id
}

type popup struct {
	pane   *mux.Pane
	viewer *viewers.Viewer
	ended  func(Ending)
}

// New returns Popups with none open.
func New(st *store.Store, v *viewers.Viewers, m *mux.Mux) *Popups {
	return &Popups{store: st, viewers: v, mux: m, open: map[string]popup{}}
}

// Open shows a popup to a viewer, at spec.Size per cent of its screen. Ended is called once, when it is gone.
func (ps *Popups) Open(v *viewers.Viewer, title string, spec mux.Spec, ended func(Ending)) {
	switch {
	case v == nil:
		ended(Ending{Err: errors.New("no terminal is attached to show a popup in; run `paneward` first")})
		return
	case v.Popup().ID != "":
		ended(Ending{Err: errors.New("a popup is open already; end that one first")})
		return
	}
	shown := ui.Popup{Title: title, Percent: spec.Size}
	room := shown.Content(v.Size())
	var p *mux.Pane
	p = ps.mux.OpenPopup(spec, room.W, room.H, func(r loop.Result) {
		if r.Err != nil {
			ps.end(p.ID(), Ending{Err: r.Err})
		}
	})
	shown.ID, ps.open[p.ID()] = p.ID(), popup{p, v, ended}
	v.SetPopup(shown)
}

// Close ends a popup at the user's word. As with a pane, a conversation in it is then not offered again.
func (ps *Popups) Close(id string) {
	if len(ps.store.LiveIn(id)) > 0 {
		ps.store.SaveLayout(ps.mux.Snapshot()) // so that no pane gets the closed id
		ps.store.Record(journal.Event{Kind: journal.PaneClosed, Pane: id})
	}
	ps.end(id, hungUp())
}

func hungUp() Ending { return Ending{Exit: pane.Exit{Signal: syscall.SIGHUP}} }

func (ps *Popups) end(id string, how Ending) {
	p, ok := ps.open[id]
	if !ok {
		return
	}
	delete(ps.open, id)
	p.viewer.SetPopup(ui.Popup{})
	ps.mux.DropPopup(p.pane)
	screen := p.pane.Screen()
	ps.store.WhenWritten(func(error) { screen.HangUp() })
	screen.WhenFree(func() {
		if how.Exit.Code != 0 {
			text := strings.TrimSpace(screen.Terminal().Text(false))
			how.LastLine = text[strings.LastIndexByte(text, '\n')+1:]
		}
		p.ended(how)
	})
}

// Handle ends the popups whose command or terminal has gone.
func (ps *Popups) Handle(c change.Change) {
	switch c := c.(type) {
	case change.PopupExited:
		ps.end(c.Pane, Ending{Exit: c.Exit})
	case change.ViewersChanged:
		for id, p := range ps.open {
			if !slices.Contains(ps.viewers.All(), p.viewer) {
				ps.end(id, hungUp())
			}
		}
	}
}

// EndLeftovers hangs up the popups of the last server, and returns the panes' processes.
func EndLeftovers(held []keeper.Held) (panes []keeper.Held) {
	// In place, since a copy would keep every pane's note in memory through the launch.
	return slices.DeleteFunc(held, func(h keeper.Held) bool {
		popup := strings.HasPrefix(h.Pane, machine.PopupMark)
		if popup {
			h.Process.HangUp()
		}
		return popup
	})
}
