// Package watch lists agents' stores again and again, and looks only at the files that the kernel says have changed.
//
// A listing is never older than the call that asks for it. Where the kernel can't
// promise that, as on a network disk, the store is walked each time.
package watch

import (
	"slices"
	"sync"

	"github.com/paneward/paneward/hooks"
)

// Listings remembers what some stores have. Its zero value is ready, and it takes one call at a time for each store.
type Listings struct {
	mu       sync.Mutex
	listings map[hooks.Store]*listing
}

// TranscriptsExcept is the store's own, but quicker from the second time on.
func (ls *Listings) TranscriptsExcept(store hooks.Store, known func(hooks.Transcript) bool) ([]hooks.Transcript, error) {
	if found, ok := ls.current(store).except(known); ok {
		return found, nil
	}
	return store.TranscriptsExcept(hooks.Except{Known: known})
}

// Revision is the same as before only if the store is. It is 0 for one that can't be watched.
func (ls *Listings) Revision(store hooks.Store) int {
	if l := ls.current(store); !l.blind {
		return l.revision
	}
	return 0
}

func (ls *Listings) current(store hooks.Store) *listing {
	l := ls.listingOf(store)
	if roots := store.Roots(); !slices.Equal(l.roots, roots) || !l.catchUp() {
		l.queue.close()
		l.fill(store, roots)
	}
	return l
}

func (ls *Listings) listingOf(store hooks.Store) *listing {
	ls.mu.Lock()
	defer ls.mu.Unlock()
	if ls.listings == nil {
		ls.listings = map[hooks.Store]*listing{}
	}
	if ls.listings[store] == nil {
		ls.listings[store] = &listing{}
	}
	return ls.listings[store]
}

// Close gives the watches back.
func (ls *Listings) Close() {
	for _, l := range ls.listings {
		l.queue.close()
	}
}
