package search

import (
	"context"
	"database/sql"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/paneward/paneward/app/internal/transcript"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/restore/kept"
)

// smallBacklog is as many bytes of transcripts as are read before the user notices.
const smallBacklog = 8 << 20

// Update brings the index up to date, and creates it if need be. It waits for another that is under way.
func (p Place) Update() error {
	return p.write(wait, func(ix *Index) error {
		// A journal that can't be read costs only the stores that nothing else names, and every other command tells of it.
		db, err := journal.OpenReadOnly(p.Host.StateDir)
		if err == nil {
			defer db.Close()
		}
		b, err := ix.survey(db, kept.In(p.Host).Keys())
		if err != nil {
			return err
		}
		return ix.apply(b)
	})
}

// ErrBehind means that the index lacks more than SearchNow will read, or that another process is updating it.
var ErrBehind = errors.New("the search index is out of date")

// SearchNow is Search on the stores as they are now. It reads a few new turns itself. The problems are as those of Progress.
// db may be nil.
func (ix *Index) SearchNow(ctx context.Context, r Request, db *journal.Store) (hits []Hit, problems []string, err error) {
	ix.memory.before = nil // they would sway the ranking, and a script expects the same answer each time
	// The survey usually shows that the search's results stand.
	var search sync.WaitGroup
	var failure error
	search.Go(func() { hits, failure = ix.Search(ctx, r) })
	b, err := ix.survey(db, nil)
	search.Wait()
	switch {
	case err != nil:
		return nil, nil, err
	case b.empty():
		// Another process may have caught up between the search's look at the index and the survey's.
		if now, _ := ix.Version(); failure == nil && now != ix.memory.version {
			hits, failure = ix.Search(ctx, r)
		}
		return hits, b.problems, failure
	case b.bytes > smallBacklog || len(b.gone) > 0:
		return nil, nil, ErrBehind
	}
	if err := ix.locked(giveUp, func() error { return ix.apply(b) }); errors.Is(err, errLocked) {
		return nil, nil, ErrBehind
	} else if err != nil {
		return nil, nil, err
	}
	progress, err := ix.Progress()
	if err == nil {
		hits, err = ix.Search(ctx, r)
	}
	return hits, progress.Problems, err
}

// apply needs the lock. Each commit leaves the index right for all that it has, so a kill costs only the last batch.
func (ix *Index) apply(b backlog) error {
	err := ix.change(func(tx *sql.Tx) error {
		for _, r := range b.gone {
			if err := r.drop(tx); err != nil {
				return err
			}
		}
		_, err := tx.Exec(`UPDATE state SET began = ?1, finished = min(finished, ?1 - 1), done = 0, total = ?2`, millis(b.listed), b.bytes)
		return err
	})
	if err != nil {
		return err
	}

	// A search goes through the passages from the highest number down. What was written since the last
	// update goes on top, the newest last. The past, as at the first update, goes below, the newest first.
	const clockSlack = time.Minute
	past := slices.IndexFunc(b.stale, func(s transcript.Source) bool {
		return b.before.UnixMilli() == 0 || s.Modified.Before(b.before.Add(-clockSlack))
	})
	if past < 0 {
		past = len(b.stale)
	}
	slices.Reverse(b.stale[:past])
	u := updater{ix: ix, problems: b.problems, forgotten: forgottenIn(ix.Host)}
	if err := u.index(b.stale[:past], onTop); err != nil {
		return err
	}
	if err := u.index(b.stale[past:], below); err != nil {
		return err
	}

	if err := ix.tidy(); err != nil {
		return err
	}
	const mostProblems = 5
	_, err = ix.db.Exec(`UPDATE state SET finished = began, problems = ?, stamps = `+allStamps, strings.Join(u.problems[:min(len(u.problems), mostProblems)], "\n"))
	return err
}

// change runs use in one transaction.
func (ix *Index) change(use func(*sql.Tx) error) error {
	tx, err := ix.db.Begin()
	if err != nil {
		return err
	}
	if err := use(tx); err != nil {
		return errors.Join(err, tx.Rollback())
	}
	return tx.Commit()
}

// updater reads transcripts, and writes them in batches.
type updater struct {
	ix        *Index
	forgotten map[journal.Key]bool
	packer    packer
	problems  []string
}

func (u *updater) index(sources []transcript.Source, to end) error {
	b := batch{end: to}
	for _, s := range sources {
		// The survey may be older than the lock, and so than another's update or a forget.
		var r record
		err := u.ix.read(func(tx *sql.Tx) (err error) {
			r, err = recordOf(tx, s.Key())
			return err
		})
		if err != nil {
			return err
		}
		for r.stamp != stampOf(s) && !u.forgotten[s.Key()] {
			next, err := readPart(s, r, &u.packer)
			if err != nil {
				u.problems = append(u.problems, problem("session "+s.ID, err))
				break
			}
			// A long transcript comes in several parts, and the next has to know its record's number.
			if b.add(next); b.full() || next.record.stamp == 0 {
				if err := u.ix.change(b.write); err != nil {
					return err
				}
			}
			r = next.record
		}
	}
	return u.ix.change(b.write)
}
