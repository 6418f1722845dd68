package search

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"sort"
	"strings"

	"github.com/paneward/paneward/app/internal/search/words"
)

// candidate is a passage that may match.
type candidate struct{ passage, conversation int64 }

// errSeenEnough tells eachCandidate that it may leave out the rest of a conversation, and is no failure.
var errSeenEnough = errors.New("enough of this conversation")

// eachCandidate goes through the passages that have the tokens of some terms, the newest first.
func (f *finder) eachCandidate(q words.Query, use func(candidate) error) error {
	// A long conversation has a common word in thousands of passages, and it is quicker to ask again from below
	// them. That is not so for the start of a word, for which FTS5 does most of its work before the first row.
	const mostUnwanted = 50
	expression := f.expression(q)
	mayLeap := !strings.Contains(expression, "*")
	for from := int64(math.MaxInt64); ; {
		var c candidate
		unwanted := 0 // in a row
		err := eachRow(f.reader, func(row scanner) error {
			if err := cmp.Or(f.ctx.Err(), scan(row, &c.passage, &c.conversation)); err != nil {
				return err
			}
			if err := use(c); !errors.Is(err, errSeenEnough) {
				unwanted = 0
				return err
			}
			if unwanted++; mayLeap && unwanted == mostUnwanted {
				return errEnough
			}
			return nil
		}, f.selectCandidates(expression), f.request.Agent, f.request.Dir, expression, from)
		if err != nil || !mayLeap || unwanted < mostUnwanted {
			return err
		}
		const nextOfAnother = `SELECT coalesce(max(number), 0) FROM passages WHERE number < ? AND +conversation <> ?`
		if err := oneRow(f.reader, func(row scanner) error { return scan(row, &from) }, nextOfAnother, c.passage, c.conversation); err != nil {
			return err
		}
	}
}

// selectCandidates takes the request's Agent and Dir, the expression, and the highest number.
func (f *finder) selectCandidates(expression string) string {
	const columns = `SELECT p.number, p.conversation FROM `
	within := `true`
	if f.request.Agent != "" || f.request.Dir != "" {
		within = `EXISTS (SELECT 1 FROM conversations WHERE number = p.conversation AND ` + withinRequest + `)`
	}
	if expression == "" { // it is punctuation, or in most passages
		return columns + `passages p WHERE p.number <= ?4 AND ` + within + ` ORDER BY p.number DESC`
	}
	return columns + `tokens CROSS JOIN passages p ON p.number = tokens.rowid WHERE tokens MATCH ?3 AND tokens.rowid <= ?4 AND ` + within + ` ORDER BY tokens.rowid DESC`
}

// expression asks FTS5 for the tokens of a query that narrow it most. No token has a quote in it, so none can become syntax.
func (f *finder) expression(q words.Query) string {
	const mostTokens = 6 // each costs FTS5 as long as reading a few passages, and a URL has dozens
	var rare, common []words.Token
	for _, term := range q {
		for _, token := range term.Tokens() {
			switch {
			case f.memory.common[token.OrStart] || slices.Contains(rare, token):
			case f.memory.common[token.Text]:
				common = append(common, token)
			default:
				rare = append(rare, token)
			}
		}
	}
	if len(rare) == 0 {
		rare = common
	}
	sort.SliceStable(rare, func(i, j int) bool { return rare[i].Rarity() > rare[j].Rarity() })
	var parts []string
	for _, token := range rare[:min(len(rare), mostTokens)] {
		if token.OrStart == "" {
			parts = append(parts, `"`+token.Text+`"`)
		} else {
			parts = append(parts, `("`+token.Text+`" OR "`+token.OrStart+`"*)`)
		}
	}
	return strings.Join(parts, " AND ")
}
