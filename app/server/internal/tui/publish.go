package tui

import (
	"slices"
	"time"

	"github.com/paneward/paneward/app/server/internal/change"
	"github.com/paneward/paneward/app/server/internal/findings"
	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/app/server/internal/mux"
	"github.com/paneward/paneward/app/server/internal/recovery"
	"github.com/paneward/paneward/app/server/internal/store"
	"github.com/paneward/paneward/app/server/internal/tui/banner"
	"github.com/paneward/paneward/app/server/internal/tui/scene"
	"github.com/paneward/paneward/app/server/internal/tui/terminal"
	"github.com/paneward/paneward/app/server/internal/viewers"
	"github.com/paneward/paneward/pane/input"
	"github.com/paneward/paneward/ui"
)

// publisher gives every terminal a new scene at the end of an Update that changed what any shows.
type publisher struct {
	loop      *loop.Loop
	viewers   *viewers.Viewers
	mux       *mux.Mux
	offer     *recovery.Offer
	terminals *terminal.List
	banners   banner.Banners
	scenes    scene.Builder
	inboxes   inboxes
	store     *store.Store
	titles    *findings.Titles

	stale   bool
	wakeAt  time.Time            // when time alone will have changed a scene, or zero
	painted map[*mux.Screen]bool // the screens that have painters
	focused map[*mux.Pane]bool   // the panes that were last told they have the focus
}

func (p *publisher) handle(c change.Change) {
	switch c := c.(type) {
	case change.ScanDue, change.Rewrapped, change.ModesChanged, change.HookReceived, change.StatusReported, change.BellRang, change.TextCopied, change.NotificationSent:
		// Busy agents cause these all day. What they lead to comes as another change.
	case change.TitleChanged:
		p.stale = p.stale || slices.ContainsFunc(p.viewers.All(), func(v *viewers.Viewer) bool { return v.Shows(c.Pane) })
	case change.PaneClosed:
		p.forget(c.Pane)
	case change.PopupClosed:
		p.forget(c.Pane)
	default:
		p.stale = true
	}
}

func (p *publisher) forget(pane string) {
	for _, t := range p.terminals.All() {
		delete(t.Copy, pane)
	}
	p.stale = true
}

// settle first changes all that follows from what is in view, so that building the scenes changes nothing.
func (p *publisher) settle() {
	if !p.stale {
		return
	}
	terminals, sized := p.terminals.All(), map[string]bool{}
	geometries := make([]ui.Geometry, len(terminals))
	var due []time.Time
	p.readTitles()
	for i, t := range terminals {
		if t.InPopup() { // a command may open one at any time
			t.Inbox, t.Numbered = nil, nil
		}
		due = append(due, p.inboxes.refresh(t))
		geometries[i] = p.scenes.Geometry(t)
		if t.Inbox != nil {
			t.Inbox.Scroll(geometries[i].Inbox.H - 1)
		}
		t.Dialog.Render()
		for _, box := range geometries[i].Panes {
			p.prepare(t, box, !sized[box.ID]) // the terminal that was used last comes first, and so sets the size
			sized[box.ID] = true
		}
	}
	p.loop.Drain()
	p.stale = false

	p.assignPainters(terminals, geometries)
	for i, t := range terminals {
		t.Show(p.scenes.Build(t, geometries[i]))
		due = append(due, t.Scene().NextTick())
	}
	p.tellFocus(terminals)
	p.wakeAtFirst(due)
}

// readTitles keeps the names of conversations up to date while anybody can see them.
func (p *publisher) readTitles() {
	if !p.viewers.Any() {
		return
	}
	for _, pane := range p.mux.Panes() {
		if s, ok := p.store.Carried(pane.ID()); ok && !p.offer.Undecided() { // the picker reads its own, the first rows first
			p.titles.Want(s)
		}
	}
}

// wakeAtFirst publishes again at the earliest of some times, if any is set.
func (p *publisher) wakeAtFirst(times []time.Time) {
	times = slices.DeleteFunc(times, time.Time.IsZero)
	if len(times) == 0 {
		p.wakeAt = time.Time{}
		return
	}
	at := slices.MinFunc(times, time.Time.Compare)
	if at.Equal(p.wakeAt) {
		return
	}
	p.wakeAt = at
	p.loop.After(time.Until(at), func() {
		if at.Equal(p.wakeAt) {
			p.wakeAt = time.Time{}
			p.loop.Emit(change.ChromeChanged{})
		}
	})
}

func (p *publisher) prepare(t *terminal.Terminal, box ui.PaneBox, setsSize bool) {
	if box.ID != t.Popup().ID {
		p.banners.Prepare(box.ID, p.offer.Undecided())
	}
	screen := p.mux.PaneOrPopup(box.ID).Screen()
	if screen == nil {
		return
	}
	if setsSize {
		screen.Resize(box.Content.W, box.Content.H)
	}
	if screen.Free() {
		t.Copy.Refresh(box.ID, box.Content.W, box.Content.H)
	} else if t.Copy.Active(box.ID) || t.Copy.View(box.ID) != nil {
		screen.WhenFree(t.Redraw)
	}
}

// assignPainters tells each screen which painters its output has to wake.
func (p *publisher) assignPainters(terminals []*terminal.Terminal, geometries []ui.Geometry) {
	painters := map[*mux.Screen][]mux.Painter{}
	for screen := range p.painted {
		painters[screen] = nil
	}
	clear(p.painted)
	for i, t := range terminals {
		for _, box := range geometries[i].Panes {
			if screen := p.mux.PaneOrPopup(box.ID).Screen(); screen != nil {
				painters[screen], p.painted[screen] = append(painters[screen], t.Painter), true
			}
		}
	}
	for screen, its := range painters {
		screen.SetPainters(its)
	}
}

// tellFocus tells the programs that asked when their pane gains the focus on its first terminal, or loses it on its last.
func (p *publisher) tellFocus(terminals []*terminal.Terminal) {
	now := map[*mux.Pane]bool{}
	for _, t := range terminals {
		if pane := p.mux.PaneOrPopup(t.Front()); pane != nil && !t.Blurred() && !t.InList() {
			now[pane] = true
		}
	}
	for pane := range p.focused {
		if !now[pane] && !pane.Closed() {
			pane.Tell(input.Focus(false))
		}
	}
	for pane := range now {
		if !p.focused[pane] {
			pane.Tell(input.Focus(true))
		}
	}
	p.focused = now
}
