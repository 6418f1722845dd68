package search

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"github.com/paneward/paneward/app/internal/search/words"
)

// sightings is where one term may be.
type sightings struct {
	term words.Term
	// conversations is in order, the newest first.
	conversations []int64
	passages      map[int64][]int64 // by conversation
	// complete is false for a term so common that it is quicker to look for it in the texts.
	complete bool
}

// apart finds the conversations whose terms are spread out, as when one is in the title. It starts from the rarest term.
func (f *finder) apart() error {
	all, err := f.sightAll()
	if len(all) == 0 || err != nil {
		return err
	}
	for _, conversation := range all[0].conversations {
		lacks := func(s sightings) bool { return s.complete && s.passages[conversation] == nil }
		if f.found[conversation] != nil || slices.ContainsFunc(all, lacks) {
			continue
		}
		if err := f.confirm(conversation, all); err != nil || len(f.found) >= f.wanted {
			return err
		}
	}
	return nil
}

// sightAll puts the rarest term first. It returns none if a term is in no conversation that has yet to be found.
func (f *finder) sightAll() (all []sightings, err error) {
	const (
		common = 500 // passages
		// To look through that many conversations' texts takes longer than to list all of a common term's passages.
		manyConversations = 100
	)
	longestFirst := func(a, b words.Term) int { return cmp.Compare(b.Len(), a.Len()) }
	unfound := func(conversation int64) bool { return f.found[conversation] == nil }
	for _, term := range slices.SortedStableFunc(slices.Values(f.request.Query), longestFirst) {
		s, err := f.sight(term, common)
		if err != nil || s.complete && !slices.ContainsFunc(s.conversations, unfound) {
			return nil, err
		}
		all = append(all, s)
	}
	sort.SliceStable(all, func(i, j int) bool { return all[i].rarity() < all[j].rarity() })
	for i, s := range all {
		if !s.complete && (i == 0 || len(all[0].conversations) >= manyConversations && f.expression(words.Query{s.term}) != "") {
			if all[i], err = f.sight(s.term, math.MaxInt); err != nil {
				return nil, err
			}
		}
	}
	return all, nil
}

func (f *finder) sight(term words.Term, most int) (sightings, error) {
	s := sightings{term: term, passages: map[int64][]int64{}, complete: true}
	err := f.eachCandidate(words.Query{term}, func(c candidate) error {
		if most--; most < 0 {
			s.complete = false
			return errEnough
		}
		if s.passages[c.conversation] == nil {
			s.conversations = append(s.conversations, c.conversation)
		}
		s.passages[c.conversation] = append(s.passages[c.conversation], c.passage)
		return nil
	})
	return s, err
}

// rarity is lower for a rarer term. Of two common ones, the rarer is the one whose sightings reach further back.
func (s sightings) rarity() int {
	if s.complete {
		return len(s.conversations)
	}
	oldest := s.passages[s.conversations[len(s.conversations)-1]]
	return math.MaxInt32 + int(oldest[0])
}

// confirm adds a conversation if its text has each term.
func (f *finder) confirm(conversation int64, all []sightings) error {
	var found evidence
	var read []passage
	for _, s := range all {
		if slices.ContainsFunc(read, func(text passage) bool { return s.term.In(string(text)) }) {
			continue
		}
		text, err := f.passageWith(s, conversation)
		if err != nil || text == "" {
			return err
		}
		if best := bestLine(text, f.request.Query); best.weight > found.best.weight {
			found.best = best
		}
		read = append(read, text)
	}
	f.found[conversation] = &found
	return nil
}

// passageWith returns a conversation's newest passage that has a term, or "".
func (f *finder) passageWith(s sightings, conversation int64) (_ passage, err error) {
	numbers := s.passages[conversation]
	if !s.complete {
		if numbers, err = column(f.reader, `SELECT number FROM passages WHERE conversation = ? ORDER BY heading, number DESC`, conversation); err != nil {
			return "", err
		}
	}
	for _, number := range numbers {
		if text, err := f.passage(number); err != nil || s.term.In(string(text)) {
			return text, err
		}
	}
	return "", nil
}
