package search

import (
	"cmp"
	"context"
	"database/sql"
	"math"
	"sort"
	"time"

	"github.com/paneward/paneward/app/internal/search/words"
	"github.com/paneward/paneward/app/internal/transcript"
	"github.com/paneward/paneward/journal"
)

// Request asks for at most Limit conversations. With no terms it gets the newest.
type Request struct {
	Query words.Query
	// Agent and Dir, if set, keep to one agent, and to a folder with those below it.
	Agent, Dir string
	Limit      int
}

// withinRequest is true of a conversation that a Request's Agent, as ?1, and Dir, as ?2, let through.
const withinRequest = `?1 IN ('', agent) AND (?2 = '' OR instr(dir || '/', rtrim(?2, '/') || '/') = 1)`

// Hit is a conversation that matches. Its text is not yet safe to print.
type Hit struct {
	journal.Key
	Title, Dir, Branch string
	LastActive         time.Time
	// Snippet is the line that matches best, and Message all of the message that has it.
	Snippet, Message string

	store transcript.Store
	path  string
	score float64
}

// Source finds the conversation's transcript, which may have moved or gone since it was indexed.
func (h Hit) Source() (transcript.Source, bool) { return h.store.Source(h.ID, h.path) }

// Unrecorded is how a conversation that the journal lacks is listed: as one that has ended.
func (h Hit) Unrecorded() journal.Session {
	return journal.Session{Key: h.Key, Phase: journal.Ended, Launch: journal.Launch{Dir: h.Dir}}
}

// Keys names the conversations of some hits.
func Keys(hits []Hit) []journal.Key {
	keys := make([]journal.Key, len(hits))
	for i, hit := range hits {
		keys[i] = hit.Key
	}
	return keys
}

// fewestRanked is the least number of conversations that are ranked. To rank every one that has a common word would take far longer.
const fewestRanked = 24

// Search returns the best of the newest conversations that match, the best first.
func (ix *Index) Search(ctx context.Context, r Request) (hits []Hit, err error) {
	err = ix.find(ctx, r, func(f *finder) error {
		now := time.Now()
		conversations, err := f.conversations()
		if err != nil {
			return err
		}
		for _, number := range conversations {
			rec, err := ix.memory.record(f.reader, number)
			if err != nil {
				return err
			}
			store, known := ix.memory.stores[rec.store]
			if !known {
				continue
			}
			hit := Hit{Key: rec.Key, Title: rec.title, Dir: rec.dir, Branch: rec.branch, LastActive: time.UnixMilli(rec.active).UTC(), store: store, path: rec.path}
			if why := f.found[number]; why != nil {
				hit.Snippet, hit.Message, hit.score = why.best.snippet(), why.best.text, score(hit, *why, r.Query, now)
			}
			hits = append(hits, hit)
		}
		return nil
	})
	sort.Slice(hits, func(i, j int) bool {
		a, b := &hits[i], &hits[j]
		return cmp.Or(cmp.Compare(b.score, a.score), b.LastActive.Compare(a.LastActive), cmp.Compare(a.ID, b.ID)) < 0
	})
	return hits[:min(len(hits), r.Limit)], err
}

// mostCounted is the number of matching passages beyond which a conversation ranks no higher.
const mostCounted = 15

// score weighs relevance against age. A title with the terms in it makes up for about a month.
func score(h Hit, why evidence, q words.Query, now time.Time) float64 {
	share := func(text string) float64 { return float64(q.Count(text)) / float64(len(q)) }
	relevance := why.best.weight + share(h.Title) + share(h.Branch)/2 + math.Log2(1+float64(min(why.passages, mostCounted)))/8
	days := max(0, now.Sub(h.LastActive).Hours()/24)
	return relevance - math.Log2(1+days)/5
}

// Stores lists the usual stores, and any others that the index has met.
func (p Place) Stores() transcript.Stores {
	stores := transcript.StoresOf(p.Host)
	ix, err := p.Open()
	if err != nil {
		return stores
	}
	defer ix.Close()
	_ = ix.read(func(tx *sql.Tx) error { // the next search mends a damaged one
		known, err := knownStores(tx, p.Host.Home)
		for _, store := range known {
			stores.Add(store)
		}
		return err
	})
	return stores
}
