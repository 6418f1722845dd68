package search

import (
	"cmp"
	"database/sql"
	"errors"
	"io/fs"
	"maps"
	"os"
	"slices"
	"sort"
	"strings"
	"time"

	"github.com/paneward/paneward/app/internal/transcript"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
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

// surveyor works out a backlog. Every search has to wait for one, so a transcript
// that has not changed costs a stat and a tick on the checklist, and nothing else.
type surveyor struct {
	host      hooks.Host
	lister    Lister
	tx        *sql.Tx
	known     map[int64]transcript.Store
	checklist *checklist

	// changed has the transcripts that are not on the checklist.
	changed map[journal.Key]transcript.Source
	// partial has the stores of which a folder could not be read.
	partial map[hooks.Store]bool
	backlog
}

// survey compares the stores with the index. It also looks for the given sessions, which may have only paneward's copy left. db may be nil.
func (ix *Index) survey(db *journal.Store, also []journal.Key) (backlog, error) {
	s := surveyor{host: ix.Host, lister: ix.Lister, checklist: &ix.checklist, changed: map[journal.Key]transcript.Source{}, partial: map[hooks.Store]bool{}}
	s.listed = time.Now()
	err := ix.read(func(tx *sql.Tx) error {
		s.tx = tx
		return s.run(db, also)
	})
	s.stale = slices.Collect(maps.Values(s.changed))
	sort.Slice(s.stale, func(i, j int) bool { return s.stale[i].Modified.After(s.stale[j].Modified) })
	for _, source := range s.stale {
		s.bytes += source.Size
	}
	return s.backlog, err
}

func (s *surveyor) run(db *journal.Store, also []journal.Key) (err error) {
	var began, finished int64
	if err := scan(s.tx.QueryRow(`SELECT began, finished FROM state`), &began, &finished); err != nil {
		return err
	}
	s.before, s.unfinished = time.UnixMilli(began), began != finished || began == 0
	if s.known, err = knownStores(s.tx, s.host.Home); err != nil {
		return err
	}
	if err := s.checklist.renew(s.tx); err != nil {
		return err
	}
	sessions := activeSince(s.host, db, time.UnixMilli(finished))
	if err := s.list(s.stores(sessions)); err != nil {
		return err
	}
	for _, key := range also {
		sessions = append(sessions, journal.Session{Key: key, Resumable: true})
	}
	if err := s.lookFor(sessions); err != nil {
		return err
	}
	forgotten := forgottenIn(s.host)
	return errors.Join(s.dropForgotten(forgotten), s.followUnticked(forgotten))
}

// activeSince lists the journal's sessions, and lets those back in that the user has gone on with since forgetting them.
func activeSince(host hooks.Host, db *journal.Store, since time.Time) (sessions []journal.Session) {
	if db != nil {
		sessions, _ = db.ActiveSince(since) // a failure costs only the stores that nothing else names
	}
	for _, session := range sessions {
		recall(host, session)
	}
	return sessions
}

// stores are the usual ones, those that the index has met, and those of some sessions.
func (s *surveyor) stores(sessions []journal.Session) transcript.Stores {
	stores := transcript.StoresOf(s.host)
	for _, store := range s.known {
		stores.Add(store)
	}
	for _, session := range sessions {
		if agent, err := hooks.Lookup(session.Agent); err == nil {
			stores.Add(transcript.StoreOf(s.host.Home, agent, session.Launch.Env))
		}
	}
	return stores
}

func (s *surveyor) list(stores transcript.Stores) error {
	for i, l := range s.checklist.tickOff(stores, s.lister) {
		store := stores[i]
		if l.err != nil {
			s.partial[store.Store] = true
			s.problems = append(s.problems, problem("some conversations of "+store.Agent.Title, l.err))
		}
		for _, t := range l.unknown {
			if err := s.offer(transcript.Source{Store: store, Transcript: t}); err != nil {
				return err
			}
		}
	}
	return nil
}

// offer takes a transcript as changed, unless its conversation has a later copy. Of two links, always the same counts.
func (s *surveyor) offer(source transcript.Source) error {
	other, twice := s.changed[source.Key()]
	if !twice {
		r, unchanged, err := s.unchanged(source.Key())
		if err != nil {
			return err
		}
		if unchanged {
			other, twice = source.Store.Source(r.ID, r.path)
		}
	}
	if !twice || cmp.Or(source.Modified.Compare(other.Modified), strings.Compare(source.Path, other.Path)) > 0 {
		s.changed[source.Key()] = source
	}
	return nil
}

// unchanged reports whether a conversation's transcript has been found just as the index has it.
func (s *surveyor) unchanged(key journal.Key) (_ record, ticked bool, _ error) {
	if len(s.checklist.stamps) == 0 { // a first index need not ask thousands of times
		return record{}, false, nil
	}
	r, err := recordOf(s.tx, key)
	return r, s.checklist.ticked(r.stamp), err
}

// lookFor finds the transcripts that no store lists: one that only a hook told of, or paneward's copy of a deleted one.
func (s *surveyor) lookFor(sessions []journal.Session) error {
	for _, session := range sessions {
		if _, listed := s.changed[session.Key]; listed || !session.Resumable {
			continue
		}
		if _, unchanged, err := s.unchanged(session.Key); err != nil {
			return err
		} else if !unchanged {
			s.lookUp(session)
		}
	}
	return nil
}

func (s *surveyor) lookUp(session journal.Session) (found bool) {
	source, err := transcript.Of(s.host, session)
	if err == nil && !s.checklist.tick(stampOf(source)) {
		s.changed[session.Key] = source
	}
	return err == nil
}

// dropForgotten also finishes a Forget that was killed.
func (s *surveyor) dropForgotten(forgotten map[journal.Key]bool) error {
	for key := range forgotten {
		delete(s.changed, key)
		r, err := recordOf(s.tx, key)
		if err != nil {
			return err
		}
		if r.number != 0 {
			s.gone = append(s.gone, r)
		}
	}
	return nil
}

// followUnticked goes through the records whose transcripts have changed, or were not listed.
func (s *surveyor) followUnticked(forgotten map[journal.Key]bool) error {
	files := map[string]bool{}
	for _, source := range s.changed {
		files[source.Path] = source.Size > 0
	}
	follow := func(row scanner) error {
		r, err := scanRecord(row)
		source, listed := s.changed[r.Key]
		switch {
		case err != nil || forgotten[r.Key]:
		case listed && source.Size > r.size:
			s.bytes -= r.next
		case listed:
		case files[r.path] || !s.stillExists(r): // its file may hold another conversation now
			s.gone = append(s.gone, r)
		}
		return err
	}
	for _, stamp := range s.checklist.unticked() {
		if err := eachRow(s.tx, follow, selectRecords+`WHERE stamp = ?`, stamp); err != nil {
			return err
		}
	}
	return nil
}

// stillExists looks for a record's transcript. A folder that can't be read is no deletion.
func (s *surveyor) stillExists(r record) bool {
	store, known := s.known[r.store]
	if !known {
		return false
	}
	source, found := store.Source(r.ID, r.path)
	if found && stampOf(source) != r.stamp {
		s.changed[r.Key] = source
	}
	return found || s.lookUp(journal.Session{Key: r.Key}) || s.partial[store.Store] && !isDeleted(r.path)
}

func isDeleted(path string) bool {
	_, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist)
}

func problem(what string, err error) string {
	cause, _, _ := strings.Cut(err.Error(), "\n")
	return what + " cannot be read, so the results may be out of date: " + cause
}
