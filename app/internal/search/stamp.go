package search

import (
	"database/sql"
	"fmt"
	"strconv"
	"strings"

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

// checklist is the index's stamps, each ticked once its transcript has been found unchanged.
type checklist struct {
	text   string        // as allStamps gave them
	stamps map[int64]int // with the place of each one's tick
	ticks  []bool
	last   map[hooks.Store]listing // by these stamps
}

// allStamps is SQL for the stamps as one text, which is much quicker to fetch than thousands of rows.
const allStamps = `(SELECT coalesce(group_concat(stamp, ' '), '') FROM conversations)`

// renew has the stamps as they are now, with no ticks.
func (c *checklist) renew(tx *sql.Tx) error {
	var text string
	if err := scan(tx.QueryRow(`SELECT coalesce(stamps, `+allStamps+`) FROM state`), &text); err != nil {
		return err
	}
	if text == c.text {
		clear(c.ticks)
		return nil
	}
	stamps := make(map[int64]int, strings.Count(text, " ")+1)
	for field := range strings.FieldsSeq(text) {
		stamp, err := strconv.ParseInt(field, 10, 64)
		if err != nil {
			return fmt.Errorf("%w: %w", errDamaged, err)
		}
		if _, again := stamps[stamp]; !again {
			stamps[stamp] = len(stamps)
		}
	}
	*c = checklist{text: text, stamps: stamps, ticks: make([]bool, len(stamps))}
	return nil
}

// tick reports whether the index has the stamp.
func (c *checklist) tick(stamp int64) bool {
	i, found := c.stamps[stamp]
	if found {
		c.ticks[i] = true
	}
	return found
}

func (c *checklist) ticked(stamp int64) bool {
	i, found := c.stamps[stamp]
	return found && c.ticks[i]
}

func (c *checklist) unticked() (stamps []int64) {
	for stamp, i := range c.stamps {
		if !c.ticks[i] {
			stamps = append(stamps, stamp)
		}
	}
	return stamps
}
