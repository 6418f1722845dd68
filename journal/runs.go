package journal

import (
	"database/sql"
	"time"
)

// Ending is how a run of the server ended. The values are stored.
type Ending string

// A run counts as crashed until it says otherwise, so the one in progress reads as crashed too.
const (
	Crashed   Ending = "crashed"
	CleanQuit Ending = "quit"
	Restarted Ending = "restarted"
)

const keptRuns = 20

// Run is one life of the server.
type Run struct {
	Started time.Time
	// LastAlive is the last time given to NoteStart, NoteAlive or NoteEnd.
	LastAlive time.Time
	Ending    Ending
}

// Runs lists the last few runs, newest first. Before NoteStart, the first is the previous one.
func (s *Store) Runs() ([]Run, error) {
	var runs []Run
	err := s.Read(func(tx *sql.Tx) error {
		rows, err := tx.Query(`SELECT started, last_alive, ending FROM runs ORDER BY seq DESC`)
		if err != nil {
			return asDamage(err)
		}
		defer func() { _ = rows.Close() }()
		for rows.Next() {
			var started, alive int64
			var ending Ending
			if err := rows.Scan(&started, &alive, &ending); err != nil {
				return asDamage(err)
			}
			runs = append(runs, Run{time.UnixMilli(started), time.UnixMilli(alive), ending})
		}
		return rows.Err()
	})
	return runs, err
}

// CountRuns counts every run so far, also those that Runs no longer lists.
func (s *Store) CountRuns() (count int64, err error) {
	err = s.Read(func(tx *sql.Tx) error { return tx.QueryRow(`SELECT coalesce(max(seq), 0) FROM runs`).Scan(&count) })
	return count, err
}

// EarlyCrashes counts how many of the latest runs in a row crashed within a
// minute of starting. A run that lives longer must say so with NoteAlive.
func EarlyCrashes(runs []Run) int {
	for i, run := range runs {
		if run.Ending != Crashed || run.LastAlive.Sub(run.Started) >= time.Minute {
			return i
		}
	}
	return len(runs)
}

// NoteStart begins a new run, unless it is on record, and takes Open's notice as delivered.
func (s *Store) NoteStart(now time.Time) error {
	return s.exec(`
		INSERT INTO runs (started, last_alive, ending) SELECT ?1, ?1, ?2 WHERE NOT EXISTS (SELECT * FROM runs WHERE started = ?1);
		DELETE FROM runs WHERE seq <= (SELECT max(seq) FROM runs) - ?3;
		UPDATE store SET notice = ''`, now.UnixMilli(), Crashed, keptRuns)
}

// NoteAlive records that the current run lasted at least until now.
func (s *Store) NoteAlive(now time.Time) error {
	return s.exec(`UPDATE runs SET last_alive = ? WHERE seq = (SELECT max(seq) FROM runs)`, now.UnixMilli())
}

// NoteEnd records that the current run is ending on purpose.
func (s *Store) NoteEnd(ending Ending, now time.Time) error {
	return s.exec(`UPDATE runs SET last_alive = ?, ending = ? WHERE seq = (SELECT max(seq) FROM runs)`, now.UnixMilli(), ending)
}

// Flags lists the one-time flags that are set, such as dismissed hints, in order of name.
func (s *Store) Flags() ([]string, error) {
	return records[string](s, `SELECT json_quote(name) FROM flags ORDER BY name`)
}

// SetFlag sets a flag for good.
func (s *Store) SetFlag(name string) error {
	return s.exec(`INSERT OR IGNORE INTO flags (name) VALUES (?)`, name)
}

func (s *Store) exec(statements string, args ...any) error {
	return s.Write(func(tx *sql.Tx) error {
		_, err := tx.Exec(statements, args...)
		return err
	})
}
