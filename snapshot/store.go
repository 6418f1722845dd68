package snapshot

import (
	"database/sql"
	"errors"
	"fmt"
	"time"

	"github.com/paneward/paneward/journal"
)

// ErrNotFound means that there is no such snapshot.
var ErrNotFound = errors.New("no such snapshot")

// Store is the snapshots in a journal's file, and shares that file's guarantees and errors.
type Store struct {
	db *journal.Store
}

// NewStore does no I/O.
func NewStore(db *journal.Store) *Store { return &Store{db: db} }

// Current returns the layout that was saved last, and when, or ErrNotFound.
func (s *Store) Current() (Layout, time.Time, error) {
	row, err := s.current()
	if err != nil {
		return Layout{}, time.Time{}, err
	}
	if row.body == nil {
		return Layout{}, time.Time{}, fmt.Errorf("%w: nothing has been saved yet", ErrNotFound)
	}
	layout, err := decode(row.body)
	if err != nil {
		return Layout{}, row.saved, fmt.Errorf("the saved layout is unusable: %w", err)
	}
	return layout, row.saved, nil
}

// currentRow is the zero value before the first save.
type currentRow struct {
	body  []byte
	saved time.Time
	// The counters are kept apart from the body so that they outlive an unusable one.
	nextPane, nextWorkspace int
}

func (s *Store) current() (row currentRow, err error) {
	var saved int64
	err = s.db.Read(func(tx *sql.Tx) error {
		return tx.QueryRow(`SELECT saved, next_pane, next_workspace, body FROM current_snapshot`).
			Scan(&saved, &row.nextPane, &row.nextWorkspace, &row.body)
	})
	if errors.Is(err, sql.ErrNoRows) {
		return currentRow{}, nil
	}
	if err != nil {
		return currentRow{}, fmt.Errorf("read the saved layout: %w", err)
	}
	row.saved = time.UnixMilli(saved)
	return row, nil
}
