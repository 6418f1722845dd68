// Package autosave saves the layout soon after each change to it.
package autosave

import (
	"time"

	"github.com/paneward/paneward/app/server/internal/change"
	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/app/server/internal/mux"
	"github.com/paneward/paneward/app/server/internal/store"
)

const (
	// delay gathers a burst of changes, such as a drag, into one save.
	delay = 100 * time.Millisecond
	// A pane's status flickers if it changes more than mostAtOnce times in flickerWindow.
	mostAtOnce    = 6
	flickerWindow = 10 * time.Second
	flickerDelay  = 900 * time.Millisecond
)

// Saver knows whether the layout has changed since it was last handed to the store.
type Saver struct {
	loop  *loop.Loop
	store *store.Store
	mux   *mux.Mux

	unsaved, timing, timingFlicker bool
	recent                         map[string]int // by pane: the saves made at once within flickerWindow
}

// New returns a Saver with nothing to save.
func New(l *loop.Loop, st *store.Store, m *mux.Mux) *Saver {
	return &Saver{loop: l, store: st, mux: m, recent: map[string]int{}}
}

// Handle notes the changes that a saved layout would show.
func (s *Saver) Handle(c change.Change) {
	switch c := c.(type) {
	case change.LayoutEdited, change.AgentStarted:
		s.store.ReleaseGuard() // the user is at work, so a smaller layout is theirs and no failed restore
	case change.UnreadChanged:
		s.noteUnread(c.Pane)
	case change.LayoutChanged, change.PaneChanged, change.SessionsChanged, change.StoreRepaired:
		s.flushAfter(delay, &s.timing)
	}
}

// noteUnread saves at once, since the crash that cuts a turn off may come within the delay.
// Each save is a sync, though, so a program whose status flickers gets one a second.
func (s *Saver) noteUnread(pane string) {
	if s.recent[pane] >= mostAtOnce {
		s.flushAfter(flickerDelay, &s.timingFlicker)
		return
	}
	s.recent[pane]++
	s.loop.After(flickerWindow, func() {
		if s.recent[pane]--; s.recent[pane] == 0 {
			delete(s.recent, pane)
		}
	})
	s.unsaved = true
	s.Flush()
}

func (s *Saver) flushAfter(wait time.Duration, timing *bool) {
	if s.unsaved = true; !*timing {
		*timing = true
		s.loop.After(wait, func() {
			*timing = false
			s.Flush()
		})
	}
}

// Flush hands any change to the store now.
func (s *Saver) Flush() {
	if s.unsaved {
		s.unsaved = false
		s.store.SaveLayout(s.mux.Snapshot())
	}
}
