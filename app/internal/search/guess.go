package search

import (
	"cmp"
	"context"
	"iter"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/paneward/paneward/app/internal/search/words"
)

// mostGuesses is reached only at the start of a word. Further on, few letters can follow.
const mostGuesses = 20

// Guess lists what the text that has been typed may be after the next key, the likeliest first. It goes by
// what follows the last term in the newest passages that match, which are also the next search's to read.
func (ix *Index) Guess(ctx context.Context, typed string) (guesses []string, err error) {
	q, votes := words.Parse(typed), map[rune]int{}
	err = ix.find(ctx, Request{Query: q}, func(f *finder) error {
		return f.eachMatch(func(text passage) {
			for rest := range continuations(typed, q, text) {
				if next, _ := utf8.DecodeRuneInString(rest); unicode.IsPrint(next) {
					votes[unicode.ToLower(next)]++
				}
			}
		})
	})
	keys := slices.SortedFunc(maps.Keys(votes), func(a, b rune) int { return cmp.Or(votes[b]-votes[a], int(a-b)) })
	for _, key := range keys[:min(len(keys), mostGuesses)] {
		guesses = append(guesses, typed+string(key))
	}
	return guesses, err
}

// continuations yields the ways in which a text would have the typing go on.
func continuations(typed string, q words.Query, text passage) iter.Seq[string] {
	inPhrase, afterSpace := strings.Count(typed, `"`)%2 == 1, strings.HasSuffix(typed, " ")
	if len(q) == 0 || afterSpace && !inPhrase { // any word may come
		const sample = 200 // bytes
		return strings.FieldsSeq(string(text[:min(len(text), sample)]))
	}
	return func(yield func(string) bool) {
		for place := range q[len(q)-1].Places(string(text)) {
			rest, spaced := string(text[place.End:]), true
			if afterSpace {
				rest, spaced = strings.CutPrefix(rest, " ")
			}
			if spaced && !yield(rest) {
				return
			}
		}
	}
}

// eachMatch goes through the newest passages that have the whole query.
func (f *finder) eachMatch(use func(passage)) error {
	const most, mostOfOne = 300, 10 // passages in all, and of one conversation
	read, total := map[int64]int{}, 0
	return f.eachCandidate(f.request.Query, func(c candidate) error {
		if read[c.conversation]++; read[c.conversation] > mostOfOne {
			return errSeenEnough
		}
		if total++; total > most {
			return errEnough
		}
		text, err := f.withAllTerms(c.passage)
		use(text)
		return err
	})
}
