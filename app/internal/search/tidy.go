package search

import (
	"database/sql"
	"maps"
	"slices"
	"strings"

	"github.com/paneward/paneward/app/internal/search/words"
)

// tidy merges the full-text index into one piece: if it has grown by a quarter, since that makes it
// quicker, and if conversations were dropped, since only that takes their words out of the file.
func (ix *Index) tidy() error {
	const fewest = 1000 // passages, below which any search is quick
	var remnants bool
	var tidied, count int
	if err := scan(ix.db.QueryRow(`SELECT remnants, tidied, (SELECT count(*) FROM passages) FROM state`), &remnants, &tidied, &count); err != nil {
		return err
	}
	if !remnants && count < max(fewest, tidied+tidied/4) {
		return nil
	}
	err := ix.change(func(tx *sql.Tx) (err error) {
		var common []string
		if count >= fewest {
			if common, err = sampleCommon(tx, count); err != nil {
				return err
			}
		}
		_, err = tx.Exec(`INSERT INTO tokens (tokens) VALUES ('optimize'); UPDATE state SET remnants = 0, tidied = ?, common = ?`, count, strings.Join(common, " "))
		return err
	})
	if err == nil {
		_, err = ix.db.Exec(`PRAGMA wal_checkpoint(TRUNCATE)`)
	}
	return err
}

// sampleCommon finds the starts of words that a third of the passages have, and the tokens that half of them have.
// To look a start up, FTS5 first merges the passages of every word that starts so, and to narrow by a token it
// steps through all of that one's. For "t" or "the" it is far quicker to read the passages and see.
func sampleCommon(tx *sql.Tx, passages int) (common []string, err error) {
	const wanted = 300
	var texts unpacker
	starts, tokens, sampled := map[string]int{}, map[string]int{}, 0 // how many passages have each
	err = eachRow(tx, func(row scanner) error {
		text, err := texts.scan(row)
		has := map[string]bool{}
		for token := range strings.FieldsSeq(words.Tokens(string(text))) {
			if tokens[token]++; !words.IsPair(token) {
				word := words.Unsealed(token)
				for end := range word + " " {
					has[word[:end]] = true
				}
			}
		}
		for start := range has {
			starts[start]++
		}
		sampled++
		return err
	}, selectTexts+`WHERE p.number % ? = 0`, passages/wanted|1)
	maps.DeleteFunc(starts, func(start string, count int) bool { return 3*count < sampled || start == "" })
	maps.DeleteFunc(tokens, func(_ string, count int) bool { return 2*count < sampled })
	return slices.AppendSeq(slices.Collect(maps.Keys(starts)), maps.Keys(tokens)), err
}
