package search

import (
	"database/sql"
	"strings"

	"github.com/paneward/paneward/app/internal/search/words"
	"github.com/paneward/paneward/app/internal/transcript"
)

// mostRemembered is in bytes of passages, of which there may be twice as many for a while.
const mostRemembered = 4 << 20

// memory is what one search leaves for the next. Each key that is typed asks for much the same passages.
type memory struct {
	// update names the finished update that it is of, or is 0 while one is under way.
	update int64
	stores map[int64]transcript.Store
	common map[string]bool

	unpacker     unpacker
	recent, past map[int64]passage // by number
	recentBytes  int

	// lacking has passages that do not match query, and so none that narrows it.
	query   words.Query
	lacking map[int64]bool

	// last is the last request that found as many conversations as it wanted.
	last      Request
	lastFound map[int64]*evidence
}

// refresh forgets everything if the index may have changed, since a passage's number may then be another's.
func (m *memory) refresh(tx *sql.Tx, home string) (err error) {
	var update int64
	var common string
	if err := scan(tx.QueryRow(`SELECT iif(began = finished, began, 0), common FROM state`), &update, &common); err != nil {
		return err
	}
	if update != 0 && update == m.update {
		return nil
	}
	*m = memory{unpacker: m.unpacker, common: map[string]bool{}, recent: map[int64]passage{}}
	for start := range strings.FieldsSeq(common) {
		m.common[start] = true
	}
	if m.stores, err = knownStores(tx, home); err == nil {
		m.update = update
	}
	return err
}

func (m *memory) turnTo(q words.Query) {
	if m.lacking == nil || !q.Narrows(m.query) {
		m.lacking = map[int64]bool{}
	}
	m.query = q
}

// passage uses texts, a statement that selects one by its number, only for one that it lacks.
func (m *memory) passage(texts *sql.Stmt, number int64) (p passage, err error) {
	if p = m.recent[number]; p != "" {
		return p, nil
	}
	if p = m.past[number]; p == "" {
		p, err = m.unpacker.scan(texts.QueryRow(number))
	}
	if m.recentBytes += len(p); m.recentBytes > mostRemembered {
		m.past, m.recent, m.recentBytes = m.recent, map[int64]passage{}, len(p)
	}
	m.recent[number] = p
	return p, err
}
