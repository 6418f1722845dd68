package search

import (
	"database/sql"
	"slices"
)

// batchBytes is how many bytes of transcripts make a commit. Each shows more of a first index to whoever is searching.
const batchBytes = 16 << 20

// end is where among the numbers of the passages new ones go.
type end int

const (
	onTop end = iota
	below
)

// batch is parts that wait to be written. Each is further towards its end than the one before.
type batch struct {
	end   end
	parts []*part
	bytes int64
}

func (b *batch) add(p *part) { b.parts, b.bytes = append(b.parts, p), b.bytes+p.bytes }

func (b *batch) full() bool {
	const mostParts = 500 // a conversation in a database may count as no bytes
	return b.bytes >= batchBytes || len(b.parts) >= mostParts
}

// write empties the batch. It deletes first and then inserts by rising number, as FTS5 writes out all that it holds at each step back.
func (b *batch) write(tx *sql.Tx) error {
	parts, bytes := b.parts, b.bytes
	if *b = (batch{end: b.end}); len(parts) == 0 {
		return nil
	}
	var count int64
	for _, p := range parts {
		if err := p.makeWay(tx); err != nil {
			return err
		}
		count += int64(len(p.passages) + len(p.heading))
	}
	number, err := b.firstNumber(tx, count)
	if err != nil {
		return err
	}
	if b.end == below {
		slices.Reverse(parts)
	}
	for _, p := range parts {
		for i, each := range slices.Concat(p.passages, p.heading) {
			if err := each.insert(tx, number, p.record.number, i >= len(p.passages)); err != nil {
				return err
			}
			number++
		}
	}
	_, err = tx.Exec(`UPDATE state SET done = done + ?`, bytes)
	return err
}

// firstNumber finds room for count passages.
func (b *batch) firstNumber(tx *sql.Tx, count int64) (number int64, err error) {
	const middle = 1 << 27 // four bytes in the file
	if b.end == onTop {
		return number, scan(tx.QueryRow(`SELECT coalesce(max(number), ?) + 1 FROM passages`, middle), &number)
	}
	return number, scan(tx.QueryRow(`SELECT coalesce(min(number), ?) - ? FROM passages`, middle, count), &number)
}

// makeWay saves a part's record, and deletes the passages that the part replaces.
func (p *part) makeWay(tx *sql.Tx) (err error) {
	if r := p.record; r.number != 0 {
		if _, err := tx.Exec(`DELETE FROM passages WHERE conversation = ? AND heading >= ?`, r.number, !p.anew && !r.aside); err != nil {
			return err
		}
	}
	if p.record.store, err = storeNumber(tx, p.store); err != nil {
		return err
	}
	return p.record.save(tx)
}

func (p packed) insert(tx *sql.Tx, number, conversation int64, heading bool) error {
	_, err := tx.Exec(`INSERT INTO texts (zlib) VALUES (?4); INSERT INTO passages VALUES (?1, ?2, ?3, last_insert_rowid());
		INSERT INTO tokens (rowid, list) VALUES (?1, ?5)`,
		number, conversation, heading, p.zlib, p.tokens)
	return err
}
