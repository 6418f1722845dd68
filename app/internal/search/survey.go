package search

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/paneward/paneward/app/internal/transcript"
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
		lister.Go(func() { now = ix.list(tx, known, time.UnixMilli(finished)) })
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
		switch {
		case forgotten[key]:
		case stamps[e.stamp]:
			delete(stamps, e.stamp)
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
		case slices.ContainsFunc(b.stale, func(s transcript.Source) bool { return s.Path == r.path && s.Size > 0 }):
			b.gone = append(b.gone, r) // its file now holds another conversation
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

func problem(what string, err error) string {
	cause, _, _ := strings.Cut(err.Error(), "\n")
	return what + " cannot be read, so the results may be out of date: " + cause
}
