package searching

import (
	"context"
	"errors"
	"slices"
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
	// stored has the record of each hit so far. Whatever changes later, the server has in memory.
	stored map[journal.Key]journal.Session
	closed bool
}

// answer is what one look into the index gave.
type answer struct {
	hits     []search.Hit
	sessions []journal.Session // one for each hit
	progress search.Progress
	version  int64 // of the index
	// missing means that there is no index.
	missing bool
	err     error
}

// find with reopen sees how far the indexer has come, and an index that has been built anew.
func (l *lookup) find(ctx context.Context, typed string, reopen bool) (a answer) {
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
		a.version, a.err = l.index.Version()
	}
	if a.err == nil {
		a.hits, a.err = l.index.Search(ctx, search.Request{Query: words.Parse(typed), Limit: mostHits})
	}
	switch {
	case errors.Is(a.err, search.ErrNoIndex):
		return answer{missing: true}
	case search.Unusable(a.err):
		l.release()
		return answer{err: errors.Join(a.err, l.place.Discard())}
	}
	a.sessions = l.sessionsOf(a.hits)
	return a
}

func (l *lookup) sessionsOf(hits []search.Hit) []journal.Session {
	met := func(key journal.Key) bool { _, ok := l.stored[key]; return ok }
	if keys := slices.DeleteFunc(search.Keys(hits), met); len(keys) > 0 {
		found, _ := l.disk.Journal.SessionsOf(keys) // without them a closed one shows as ended
		for _, s := range found {
			l.stored[s.Key] = s
		}
	}
	sessions := make([]journal.Session, len(hits))
	for i, hit := range hits {
		if !met(hit.Key) {
			l.stored[hit.Key] = hit.Unrecorded()
		}
		sessions[i] = l.stored[hit.Key]
	}
	return sessions
}

// outdates reports whether the index has changed since an answer, as by a `forget` in another terminal.
func (l *lookup) outdates(a answer) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.index == nil || a.err != nil {
		return false
	}
	now, err := l.index.Version()
	return err == nil && now != a.version
}

func (l *lookup) guess(ctx context.Context, typed string) (guesses []string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.index != nil {
		guesses, _ = l.index.Guess(ctx, typed) // the next find meets any failure again
	}
	return guesses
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
