package journal

import (
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// SQLite goes on writing to a file that has been removed, and reports success.
// So a writer remembers which files it opened, and compares before each write.

var errRemoved = fmt.Errorf("%w: it has been removed or replaced", ErrDamaged)

// opened is what a writer has open. The zero value is nothing.
type opened struct {
	files [3]openFile // the main file, its log and its index; no map, as Store has to stay comparable
	// stamp has the highest generation that the main file has shown without its log.
	stamp stamp
}

type openFile struct {
	path string
	info fs.FileInfo // nil if there was no such file
}

func (f openFile) inPlace() bool {
	now, err := os.Stat(f.path)
	return err == nil && os.SameFile(now, f.info)
}

func noteOpened(db *sql.DB, path string) (opened, error) {
	now, err := stampOf(db)
	o := opened{stamp: stamp{identity: now.identity}}
	for i, name := range []string{path, path + logSuffix, path + indexSuffix} {
		info, err := os.Stat(name)
		if err == nil {
			o.files[i] = openFile{name, info}
		}
	}
	return o, err
}

func (o opened) has(path string) bool {
	return slices.ContainsFunc(o.files[:], func(f openFile) bool { return f.path == path && f.inPlace() })
}

func (o opened) removed() bool {
	return slices.ContainsFunc(o.files[:], func(f openFile) bool { return f.info != nil && !f.inPlace() })
}

// InPlace returns ErrDamaged if the files in the folder are no longer those that
// the store has written: they are gone, or others, or an older copy was poured into them.
func (s *Store) InPlace() error {
	s.writing.Lock()
	defer s.writing.Unlock()
	switch {
	case !s.writable: // the next write opens whatever is there
		return nil
	case s.opened.removed():
		return errRemoved
	}
	now, err := stampWithoutLog(s.path())
	switch {
	case err != nil: // half of a checkpoint looks like this too
		return s.Check()
	case now.identity != s.opened.stamp.identity || now.generation < s.opened.stamp.generation:
		return fmt.Errorf("%w: it has been overwritten", ErrDamaged)
	}
	s.opened.stamp = now
	return nil
}

// rescue writes the database anew from the files that are still open, which
// have all the history that the backup and the caller's memory may lack.
func (s *Store) rescue() error {
	if err := os.MkdirAll(s.dir, 0o700); err != nil {
		return classify(err)
	}
	err := replace(s.path(), func(draft string) error {
		if err := s.copyOpened(draft); err != nil {
			return err
		}
		notice, err := s.makeWay()
		return errors.Join(err, create(draft, "", notice))
	})
	if !s.writable {
		return errors.Join(err, s.reconnect(nil))
	}
	return err
}

// copyOpened copies the removed database into draft. It keeps to one connection and checks which
// database that has: one that the pool opened after the removal reads whatever is at the path now.
func (s *Store) copyOpened(draft string) error {
	return s.use(func(db *sql.DB) error {
		db.SetMaxOpenConns(1)
		defer db.SetMaxOpenConns(0)
		now, err := stampOf(db)
		if err != nil || now.identity != s.opened.stamp.identity {
			return errRemoved
		}
		if _, err := db.Exec(`VACUUM INTO ?`, draft); err != nil {
			return err
		}
		return with(draft, unsynced, verify)
	})
}

// makeWay lets go of the open files, and sets aside any others that have their names.
func (s *Store) makeWay() (notice string, err error) {
	path := s.path()
	var others []string
	for _, suffix := range []string{"", logSuffix} {
		if sizeOf(path+suffix) > 0 && !s.opened.has(path+suffix) {
			others = append(others, suffix)
		}
	}
	s.connection.Lock()
	_ = s.disconnect() // the copy has all that it held
	s.connection.Unlock()
	s.writable = false

	aside, err := setAside(path, others...)
	if err != nil {
		return "", err
	}
	if err := os.Remove(path + logSuffix); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", classify(err)
	}
	if len(others) == 0 {
		return "The database was missing, and has been written back.", nil
	}
	return "The database was replaced while paneward ran, and has been written back. The other file is kept as " + filepath.Base(aside) + others[0] + ".", nil
}
