package journal

import (
	"bytes"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"os"
)

// scanLimit is the size up to which opening reads every page. A larger file is
// scanned when something about it looks wrong, and otherwise before each backup.
const scanLimit = 512 << 10

// Check reads the whole file afresh, indexes and records too. It returns
// ErrDamaged if anything is wrong.
func (s *Store) Check() error {
	return s.use(func(*sql.DB) error {
		if sizeOf(s.path()) < 0 {
			if s.readOnly {
				return nil
			}
			return fmt.Errorf("%w: the file is missing", ErrDamaged)
		}
		// The store's own connections would answer from their caches.
		return reading(s.path(), verify)
	})
}

func reading(path string, use func(*sql.DB) error) error {
	db, err := connectForReading(path)
	if err != nil {
		return err
	}
	return errors.Join(use(db), db.Close())
}

// inspect is the quick look that opening can afford. It never writes to the file.
func inspect(path string, suspect bool) error {
	return reading(path, func(db *sql.DB) error {
		if _, err := stampOf(db); err != nil {
			return err
		}
		var pages, pageSize int64
		if err := db.QueryRow(`SELECT * FROM pragma_page_count, pragma_page_size`).Scan(&pages, &pageSize); err != nil {
			return asDamage(err)
		}
		switch {
		case suspect || sizeOf(path)%pageSize != 0:
			return verify(db)
		case pages*pageSize <= scanLimit:
			return scan(db, `PRAGMA quick_check(1)`)
		}
		return nil
	})
}

// verify adds the records to SQLite's own check, which does not look inside values.
func verify(db *sql.DB) error {
	if err := scan(db, `PRAGMA integrity_check(1)`); err != nil {
		return err
	}
	return scan(db, `SELECT coalesce((
		SELECT 'a session is unreadable' FROM sessions WHERE NOT json_valid(body) UNION ALL
		SELECT 'a snapshot is unreadable' FROM snapshots WHERE NOT json_valid(body) UNION ALL
		SELECT 'the layout is unreadable' FROM current_snapshot WHERE NOT json_valid(body)), 'ok') FROM store`)
}

// scan runs a query that answers "ok", or else what is wrong.
func scan(db *sql.DB, query string) error {
	var verdict []byte
	if err := db.QueryRow(query).Scan(&verdict); err != nil {
		return asDamage(err)
	}
	if string(verdict) != "ok" {
		return fmt.Errorf("%w: %q", ErrDamaged, bytes.TrimPrefix(verdict, []byte("*** in database main ***\n")))
	}
	return nil
}

// stamp says which database a file is, and how many writes it has seen.
type stamp struct {
	identity   string
	generation int64
}

func stampOf(db *sql.DB) (s stamp, err error) {
	err = db.QueryRow(`SELECT identity, generation FROM store`).Scan(&s.identity, &s.generation)
	return s, asDamage(err)
}

func stampWithoutLog(path string) (s stamp, err error) {
	err = with(path, withoutLog, func(db *sql.DB) (err error) { s, err = stampOf(db); return err })
	return s, err
}

// inspectLog says what is wrong with the write-ahead log, if anything: SQLite
// itself applies any log that it finds, and ignores one that it cannot read.
// suspect means that the main file needs a closer look.
func inspectLog(path string) (fault string, suspect bool) {
	// SQLite creates the log before the index and removes it after, so looking in
	// this order is right even while a reader opens the file.
	indexed := sizeOf(path+indexSuffix) >= 0
	switch size := sizeOf(path + logSuffix); {
	case size < 0 && indexed:
		return "was missing", true
	case size <= 0:
		return "", false
	case isGarbled(path + logSuffix):
		return "was unreadable", true
	}
	alone, err := stampWithoutLog(path)
	if err != nil {
		// Cut short, or else stopped during a checkpoint, which the log makes good.
		return "", true
	}
	var logged stamp
	err = reading(path, func(db *sql.DB) (err error) { logged, err = stampOf(db); return err })
	if errors.Is(err, ErrDamaged) || err == nil && (logged.identity != alone.identity || logged.generation < alone.generation) {
		return "did not belong to it", true
	}
	return "", false
}

func isGarbled(log string) bool {
	file, err := os.Open(log)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	var magic [3]byte
	_, err = io.ReadFull(file, magic[:])
	return err != nil || magic != [3]byte{0x37, 0x7f, 0x06}
}
