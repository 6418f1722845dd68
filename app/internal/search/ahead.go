package search

import (
	"context"
)

// ReadAhead checks the passages that a request's search would have come to next, until ctx ends. It is for the
// pause between two keys: the next letter narrows the query, even an empty one, and its search then has to go further back.
func (ix *Index) ReadAhead(ctx context.Context, r Request) error {
	const most, mostOfOne = 300, 10 // passages in all, and of one conversation
	return ix.find(ctx, r, func(f *finder) error {
		read, total := map[int64]int{}, 0 // by conversation
		return f.eachCandidate(r.Query, func(c candidate) error {
			if read[c.conversation]++; read[c.conversation] > mostOfOne {
				return ctx.Err()
			}
			if total++; total > most {
				return errEnough
			}
			_, err := f.withAllTerms(c.passage)
			return err
		})
	})
}
