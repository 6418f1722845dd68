package search

import (
	"sync"

	"github.com/paneward/paneward/app/internal/transcript"
	"github.com/paneward/paneward/hooks"
)

// Lister says what the stores have. It is asked about several at once.
type Lister interface {
	// TranscriptsExcept leaves out the known ones, and may ask about many at once.
	TranscriptsExcept(store hooks.Store, known func(hooks.Transcript) bool) ([]hooks.Transcript, error)
	// Revision is the same as before only if the store is. It is 0 if there is no telling.
	Revision(hooks.Store) int
}

// walker goes through all of a store's files each time.
type walker struct{}

func (walker) TranscriptsExcept(store hooks.Store, known func(hooks.Transcript) bool) ([]hooks.Transcript, error) {
	return store.TranscriptsExcept(hooks.Except{Known: known})
}

func (walker) Revision(hooks.Store) int { return 0 }

// listing is what a store has, by the checklist.
type listing struct {
	// unknown are the transcripts that are not on it, and ticks the places of those that are.
	unknown []hooks.Transcript
	ticks   []int
	err     error

	revision int
}

// tickOff ticks the transcripts of some stores. One that has not changed since the last time is not listed again.
func (c *checklist) tickOff(stores transcript.Stores, lister Lister) []listing {
	listings := make([]listing, len(stores))
	var all sync.WaitGroup
	for i, store := range stores {
		all.Go(func() {
			revision := lister.Revision(store.Store)
			if listings[i] = c.last[store.Store]; revision == 0 || revision != listings[i].revision {
				listings[i] = c.list(store, lister)
				listings[i].revision = revision
			}
		})
	}
	all.Wait()
	c.last = map[hooks.Store]listing{}
	for i, l := range listings {
		c.last[stores[i].Store] = l
		for _, place := range l.ticks {
			c.ticks[place] = true
		}
	}
	return listings
}

func (c *checklist) list(store transcript.Store, lister Lister) (l listing) {
	var adding sync.Mutex
	l.unknown, l.err = lister.TranscriptsExcept(store.Store, func(t hooks.Transcript) bool {
		place, known := c.stamps[stamp(store.Agent, t)]
		if known {
			adding.Lock()
			defer adding.Unlock()
			l.ticks = append(l.ticks, place)
		}
		return known
	})
	return l
}
