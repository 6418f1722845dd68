package search

import (
	"slices"
	"strings"

	"github.com/paneward/paneward/app/internal/search/words"
	"github.com/paneward/paneward/app/internal/transcript"
)

// mostRemembered is in bytes of passages, of which there may be twice as many for a while.
const mostRemembered = 4 << 20

// memory is what one search leaves for the next. Each key that is typed asks for much the same passages.
type memory struct {
	version int64
	stores  map[int64]transcript.Store // nil until the first search
	common  map[string]bool
	records map[int64]record // by number

	unpacker     unpacker
	recent, past map[int64]passage // by number
	recentBytes  int

	// lacks has for some passages a query that they do not match, and so none that narrows it.
	lacks map[int64]words.Query
	// before has the last searches that found as many conversations as they wanted, the latest last.
	before []pastSearch
}

type pastSearch struct {
	Request
	found matches
}

// refresh forgets everything if the index has changed, since a passage's number may then be another's.
func (m *memory) refresh(from *reader, home string) error {
	version, err := from.version()
	if err != nil || m.stores != nil && version == m.version {
		return err
	}
	*m = memory{version: version, unpacker: m.unpacker, common: map[string]bool{}, records: map[int64]record{},
		recent: map[int64]passage{}, lacks: map[int64]words.Query{}}
	var common string
	if err := oneRow(from, func(row scanner) error { return scan(row, &common) }, `SELECT common FROM state`); err != nil {
		return err
	}
	for start := range strings.FieldsSeq(common) {
		m.common[start] = true
	}
	stores, err := knownStores(from, home)
	if err == nil {
		m.stores = stores
	}
	return err
}

func (m *memory) keep(r Request, found matches) {
	const most = 2 * mostGuesses // so that the guesses at the next key leave the last one's
	m.before = append(m.before[max(0, len(m.before)+1-most):], pastSearch{r, found})
}

// foundBefore is what the latest search found that a request narrows, if there is one.
func (m *memory) foundBefore(r Request) matches {
	for _, past := range slices.Backward(m.before) {
		if past.Agent == r.Agent && past.Dir == r.Dir && r.Query.Narrows(past.Query) {
			return past.found
		}
	}
	return nil
}

func (m *memory) record(from *reader, number int64) (r record, err error) {
	if r, known := m.records[number]; known {
		return r, nil
	}
	err = oneRow(from, func(row scanner) (err error) {
		r, err = scanRecord(row)
		return err
	}, selectRecords+`WHERE number = ?`, number)
	if err == nil {
		m.records[number] = r
	}
	return r, err
}

func (m *memory) passage(from *reader, number int64) (p passage, err error) {
	if p = m.recent[number]; p != "" {
		return p, nil
	}
	if p = m.past[number]; p == "" {
		err = oneRow(from, func(row scanner) (err error) {
			p, err = m.unpacker.scan(row)
			return err
		}, selectTexts+`WHERE p.number = ?`, number)
	}
	if m.recentBytes += len(p); m.recentBytes > mostRemembered {
		m.past, m.recent, m.recentBytes = m.recent, map[int64]passage{}, len(p)
	}
	m.recent[number] = p
	return p, err
}
