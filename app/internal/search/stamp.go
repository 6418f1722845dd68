package search

import (
	"database/sql"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/cespare/xxhash/v2"

	"github.com/paneward/paneward/app/internal/transcript"
	"github.com/paneward/paneward/hooks"
)

// stampOf changes whenever a transcript is written or moved. It is never 0.
func stampOf(s transcript.Source) int64 { return stamp(s.Store.Agent, s.Transcript) }

// stamp leaves out a file's id, for which it may have to be opened. Conversations in a database have no size, and share their path.
func stamp(agent *hooks.Agent, t hooks.Transcript) int64 {
	const prime = 0x100000001b3 // FNV's, which spreads one number before the next is mixed in
	name := int64(xxhash.Sum64String(agent.Name)*prime ^ xxhash.Sum64String(t.Path))
	if t.Size == 0 {
		name = name*prime ^ int64(xxhash.Sum64String(t.ID))
	}
	return ((name*prime^t.Size)*prime^t.Modified.UnixNano())<<1 | 1
}

// checklist is the index's stamps, each ticked once its transcript has been found unchanged. It is safe for concurrent use.
type checklist struct {
	stamps []int64 // sorted
	ticks  []atomic.Bool
}

// allStamps is SQL for the stamps as one text, which is much quicker to fetch than thousands of rows.
const allStamps = `(SELECT coalesce(group_concat(stamp, ' '), '') FROM conversations)`

func checklistOf(tx *sql.Tx) (checklist, error) {
	var list string
	if err := scan(tx.QueryRow(`SELECT coalesce(stamps, `+allStamps+`) FROM state`), &list); err != nil {
		return checklist{}, err
	}
	stamps := make([]int64, 0, strings.Count(list, " ")+1)
	for field := range strings.FieldsSeq(list) {
		stamp, err := strconv.ParseInt(field, 10, 64)
		if err != nil {
			return checklist{}, fmt.Errorf("%w: %w", errDamaged, err)
		}
		stamps = append(stamps, stamp)
	}
	slices.Sort(stamps)
	stamps = slices.Compact(stamps)
	return checklist{stamps, make([]atomic.Bool, len(stamps))}, nil
}

// tick reports whether the index has the stamp.
func (c checklist) tick(stamp int64) bool {
	i, found := slices.BinarySearch(c.stamps, stamp)
	if found {
		c.ticks[i].Store(true)
	}
	return found
}

func (c checklist) ticked(stamp int64) bool {
	i, found := slices.BinarySearch(c.stamps, stamp)
	return found && c.ticks[i].Load()
}
