package journal

import (
	"database/sql"
	"fmt"
	"os"
	"time"
)

// Backup replaces the backup with a copy of the database, atomically, and only
// if both the database and the copy are sound. Writes wait only for its
// checkpoint, so it can run on a goroutine of its own.
func (s *Store) Backup() error {
	s.backingUp.Lock()
	defer s.backingUp.Unlock()
	// After this the main file alone is as new as the backup.
	err := s.checkpoint()
	if err == nil {
		err = s.Check()
	}
	if err == nil {
		err = replace(s.backupPath(), s.copyTo)
	}
	if err != nil {
		return fmt.Errorf("back up %s: %w", s.path(), err)
	}
	return nil
}

func (s *Store) copyTo(draft string) error {
	err := s.use(func(db *sql.DB) error {
		_, err := db.Exec(`VACUUM INTO ?`, draft)
		return err
	})
	if err != nil {
		return err
	}
	return with(draft, unsynced, func(db *sql.DB) error {
		// The copy's pages are arranged anew, so the original's log must never fit it.
		if _, err := db.Exec(`UPDATE store SET identity = hex(randomblob(16)), notice = ''`); err != nil {
			return err
		}
		return scan(db, `PRAGMA quick_check(1)`)
	})
}

// BackupTime is when the backup was taken, or zero if there is none.
func (s *Store) BackupTime() time.Time {
	info, err := os.Stat(s.backupPath())
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// BackupSize is the size of the backup in bytes, or zero if there is none.
func (s *Store) BackupSize() int64 { return max(0, sizeOf(s.backupPath())) }

// checkpoint folds the write-ahead log into the main file, so that losing the
// log would lose nothing.
func (s *Store) checkpoint() error {
	return s.change(func(db *sql.DB) error {
		_, err := db.Exec(`PRAGMA wal_checkpoint(TRUNCATE)`)
		return classify(err)
	})
}
