package journal

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"time"
)

const (
	selectSessions  = `SELECT body FROM sessions `
	orderByActivity = ` ORDER BY last_active DESC, rowid DESC`
)

// Load returns the state with only its open sessions, so its cost does not grow
// with the past. Recall fetches the others when an event names them.
func (s *Store) Load() (*State, error) {
	open, err := records[Session](s, selectSessions+`WHERE open = 1 ORDER BY last_active`)
	if err != nil {
		return nil, err
	}
	closed, err := s.ClosedPanes()
	if err != nil {
		return nil, err
	}
	return NewState(open, closed), nil
}

// Recall adds to state the stored sessions that e names and state lacks.
func (s *Store) Recall(state *State, e Event) error {
	for _, key := range []Key{e.Key, {Agent: e.Agent, ID: e.Was}} {
		if key.ID == "" || state.Knows(key) {
			continue
		}
		session, found, err := s.Session(key)
		if err != nil {
			return err
		}
		if found {
			state.Recall(session)
		}
	}
	return nil
}

// Session finds one session, open or not.
func (s *Store) Session(key Key) (session Session, found bool, err error) {
	var sessions []Session
	err = s.use(func(db *sql.DB) error {
		find, err := s.statements.get(db, selectSessions+`WHERE agent = ? AND id = ?`)
		if err == nil {
			sessions, err = decodeRows[Session](find.Query(key.Agent, key.ID))
		}
		return classify(err)
	})
	if err != nil || len(sessions) == 0 {
		return Session{}, false, readError(err)
	}
	return sessions[0], true, nil
}

// Sessions lists every session, the most recently active first.
func (s *Store) Sessions() ([]Session, error) {
	return records[Session](s, selectSessions+orderByActivity)
}

// latestSessions is the start of Sessions. It merges the index's two halves, and so reads no other rows.
func (s *Store) latestSessions(count int) ([]Session, error) {
	const half = `SELECT body, last_active, rowid AS position FROM sessions WHERE open = `
	return records[Session](s, `SELECT body FROM (`+half+`0 UNION ALL `+half+`1 ORDER BY last_active DESC, position DESC LIMIT ?)`, count)
}

// SessionsOf lists those of some sessions that are stored, in no order.
func (s *Store) SessionsOf(keys []Key) ([]Session, error) {
	list, err := json.Marshal(keys)
	if err != nil {
		return nil, err
	}
	return records[Session](s, selectSessions+`WHERE (agent, id) IN (SELECT value ->> 'agent', value ->> 'id' FROM json_each(?))`, string(list))
}

// ActiveSince lists the sessions that have been active since a time, in no order.
func (s *Store) ActiveSince(t time.Time) ([]Session, error) {
	return records[Session](s, selectSessions+`WHERE open IN (0, 1) AND last_active >= ?`, t.UnixMilli()) // open leads the index
}

// Named lists the sessions of that name and team, retired ones too, the most recently active first.
func (s *Store) Named(name Name) ([]Session, error) {
	return records[Session](s, selectSessions+`WHERE label <> '' AND label = ? AND team = ?`+orderByActivity, name.Label, name.Team)
}

// Captures lists the sessions that sit in panes of other tools.
func (s *Store) Captures() ([]Session, error) {
	return records[Session](s, selectSessions+`WHERE body ->> 'pane' GLOB '`+tmuxMark+`*'`)
}

// Events lists the events that compaction has kept, in the order of their commits.
func (s *Store) Events() ([]Event, error) {
	return records[Event](s, `SELECT body FROM events ORDER BY seq`)
}

// ClosedPanes lists the panes that the user closed, the oldest first.
func (s *Store) ClosedPanes() ([]string, error) {
	return records[string](s, `SELECT json_quote(pane) FROM closed_panes ORDER BY seq`)
}

// HighestPane is the number of the highest pane id that the journal has stored.
// A saved layout can be older than the journal, and must not hand that id out again.
func (s *Store) HighestPane() (number int, err error) {
	err = s.Read(func(tx *sql.Tx) error { return asDamage(tx.QueryRow(`SELECT highest_pane FROM store`).Scan(&number)) })
	return number, err
}

// records runs a query whose only column is JSON.
func records[T any](s *Store, query string, args ...any) (all []T, err error) {
	err = s.use(func(db *sql.DB) error {
		all, err = decodeRows[T](db.Query(query, args...))
		return classify(err)
	})
	return all, readError(err)
}

// decodeRows takes what a Query returns.
func decodeRows[T any](rows *sql.Rows, queryErr error) (all []T, err error) {
	if queryErr != nil {
		return nil, asDamage(queryErr)
	}
	defer func() { _ = rows.Close() }()
	for rows.Next() {
		var body sql.RawBytes
		var record T
		if err := rows.Scan(&body); err != nil {
			return nil, asDamage(err)
		}
		if err := json.Unmarshal(body, &record); err != nil {
			return nil, asDamage(err)
		}
		all = append(all, record)
	}
	if err := rows.Err(); err != nil {
		return nil, err
	}
	return all, nil
}

func readError(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("read the journal: %w", err)
}
