package snapshot

import (
	"sync/atomic"
	"time"
)

// guardTime is how old a launch must be before a poorer layout may be saved.
const guardTime = 5 * time.Minute

// Guard holds back saves poorer than the layout this launch began with. Once it
// has let go it never holds again. It is safe for concurrent use and never blocks.
type Guard struct {
	baseline Richness
	until    time.Time
	released atomic.Bool
}

// Release lets go. Call it when the user changes the layout or starts an agent,
// and never for the restore's own doing.
func (g *Guard) Release() { g.released.Store(true) }

// Expires is when a save that was held should be tried again.
func (g *Guard) Expires() time.Time { return g.until }

func (g *Guard) allows(l Layout, now time.Time) bool {
	// Only the user can empty a layout.
	if l.Emptied || l.Richness().Compare(g.baseline) >= 0 || !now.Before(g.until) {
		g.Release()
	}
	return g.released.Load()
}
