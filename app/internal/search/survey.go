package search

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/paneward/paneward/app/internal/transcript"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/restore/kept"
)

// backlog is how the stores differ from the index.
type backlog struct {
	listed time.Time
	// before is when the update before this one listed them.
	before time.Time
	// stale are the transcripts that are new or have changed, the newest first.
	stale []transcript.Source
	gone  []record
	// bytes is about how much there is to read.
	bytes    int64
	problems []string
	// unfinished means that the last update was killed, or is still running.
	unfinished bool
}

func (b backlog) empty() bool { return len(b.stale)+len(b.gone) == 0 && !b.unfinished }

// stampOf changes whenever a transcript is written or moved. It is never 0.
func stampOf(s transcript.Source) int64 {
	const prime = 0x100000001b3 // FNV's, which spreads one number before the next is mixed in
	name := int64(crc32.ChecksumIEEE([]byte(s.Store.Agent.Name + s.ID + s.Path)))
	return ((name*prime^s.Size)*prime^s.Modified.UnixNano())<<1 | 1
}

// listing is every conversation that there is now.
type listing struct {
	sources map[journal.Key]entry
	// partial has the stores of which a folder could not be read.
	partial  map[hooks.Store]bool
	problems []string
}

// entry is a Source in a tenth of the room, as there are thousands.
type entry struct {
	store      *transcript.Store
	transcript *hooks.Transcript
}

func (e entry) source() transcript.Source {
	return transcript.Source{Store: *e.store, Transcript: *e.transcript}
}

// survey compares the stores with the index. It opens no transcript that both have.
func (ix *Index) survey() (b backlog, err error) {
	b.listed = time.Now()
	err = ix.read(context.Background(), func(tx *sql.Tx) error {
		var began, finished int64
		if err := scan(tx.QueryRow(`SELECT began, finished FROM state`), &began, &finished); err != nil {
			return err
		}
		b.before, b.unfinished = time.UnixMilli(began), began != finished || began == 0
		known, err := knownStores(tx, ix.Host.Home)
		if err != nil {
			return err
		}
		var now listing
		var lister sync.WaitGroup
		lister.Go(func() { now = ix.list(known, time.UnixMilli(finished)) })
		stamps, err := stampsIn(tx)
		if lister.Wait(); err != nil {
			return err
		}
		return b.compare(tx, now, stamps, known, forgottenIn(ix.Host))
	})
	slices.SortFunc(b.stale, func(a, b transcript.Source) int { return b.Modified.Compare(a.Modified) })
	return b, err
}

// stampsIn fetches the stamps as one row, which is much quicker than thousands.
func stampsIn(tx *sql.Tx) (map[int64]bool, error) {
	var list string
	if err := scan(tx.QueryRow(`SELECT coalesce(group_concat(stamp, ' '), '') FROM conversations`), &list); err != nil {
		return nil, err
	}
	stamps := make(map[int64]bool, len(list)/20)
	for field := range strings.FieldsSeq(list) {
		stamp, err := strconv.ParseInt(field, 10, 64)
		if err != nil {
			return nil, fmt.Errorf("%w: %w", errDamaged, err)
		}
		stamps[stamp] = true
	}
	return stamps, nil
}

func (b *backlog) compare(tx *sql.Tx, now listing, stamps map[int64]bool, known map[int64]transcript.Store, forgotten map[journal.Key]bool) error {
	b.problems = now.problems
	add := func(s transcript.Source) {
		b.stale, b.bytes = append(b.stale, s), b.bytes+s.Size
	}
	for key, e := range now.sources {
		switch stamp := stampOf(e.source()); {
		case forgotten[key]:
		case stamps[stamp]:
			delete(stamps, stamp)
		default:
			add(e.source())
		}
	}
	// The records that are left have changed, or were not listed.
	sort := func(row scanner) error {
		r, err := scanRecord(row)
		if err != nil {
			return err
		}
		e, listed := now.sources[r.Key]
		store, isKnown := known[r.store]
		switch {
		case forgotten[r.Key] || !listed && !isKnown:
			b.gone = append(b.gone, r)
		case listed && e.transcript.Size > r.size:
			b.bytes -= r.next
		case listed:
		default: // as for a transcript that only a hook told of
			if s, found := store.Source(r.ID, r.path); found && stampOf(s) != r.stamp {
				add(s)
			} else if !found && (!now.partial[store.Store] || isDeleted(r.path)) {
				b.gone = append(b.gone, r)
			}
		}
		return nil
	}
	for stamp := range stamps {
		if err := eachRow(tx, sort, selectRecords+`WHERE stamp = ?`, stamp); err != nil {
			return err
		}
	}
	return nil
}

func isDeleted(path string) bool {
	_, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist)
}

// list goes through the usual stores, the known ones and those of the sessions that were active since a time.
func (p Place) list(known map[int64]transcript.Store, since time.Time) listing {
	stores := transcript.StoresOf(p.Host)
	for _, store := range known {
		stores.Add(store)
	}
	var recent []journal.Session
	// A journal that can't be read costs only the stores that nothing else names, and every other command tells of it.
	if db, err := journal.OpenReadOnly(p.Host.StateDir); err == nil {
		recent, _ = db.ActiveSince(since)
		_ = db.Close()
	}
	for _, s := range recent {
		if agent, err := hooks.Lookup(s.Agent); err == nil {
			stores.Add(transcript.StoreOf(p.Host.Home, agent, s.Launch.Env))
			recall(p.Host, s)
		}
	}

	now := listStores(stores)
	for _, key := range kept.In(p.Host).Keys() {
		recent = append(recent, journal.Session{Key: key, Resumable: true})
	}
	for _, s := range recent {
		if _, listed := now.sources[s.Key]; !listed && s.Resumable {
			if source, err := transcript.Of(p.Host, s); err == nil {
				now.sources[s.Key] = entry{&source.Store, &source.Transcript}
			}
		}
	}
	return now
}

func listStores(stores transcript.Stores) listing {
	lists, failures := make([][]hooks.Transcript, len(stores)), make([]error, len(stores))
	var all sync.WaitGroup
	for i, store := range stores {
		all.Go(func() { lists[i], failures[i] = store.Transcripts() })
	}
	all.Wait()

	count := 0
	for _, list := range lists {
		count += len(list)
	}
	now := listing{sources: make(map[journal.Key]entry, count), partial: map[hooks.Store]bool{}}
	for i, store := range stores {
		if failures[i] != nil {
			now.partial[store.Store] = true
			now.problems = append(now.problems, problem("some conversations of "+store.Agent.Title, failures[i]))
		}
		for j := range lists[i] {
			t := &lists[i][j]
			key := journal.Key{Agent: store.Agent.Name, ID: t.ID}
			// Of two copies the later counts, and of two links always the same.
			if other, twice := now.sources[key]; !twice || cmp.Or(t.Modified.Compare(other.transcript.Modified), strings.Compare(t.Path, other.transcript.Path)) > 0 {
				now.sources[key] = entry{&stores[i], t}
			}
		}
	}
	return now
}

func problem(what string, err error) string {
	cause, _, _ := strings.Cut(err.Error(), "\n")
	return what + " cannot be read, so the results may be out of date: " + cause
}
