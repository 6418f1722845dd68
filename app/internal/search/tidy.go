package search

import (
	"database/sql"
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
			if common, err = sampleStarts(tx, count); err != nil {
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

// sampleStarts finds the starts of words that a third of the passages have. To look one up, FTS5 first merges the
// passages of every word that starts so. For "t" or "the" it is far quicker to read the newest passages and see.
func sampleStarts(tx *sql.Tx, passages int) (common []string, err error) {
	const wanted = 300
	var texts unpacker
	counts, sampled := map[string]int{}, 0
	err = eachRow(tx, func(row scanner) error {
		text, err := texts.scan(row)
		starts := map[string]bool{}
		for token := range strings.FieldsSeq(words.Tokens(string(text))) {
			for end := range token + " " {
				starts[token[:end]] = true
			}
		}
		for start := range starts {
			counts[start]++
		}
		sampled++
		return err
	}, selectTexts+`WHERE p.number % ? = 0`, passages/wanted|1)
	for start, count := range counts {
		if 3*count >= sampled && start != "" && start[0] != '_' {
			common = append(common, start)
		}
	}
	return common, err
}
