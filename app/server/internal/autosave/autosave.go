// Package autosave saves the layout soon after each change to it.
package autosave

import (
	"time"

	"github.com/paneward/paneward/app/server/internal/change"
	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/app/server/internal/mux"
	"github.com/paneward/paneward/app/server/internal/store"
)

// delay gathers a burst of changes, such as a drag, into one save.
const delay = 100 * time.Millisecond

// Saver knows whether the layout has changed since it was last handed to the store.
type Saver struct {
	loop  *loop.Loop
	store *store.Store
	mux   *mux.Mux

	unsaved, timing bool
}

// New returns a Saver with nothing to save.
func New(l *loop.Loop, st *store.Store, m *mux.Mux) *Saver { return &Saver{loop: l, store: st, mux: m} }

// Handle notes the changes that a saved layout would show.
func (s *Saver) Handle(c change.Change) {
	switch c.(type) {
	case change.LayoutEdited, change.AgentStarted:
		s.store.ReleaseGuard() // the user is at work, so a smaller layout is theirs and no failed restore
	case change.StatusChanged: // the layout has the turns in flight, and the crash may come within the delay
		s.unsaved = true
		s.Flush()
	case change.LayoutChanged, change.PaneChanged, change.SessionsChanged, change.StoreRepaired:
		s.unsaved = true
		if !s.timing {
			s.timing = true
			s.loop.After(delay, func() {
				s.timing = false
				s.Flush()
			})
		}
	}
}

// Flush hands any change to the store now.
func (s *Saver) Flush() {
	if s.unsaved {
		s.unsaved = false
		s.store.SaveLayout(s.mux.Snapshot())
	}
}
