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

// Stores remembers what some stores have. Its zero value is ready, and it takes one call at a time for each store.
type Stores struct {
	mu       sync.Mutex
	listings map[hooks.Store]*listing
}

// TranscriptsExcept is the store's own, but quicker from the second time on.
func (ss *Stores) TranscriptsExcept(store hooks.Store, known func(hooks.Transcript) bool) ([]hooks.Transcript, error) {
	var roots []string
	found, err := store.TranscriptsExcept(hooks.Except{Known: known, Folder: func(path string) bool {
		roots = append(roots, path)
		return true
	}})
	if len(roots) == 0 { // it is a database, and that was all of it
		return found, err
	}
	l := ss.listingOf(store)
	if !slices.Equal(l.roots, roots) || !l.catchUp() {
		l.queue.close()
		l.fill(store, roots)
	}
	if found, ok := l.except(known); ok {
		return found, nil
	}
	return store.TranscriptsExcept(hooks.Except{Known: known})
}

func (ss *Stores) listingOf(store hooks.Store) *listing {
	ss.mu.Lock()
	defer ss.mu.Unlock()
	if ss.listings == nil {
		ss.listings = map[hooks.Store]*listing{}
	}
	if ss.listings[store] == nil {
		ss.listings[store] = &listing{}
	}
	return ss.listings[store]
}

// Close gives the watches back.
func (ss *Stores) Close() {
	for _, l := range ss.listings {
		l.queue.close()
	}
}
