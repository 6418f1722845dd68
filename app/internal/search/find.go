package search

import (
	"context"
	"maps"
	"slices"
)

// finder gathers the newest conversations that match a query. The full-text index
// names the passages that may, and each is then read to be sure.
type finder struct {
	ctx     context.Context
	reader  *reader
	request Request
	wanted  int

	memory *memory
	found  matches
}

// matches are by conversation.
type matches map[int64]*evidence

// evidence is why a conversation matches.
type evidence struct {
	best line
	// passage is the number of the one that has every term, if there is one.
	passage int64
	// passages counts those that were met on the way and seem to have every term.
	passages int
}

// find runs use with a finder that has found nothing yet.
func (ix *Index) find(ctx context.Context, r Request, use func(*finder) error) error {
	return ix.reader.snapshot(ix.db, func() error {
		if err := ix.memory.refresh(&ix.reader, ix.Host.Home); err != nil {
			return err
		}
		return use(&finder{ctx: ctx, reader: &ix.reader, request: r, memory: &ix.memory, wanted: max(r.Limit, fewestRanked), found: matches{}})
	})
}

// conversations lists the numbers of those to be ranked.
func (f *finder) conversations() (numbers []int64, err error) {
	if r := f.request; len(r.Query) == 0 {
		return column(f.reader, `SELECT number FROM conversations WHERE prompted AND NOT aside AND `+withinRequest+` ORDER BY active DESC LIMIT ?3`, r.Agent, r.Dir, r.Limit)
	}
	err = f.run()
	return slices.Collect(maps.Keys(f.found)), err
}

func (f *finder) run() error {
	if f.sameAsBefore() {
		return nil
	}
	switch err := f.together(); {
	case err == nil && len(f.found) >= f.wanted:
		f.memory.keep(f.request, f.found)
		return nil
	case err != nil || len(f.request.Query) == 1:
		return err
	}
	return f.apart()
}

// sameAsBefore takes an earlier search's conversations, if this query only adds to that one and all of them still match.
// No newer one can, so finishing a word costs no look into the full-text index.
func (f *finder) sameAsBefore() bool {
	found := maps.Clone(f.memory.foundBefore(f.request))
	if len(found) != f.wanted {
		return false
	}
	for conversation, was := range found {
		text, _ := f.withAllTerms(was.passage) // the search that follows meets any failure again
		if text == "" {
			return false
		}
		found[conversation] = &evidence{best: bestLine(text, f.request.Query), passage: was.passage, passages: was.passages}
	}
	f.found = found
	return true
}

// together finds the conversations that have all terms in one passage.
func (f *finder) together() error {
	q := f.request.Query
	return f.eachCandidate(q, func(c candidate) error {
		if known := f.found[c.conversation]; known != nil {
			if known.passages++; known.passages > mostCounted {
				return errSeenEnough
			}
			return nil
		}
		if len(f.found) >= f.wanted {
			return errEnough
		}
		text, err := f.withAllTerms(c.passage)
		if text != "" {
			f.found[c.conversation] = &evidence{best: bestLine(text, q), passage: c.passage, passages: 1}
		}
		return err
	})
}

// withAllTerms returns a passage if it has the whole query, and else "".
func (f *finder) withAllTerms(number int64) (passage, error) {
	q := f.request.Query
	if lacked := f.memory.lacks[number]; lacked != nil && q.Narrows(lacked) {
		return "", nil
	}
	text, err := f.passage(number)
	if err != nil || q.In(string(text)) {
		return text, err
	}
	f.memory.lacks[number] = q
	return "", nil
}

func (f *finder) passage(number int64) (passage, error) {
	if err := f.ctx.Err(); err != nil {
		return "", err
	}
	return f.memory.passage(f.reader, number)
}
