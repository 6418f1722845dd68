package search

import (
	"context"
	"database/sql"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/paneward/paneward/app/internal/search/words"
)

// finder gathers the newest conversations that match a query. The full-text index
// names the passages that may, and each is then read to be sure.
type finder struct {
	ctx     context.Context
	tx      *sql.Tx
	request Request
	wanted  int

	texts  *sql.Stmt
	memory *memory
	found  map[int64]*evidence // by conversation
}

// evidence is why a conversation matches.
type evidence struct {
	best line
	// passage is the number of the one that has every term, if there is one.
	passage int64
	// passages counts those that were met on the way and seem to have every term.
	passages int
}

// candidate is a passage that may match.
type candidate struct{ passage, conversation int64 }

// find runs use with a finder that has found nothing yet.
func (ix *Index) find(ctx context.Context, r Request, use func(*finder) error) error {
	return ix.read(ctx, func(tx *sql.Tx) (err error) {
		f := finder{ctx: ctx, tx: tx, request: r, memory: &ix.memory, wanted: max(r.Limit, fewestRanked), found: map[int64]*evidence{}}
		if f.texts, err = tx.Prepare(selectTexts + `WHERE p.number = ?`); err != nil {
			return err
		}
		defer f.texts.Close()
		if err := ix.memory.refresh(tx, ix.Host.Home); err != nil {
			return err
		}
		ix.memory.turnTo(r.Query)
		return use(&f)
	})
}

func (f *finder) run() error {
	if f.sameAsLast() {
		return nil
	}
	switch err := f.together(); {
	case err == nil && len(f.found) >= f.wanted:
		f.memory.last, f.memory.lastFound = f.request, f.found
		return nil
	case err != nil || len(f.request.Query) == 1:
		return err
	}
	return f.apart()
}

// sameAsLast takes the last search's conversations, if this query only adds to that one and all of them still match.
// No newer one can, so finishing a word costs no look into the full-text index.
func (f *finder) sameAsLast() bool {
	last, q := f.memory.last, f.request.Query
	if len(f.memory.lastFound) != f.wanted || last.Agent != f.request.Agent || last.Dir != f.request.Dir || !q.Narrows(last.Query) {
		return false
	}
	found := maps.Clone(f.memory.lastFound)
	for conversation, was := range found {
		text, _ := f.withAllTerms(was.passage) // the search that follows meets any failure again
		if text == "" {
			return false
		}
		found[conversation] = &evidence{best: bestLine(text, q), passage: was.passage, passages: was.passages}
	}
	f.found = found
	return true
}

// together finds the conversations that have all terms in one passage.
func (f *finder) together() error {
	q := f.request.Query
	return f.eachCandidate(q, func(c candidate) error {
		if known := f.found[c.conversation]; known != nil {
			known.passages++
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
func (f *finder) apart() (err error) {
	const common = 500 // passages
	all := make([]sightings, len(f.request.Query))
	for i, term := range f.request.Query {
		if all[i], err = f.sight(term, common); err != nil || len(all[i].conversations) == 0 {
			return err
		}
	}
	slices.SortStableFunc(all, func(a, b sightings) int { return a.rarity() - b.rarity() })
	if !all[0].complete {
		if all[0], err = f.sight(all[0].term, math.MaxInt); err != nil {
			return err
		}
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
func (f *finder) passageWith(s sightings, conversation int64) (passage, error) {
	numbers := s.passages[conversation]
	if !s.complete {
		numbers = nil
		err := eachRow(f.tx, func(row scanner) error {
			numbers = append(numbers, 0)
			return scan(row, &numbers[len(numbers)-1])
		}, `SELECT number FROM passages WHERE conversation = ? ORDER BY heading, number DESC`, conversation)
		if err != nil {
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

// withAllTerms returns a passage if it has the whole query, and else "".
func (f *finder) withAllTerms(number int64) (passage, error) {
	if f.memory.lacking[number] {
		return "", nil
	}
	text, err := f.passage(number)
	if q := f.request.Query; err != nil || q.Count(string(text)) == len(q) {
		return text, err
	}
	f.memory.lacking[number] = true
	return "", nil
}

func (f *finder) passage(number int64) (passage, error) {
	if err := f.ctx.Err(); err != nil {
		return "", err
	}
	return f.memory.passage(f.texts, number)
}

// eachCandidate goes through the passages that have the tokens of some terms, the newest first.
func (f *finder) eachCandidate(q words.Query, use func(candidate) error) error {
	const columns = `SELECT p.number, p.conversation FROM `
	within := `true`
	if f.request.Agent != "" || f.request.Dir != "" {
		within = `EXISTS (SELECT 1 FROM conversations WHERE number = p.conversation AND ` + withinRequest + `)`
	}
	query := columns + `tokens CROSS JOIN passages p ON p.number = tokens.rowid WHERE tokens MATCH ?3 AND ` + within + ` ORDER BY tokens.rowid DESC`
	expression := f.expression(q)
	if expression == "" { // it is punctuation, or in most passages
		query = columns + `passages p WHERE ?3 = '' AND ` + within + ` ORDER BY p.number DESC`
	}
	return eachRow(f.tx, func(row scanner) error {
		var c candidate
		if err := scan(row, &c.passage, &c.conversation); err != nil {
			return err
		}
		return use(c)
	}, query, f.request.Agent, f.request.Dir, expression)
}

// expression asks FTS5 for the tokens of a query. No token has a quote in it, so none can become syntax.
func (f *finder) expression(q words.Query) string {
	var parts []string
	for _, term := range q {
		for _, token := range term.Tokens() {
			if !token.Prefix {
				parts = append(parts, `"`+token.Text+`"`)
			} else if !f.memory.common[token.Text] {
				parts = append(parts, `"`+token.Text+`"*`)
			}
		}
	}
	slices.Sort(parts)
	return strings.Join(slices.Compact(parts), " AND ")
}
