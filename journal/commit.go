package journal

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
)

// What compaction keeps, and after how many events it runs. Open and named
// sessions are never compacted.
const (
	keptEvents      = 1000
	keptClosedPanes = 2000
	keptSessions    = 50000
	compactEvery    = 250
)

// Commit writes changes in order, all or none. A change with no event only puts
// and drops sessions, as when writing memory back after Repair.
func (s *Store) Commit(changes ...Change) error {
	if len(changes) == 0 {
		return nil
	}
	err := s.Write(func(tx *sql.Tx) error {
		for _, change := range changes {
			if err := putSessions(tx, change); err != nil {
				return err
			}
			if err := appendEvent(tx, change.Event); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return fmt.Errorf("write the journal: %w", err)
	}
	return nil
}

// putSessions brings the sessions table up to date with a change.
func putSessions(tx *sql.Tx, change Change) error {
	for _, session := range change.Put {
		body, err := json.Marshal(session)
		if err != nil {
			return err
		}
		_, err = tx.Exec(`INSERT INTO sessions (agent, id, open, last_active, team, label, body) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)
			ON CONFLICT DO UPDATE SET open = ?3, last_active = ?4, team = ?5, label = ?6, body = ?7`,
			session.Agent, session.ID, session.Open(), session.LastActive.UnixMilli(), session.Name.Team, session.Name.Label, string(body))
		if err != nil {
			return err
		}
		if err := notePane(tx, session.Pane); err != nil {
			return err
		}
	}
	for _, key := range change.Drop {
		if _, err := tx.Exec(`DELETE FROM sessions WHERE agent = ? AND id = ?`, key.Agent, key.ID); err != nil {
			return err
		}
	}
	return nil
}

func appendEvent(tx *sql.Tx, e Event) error {
	if e.Kind == "" {
		return nil
	}
	body, err := json.Marshal(e)
	if err != nil {
		return err
	}
	var seq int64
	if err := tx.QueryRow(`INSERT INTO events (body) VALUES (?) RETURNING seq`, string(body)).Scan(&seq); err != nil {
		return err
	}
	if e.Kind == PaneClosed {
		if _, err := tx.Exec(`INSERT INTO closed_panes (pane) VALUES (?)`, e.Pane); err != nil {
			return err
		}
		if err := notePane(tx, e.Pane); err != nil {
			return err
		}
	}
	if seq%compactEvery == 0 {
		return compact(tx, keptSessions)
	}
	return nil
}

// notePane keeps HighestPane true.
func notePane(tx *sql.Tx, pane string) error {
	number, err := strconv.ParseInt(strings.TrimPrefix(pane, "p"), 10, 32)
	if err != nil {
		return nil //nolint:nilerr // Not one of our panes.
	}
	_, err = tx.Exec(`UPDATE store SET highest_pane = max(highest_pane, ?)`, number)
	return err
}

// compact drops the oldest rows. SQLite reuses their pages, so the file stops growing.
func compact(tx *sql.Tx, settledSessions int) error {
	_, err := tx.Exec(`
		DELETE FROM events WHERE seq <= (SELECT max(seq) FROM events) - ?1;
		DELETE FROM closed_panes WHERE seq <= (SELECT max(seq) FROM closed_panes) - ?2;
		DELETE FROM sessions WHERE label = '' AND rowid IN
			(SELECT rowid FROM sessions WHERE open = 0 ORDER BY last_active DESC LIMIT -1 OFFSET ?3)`,
		keptEvents, keptClosedPanes, settledSessions)
	return err
}
