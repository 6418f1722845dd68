package search

import (
	"cmp"
	"database/sql"
	"hash/crc32"
	"strings"
	"sync"
	"time"

	"github.com/paneward/paneward/app/internal/transcript"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/restore/kept"
)

// listing is every conversation that there is now.
type listing struct {
	sources map[journal.Key]*entry
	// partial has the stores of which a folder could not be read.
	partial  map[hooks.Store]bool
	problems []string
}

// entry is a Source in a tenth of the room, as there are thousands.
type entry struct {
	store      *transcript.Store
	transcript *hooks.Transcript
	stamp      int64
}

func (e entry) source() transcript.Source {
	return transcript.Source{Store: *e.store, Transcript: *e.transcript}
}

// stampOf changes whenever a transcript is written or moved. It is never 0.
func stampOf(s transcript.Source) int64 { return new(stamper).stamp(s) }

// stamper makes many stamps with one buffer.
type stamper []byte

func (b *stamper) stamp(s transcript.Source) int64 {
	const prime = 0x100000001b3 // FNV's, which spreads one number before the next is mixed in
	*b = append(append(append((*b)[:0], s.Store.Agent.Name...), s.ID...), s.Path...)
	name := int64(crc32.ChecksumIEEE(*b))
	return ((name*prime^s.Size)*prime^s.Modified.UnixNano())<<1 | 1
}

// list goes through the usual stores, the known ones and those of the sessions that were active since a time.
func (p Place) list(tx *sql.Tx, known map[int64]transcript.Store, since time.Time) listing {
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

	now := listStores(tx, stores)
	for _, key := range kept.In(p.Host).Keys() {
		recent = append(recent, journal.Session{Key: key, Resumable: true})
	}
	for _, s := range recent {
		if _, listed := now.sources[s.Key]; !listed && s.Resumable {
			if source, err := transcript.Of(p.Host, s); err == nil {
				now.sources[s.Key] = &entry{&source.Store, &source.Transcript, stampOf(source)}
			}
		}
	}
	return now
}

func listStores(tx *sql.Tx, stores transcript.Stores) listing {
	lists, failures := make([][]entry, len(stores)), make([]error, len(stores))
	var all sync.WaitGroup
	for i := range stores {
		all.Go(func() { lists[i], failures[i] = listStore(tx, &stores[i]) })
	}
	all.Wait()

	count := 0
	for _, list := range lists {
		count += len(list)
	}
	now := listing{sources: make(map[journal.Key]*entry, count), partial: map[hooks.Store]bool{}}
	for i, store := range stores {
		if failures[i] != nil {
			now.partial[store.Store] = true
			now.problems = append(now.problems, problem("some conversations of "+store.Agent.Title, failures[i]))
		}
		for j, e := range lists[i] {
			key := journal.Key{Agent: store.Agent.Name, ID: e.transcript.ID}
			if other := now.sources[key]; other == nil || supersedes(e.transcript, other.transcript) {
				now.sources[key] = &lists[i][j]
			}
		}
	}
	return now
}

// supersedes picks of two copies the later, and of two links always the same.
func supersedes(t, other *hooks.Transcript) bool {
	return cmp.Or(t.Modified.Compare(other.Modified), strings.Compare(t.Path, other.Path)) > 0
}

// listStore takes from the index the ids that are not in the files' names. An old Gemini CLI's has to be parsed whole for its id.
func listStore(tx *sql.Tx, store *transcript.Store) ([]entry, error) {
	var stamps stamper
	indexed := sync.OnceValue(func() map[string]record { return recordsByPath(tx, store.Agent.Name) })
	all, err := store.TranscriptsRecalling(func(t hooks.Transcript) string {
		r := indexed()[t.Path]
		if t.ID = r.ID; stamps.stamp(transcript.Source{Store: *store, Transcript: t}) != r.stamp {
			return ""
		}
		return r.ID
	})
	entries := make([]entry, len(all))
	for i := range all {
		entries[i] = entry{store, &all[i], stamps.stamp(transcript.Source{Store: *store, Transcript: all[i]})}
	}
	return entries, err
}

// recordsByPath fills in only ids and stamps. What it fails to fetch is read from the transcripts.
func recordsByPath(tx *sql.Tx, agent string) map[string]record {
	records := map[string]record{}
	_ = eachRow(tx, func(row scanner) error {
		var r record
		err := scan(row, &r.path, &r.ID, &r.stamp)
		records[r.path] = r
		return err
	}, `SELECT path, id, stamp FROM conversations WHERE agent = ?`, agent)
	return records
}
