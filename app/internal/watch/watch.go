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
	var roots []string
	found, err := store.TranscriptsExcept(hooks.Except{Known: known, Folder: func(path string) bool {
		roots = append(roots, path)
		return true
	}})
	if len(roots) == 0 { // it is a database, and that was all of it
		return found, err
	}
	l := ls.listingOf(store)
	if !slices.Equal(l.roots, roots) || !l.catchUp() {
		l.queue.close()
		l.fill(store, roots)
	}
	if found, ok := l.except(known); ok {
		return found, nil
	}
	return store.TranscriptsExcept(hooks.Except{Known: known})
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
