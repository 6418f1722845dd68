package searching

import (
	"context"
	"errors"
	"sync"

	"github.com/paneward/paneward/app/internal/search"
	"github.com/paneward/paneward/app/internal/search/words"
	"github.com/paneward/paneward/app/server/internal/store"
	"github.com/paneward/paneward/journal"
)

// mostHits is how many conversations the dialog lists: two screenfuls.
const mostHits = 24

// lookup holds the index open between keys. Its methods run outside Update, one at a time.
type lookup struct {
	place search.Place
	disk  store.Disk

	mu       sync.Mutex
	index    *search.Index
	progress search.Progress // when it was opened
	closed   bool
}

// answer is what one look into the index gave.
type answer struct {
	hits     []search.Hit
	sessions []journal.Session // those of the hits that the journal has
	progress search.Progress
	err      error
}

// find with reopen sees how far the indexer has come, and an index that has been built anew.
func (l *lookup) find(ctx context.Context, query words.Query, reopen bool) (a answer) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if reopen {
		l.release()
	}
	if l.closed {
		return answer{err: context.Canceled}
	}
	if l.index == nil {
		if l.index, a.err = l.place.Open(); a.err == nil {
			l.progress, a.err = l.index.Progress()
		}
	}
	if a.progress = l.progress; a.err == nil {
		a.hits, a.err = l.index.Search(ctx, search.Request{Query: query, Limit: mostHits})
	}
	switch {
	case errors.Is(a.err, search.ErrNoIndex):
		return answer{}
	case search.Unusable(a.err):
		l.release()
		return answer{err: errors.Join(a.err, l.place.Discard())}
	}
	a.sessions, _ = l.disk.Journal.SessionsOf(search.Keys(a.hits)) // without them a closed one shows as ended
	return a
}

func (l *lookup) readAhead(ctx context.Context, query words.Query) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.index != nil {
		_ = l.index.ReadAhead(ctx, search.Request{Query: query}) // the next find meets any failure again
	}
}

func (l *lookup) close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.release()
	l.closed = true
}

func (l *lookup) release() {
	if l.index != nil {
		_ = l.index.Close() // it has only been read
		l.index = nil
	}
}
