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
	err := s.change(func(db *sql.DB) error {
		put, err := s.statements.get(db, putSession)
		if err != nil {
			return err
		}
		add, err := s.statements.get(db, addEvent)
		if err != nil {
			return err
		}
		return s.write(db, highestPane(changes), func(tx *sql.Tx) error {
			if err := writeSessions(tx, tx.Stmt(put), changes); err != nil {
				return err
			}
			return appendEvents(tx, tx.Stmt(add), changes)
		})
	})
	if err != nil {
		return fmt.Errorf("write the journal: %w", err)
	}
	return nil
}

const (
	putSession = `INSERT INTO sessions (agent, id, open, last_active, team, label, body) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)
		ON CONFLICT DO UPDATE SET open = ?3, last_active = ?4, team = ?5, label = ?6, body = ?7`
	addEvent = `INSERT INTO events (body) VALUES (?)`
)

// writeSessions writes only the last value of each session, since a batch often has many.
func writeSessions(tx *sql.Tx, put *sql.Stmt, changes []Change) error {
	latest := map[Key]*Session{}
	var order []Key
	for _, change := range changes {
		for i, session := range change.Put {
			latest[session.Key], order = &change.Put[i], append(order, session.Key)
		}
		for _, key := range change.Drop {
			latest[key], order = nil, append(order, key)
		}
	}
	for _, key := range order {
		if session, owed := latest[key]; owed {
			delete(latest, key)
			if err := writeSession(tx, put, key, session); err != nil {
				return err
			}
		}
	}
	return nil
}

// writeSession drops the session if it is nil.
func writeSession(tx *sql.Tx, put *sql.Stmt, key Key, session *Session) error {
	if session == nil {
		_, err := tx.Exec(`DELETE FROM sessions WHERE agent = ? AND id = ?`, key.Agent, key.ID)
		return err
	}
	body, err := json.Marshal(session)
	if err != nil {
		return err
	}
	_, err = put.Exec(key.Agent, key.ID, session.Open(), session.LastActive.UnixMilli(), session.Name.Team, session.Name.Label, string(body))
	return err
}

func appendEvents(tx *sql.Tx, add *sql.Stmt, changes []Change) error {
	for _, change := range changes {
		if err := appendEvent(tx, add, change.Event); err != nil {
			return err
		}
	}
	return nil
}

func appendEvent(tx *sql.Tx, add *sql.Stmt, e Event) error {
	if e.Kind == "" {
		return nil
	}
	body, err := json.Marshal(e)
	if err != nil {
		return err
	}
	result, err := add.Exec(string(body))
	if err != nil {
		return err
	}
	if e.Kind == PaneClosed {
		if _, err := tx.Exec(`INSERT INTO closed_panes (pane) VALUES (?)`, e.Pane); err != nil {
			return err
		}
	}
	seq, err := result.LastInsertId()
	if err != nil || seq%compactEvery != 0 {
		return err
	}
	return compact(tx, keptSessions)
}

func highestPane(changes []Change) (highest int) {
	for _, change := range changes {
		for _, session := range change.Put {
			highest = max(highest, paneNumber(session.Pane))
		}
		if change.Event.Kind == PaneClosed {
			highest = max(highest, paneNumber(change.Event.Pane))
		}
	}
	return highest
}

// paneNumber is 0 for a pane that is not one of ours.
func paneNumber(pane string) int {
	number, err := strconv.ParseInt(strings.TrimPrefix(pane, "p"), 10, 32)
	if err != nil {
		return 0
	}
	return int(number)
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
