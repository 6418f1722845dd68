package snapshot

import (
	"bytes"
	"database/sql"
	"fmt"
	"time"
)

// Outcome is what became of a save.
type Outcome int

// The outcomes. Failed comes with an error, and nothing has changed.
const (
	Failed    Outcome = iota
	Saved             // on disk now
	Unchanged         // on disk already
	Held              // by the guard; save again on Release, or when it Expires
)

// Saver replaces the current layout, atomically, if its Guard allows. One
// goroutine at a time may save. When to save, and to retry, is left to the caller.
type Saver struct {
	Guard
	store *Store
	// unarchived is the layout that the launch found, for as long as it could not be archived.
	unarchived Layout
}

// Save stores l as the current layout.
func (s *Saver) Save(l Layout, now time.Time) (Outcome, error) {
	// At shutdown the panes die before paneward does. Save no empty layout but one that the user emptied.
	if len(l.Panes) == 0 && !l.Emptied {
		return Held, nil
	}
	body, err := l.encode()
	if err != nil {
		return Failed, err
	}
	if !s.allows(l, now) {
		return Held, nil
	}
	// Comparing with the file, not with memory, stays right after a failure or a repair.
	row, err := s.store.current()
	if err != nil {
		return Failed, err
	}
	if bytes.Equal(body, row.body) {
		return Unchanged, nil
	}
	if err := s.archivePending(now); err != nil {
		return Failed, err
	}
	if len(l.Panes) == 0 {
		// The user closed the last pane: archive the layout before, so that it can be restored.
		if last, err := decode(row.body); err == nil {
			if err := s.store.Archive(last, now); err != nil {
				return Failed, err
			}
		}
	}
	err = s.store.db.Write(func(tx *sql.Tx) error {
		_, err := tx.Exec(`REPLACE INTO current_snapshot (id, saved, next_pane, next_workspace, body) VALUES (1, ?, ?, ?, ?)`,
			now.UnixMilli(), max(l.NextPane, row.nextPane), max(l.NextWorkspace, row.nextWorkspace), string(body))
		return err
	})
	if err != nil {
		return Failed, fmt.Errorf("save the layout: %w", err)
	}
	return Saved, nil
}

func (s *Saver) archivePending(now time.Time) error {
	err := s.store.Archive(s.unarchived, now)
	if err == nil {
		s.unarchived = Layout{}
	}
	return err
}
