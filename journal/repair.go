package journal

import (
	"database/sql"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// Repair answers an ErrDamaged met while running. Files that were removed or
// replaced are written anew. Otherwise it sets the file aside and continues from
// the last backup, or empty. The caller then writes back the state, with
// Shortfall, and the layout that it has in memory, which are newer.
func (s *Store) Repair() (notice string, err error) {
	s.writing.Lock()
	defer s.writing.Unlock()
	err = ErrDamaged
	if s.opened.removed() {
		err = s.rescue()
	}
	if err != nil && !unwritable(err) { // on a full disk the open files are worth holding on to
		err = s.reconnect(ErrDamaged)
	}
	if err != nil {
		return "", fmt.Errorf("repair %s: %w", s.path(), err)
	}
	return s.notice()
}

// Shortfall returns the changes that bring a stored state, as Load gives it, up to this one.
func (st *State) Shortfall(stored *State) []Change {
	changes := []Change{{Put: st.Sessions()}}
	for key := range stored.sessions {
		if !st.Knows(key) {
			changes[0].Drop = append(changes[0].Drop, key)
		}
	}
	for pane := range st.closed {
		if !stored.closed[pane] {
			changes = append(changes, Change{Event: Event{Kind: PaneClosed, Pane: pane}})
		}
	}
	return changes
}

const asideName = "paneward.damaged-"

// SetAside lists the names of the damaged files that are kept in the state folder dir.
func SetAside(dir string) (names []string) {
	entries, _ := os.ReadDir(dir) // a folder that cannot be read fails to open too
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), asideName) {
			names = append(names, entry.Name())
		}
	}
	return names
}

// makeSound leaves a usable file at the store's path. Stopped at any point, it
// can be run again. It returns a notice that the file does not yet carry.
func (s *Store) makeSound(damage error) (notice string, err error) {
	path := s.path()
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return "", s.startOver("The database was missing.", sizeOf(s.backupPath()) >= 0)
	} else if err != nil {
		return "", classify(err)
	}
	if damage == nil {
		notice, damage = mendLog(path)
	}
	if !errors.Is(damage, ErrDamaged) {
		return notice, damage
	}
	aside, err := setAside(path, "", logSuffix)
	if err != nil {
		return "", err
	}
	return "", s.startOver(fmt.Sprintf("The database was damaged and is kept as %s.", aside), true)
}

// mendLog inspects the file, after taking away a log that would do it harm. A
// file that is sound without its log is never older than the backup, so it stays.
func mendLog(path string) (notice string, err error) {
	fault, suspect := inspectLog(path)
	switch {
	case fault == "" && hasHole(path+logSuffix):
		return cutLog(path)
	case fault == "":
		return "", inspect(path, suspect)
	}
	if err := with(path, withoutLog, verify); err != nil {
		return "", err
	}
	notice = "The database's write-ahead log " + fault
	kept := sizeOf(path+logSuffix) >= 0
	aside, err := setAside(path, logSuffix)
	if kept {
		notice += " and is kept as " + aside + logSuffix
	}
	return notice + ". The last few changes may be lost.", err
}

// cutLog keeps a copy of a log that has a hole, and goes on with what comes before the hole.
func cutLog(path string) (notice string, err error) {
	if err := inspect(path, true); err != nil {
		return "", err
	}
	aside := unusedName(path) + logSuffix
	if err := replace(aside, func(draft string) error { return copyFile(draft, path+logSuffix) }); err != nil {
		return "", err
	}
	err = with(path, readWrite, func(db *sql.DB) error {
		_, err := db.Exec(`PRAGMA wal_checkpoint(TRUNCATE)`)
		return err
	})
	return "The database's write-ahead log was damaged and is kept as " + aside + ". The last few changes may be lost.", err
}

func unusedName(path string) (aside string) {
	for n := 1; aside == "" || sizeOf(aside) >= 0 || sizeOf(aside+logSuffix) >= 0; n++ {
		aside = filepath.Join(filepath.Dir(path), fmt.Sprintf("%s%d.db", asideName, n))
	}
	return aside
}

// setAside moves the named parts of a database to a name that is not yet in use.
func setAside(path string, suffixes ...string) (aside string, err error) {
	aside = unusedName(path)
	for _, suffix := range suffixes {
		if err := os.Rename(path+suffix, aside+suffix); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return "", classify(err)
		}
	}
	// The index holds nothing of its own.
	if err := os.Remove(path + indexSuffix); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", classify(err)
	}
	return aside, nil
}

// startOver puts the backup, or a new database, where there is no file. If
// something was lost, the new file carries a notice that begins with why.
func (s *Store) startOver(why string, lost bool) error {
	if _, err := setAside(s.path(), logSuffix); err != nil {
		return err
	}
	from, outcome := "", "There was no usable backup, so paneward starts empty."
	if taken := s.BackupTime(); !taken.IsZero() {
		switch err := with(s.backupPath(), withoutLog, verify); {
		case err == nil:
			from, outcome = s.backupPath(), "Continuing from the backup of "+taken.Format(time.DateTime)+"."
		case errors.Is(err, ErrDamaged):
			if _, err := setAside(s.backupPath(), ""); err != nil {
				return err
			}
		default:
			return fmt.Errorf("read the backup: %w", err)
		}
	}
	var notice string
	if lost {
		notice = why + " " + outcome
	}
	return replace(s.path(), func(draft string) error { return create(draft, from, notice) })
}

// create fills draft with a copy of the database from, or else an empty one.
func create(draft, from, notice string) error {
	if from != "" {
		if err := copyFile(draft, from); err != nil {
			return err
		}
	}
	return with(draft, unsynced, func(db *sql.DB) error {
		if err := migrate(db); err != nil {
			return err
		}
		// Switching to WAL here saves the syncs that it would cost later.
		_, err := db.Exec(`UPDATE store SET identity = hex(randomblob(16)), notice = ?; PRAGMA journal_mode = WAL`, notice)
		return err
	})
}

func copyFile(to, from string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer func() { _ = source.Close() }()
	target, err := os.OpenFile(to, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close())
}
