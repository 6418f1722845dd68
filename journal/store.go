package journal

import (
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
)

const (
	fileName   = "paneward.db"
	backupName = "paneward.backup.db"
)

// Store is the SQLite file in a state folder. A write that returned nil is on
// disk; one that failed changed nothing and may be tried again. It is safe for
// concurrent use, and reads do not wait for writes. Keeping other processes from
// writing, and deciding when to back up, are left to the caller.
type Store struct {
	dir        string
	readOnly   bool       // opened by OpenReadOnly
	writing    sync.Mutex // one write or reconnection at a time
	writable   bool       // guarded by writing
	opened     opened     // likewise
	backingUp  sync.Mutex
	connection sync.RWMutex // guards what follows
	db         *sql.DB
	statements *statements // of db
	closed     bool
}

func newStore(dir string) *Store {
	return &Store{dir: dir, statements: &statements{byText: map[string]*sql.Stmt{}}}
}

// Open opens the store in dir for writing, and creates it if need be. A damaged
// file is set aside for the last backup, and the notice says so; it is repeated
// until NoteStart, in case a hook did the repair. On a full or read-only disk
// Open still succeeds: reads give what is there, and each write tries the disk again.
func Open(dir string) (s *Store, notice string, err error) {
	dir, err = filepath.Abs(dir)
	if err != nil {
		return nil, "", err
	}
	s = newStore(dir)
	if err := s.reconnect(nil); err != nil && (s.db == nil || !unwritable(err)) {
		return nil, "", errors.Join(fmt.Errorf("open %s: %w", s.path(), err), s.Close())
	}
	notice, err = s.notice()
	if err != nil {
		return nil, "", errors.Join(err, s.Close())
	}
	return s, notice, nil
}

// OpenReadOnly opens the store beside a running server, or on a disk that cannot
// be written. A missing file reads as empty. Nothing is created or repaired.
func OpenReadOnly(dir string) (s *Store, err error) {
	dir, err = filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	s = newStore(dir)
	s.readOnly = true
	_, err = os.Stat(s.path())
	if errors.Is(err, fs.ErrNotExist) {
		s.db, err = connectToNothing()
	} else if err == nil {
		s.db, err = connectForReading(s.path())
	}
	if err != nil {
		return nil, fmt.Errorf("open %s: %w", s.path(), err)
	}
	return s, nil
}

// Close releases the file. The last writer to close folds the log into it.
func (s *Store) Close() error {
	s.connection.Lock()
	defer s.connection.Unlock()
	s.closed = true
	return s.disconnect()
}

// Read runs use on one consistent view. It is how package snapshot reaches its tables.
func (s *Store) Read(use func(*sql.Tx) error) error {
	return s.use(func(db *sql.DB) error { return transact(db, true, use) })
}

// Write runs use in one transaction, and commits it durably unless use fails.
func (s *Store) Write(use func(*sql.Tx) error) error {
	return s.change(func(db *sql.DB) error { return s.write(db, 0, use) })
}

// write also notes the highest pane that use will store, since each write changes that row anyway.
func (s *Store) write(db *sql.DB, highestPane int, use func(*sql.Tx) error) error {
	raise, err := s.statements.get(db, `UPDATE store SET generation = generation + 1, highest_pane = max(highest_pane, ?)`)
	if err != nil {
		return err
	}
	return transact(db, false, func(tx *sql.Tx) error {
		if _, err := tx.Stmt(raise).Exec(highestPane); err != nil {
			return asDamage(err)
		}
		return use(tx)
	})
}

func (s *Store) path() string       { return filepath.Join(s.dir, fileName) }
func (s *Store) backupPath() string { return filepath.Join(s.dir, backupName) }

func (s *Store) notice() (notice string, err error) {
	err = s.Read(func(tx *sql.Tx) error { return asDamage(tx.QueryRow(`SELECT notice FROM store`).Scan(&notice)) })
	return notice, err
}

func (s *Store) use(use func(*sql.DB) error) error {
	s.connection.RLock()
	defer s.connection.RUnlock()
	if s.db == nil {
		return fmt.Errorf("%s: %w", s.path(), fs.ErrClosed)
	}
	return use(s.db)
}

// change is use for a writer: it first gets write access back, if that was lost.
func (s *Store) change(use func(*sql.DB) error) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	if !s.writable {
		if err := s.reconnect(nil); err != nil {
			return err
		}
	}
	if s.opened.removed() {
		return errRemoved
	}
	err := s.use(use)
	// A connection made while the disk was read-only stays so for good.
	s.writable = !errors.Is(err, ErrReadOnly)
	return err
}

// reconnect opens the file for writing, after setting it aside if damage is
// not nil. Where that fails it leaves whatever can be read in place.
func (s *Store) reconnect(damage error) (err error) {
	if s.readOnly {
		return fmt.Errorf("%w: the database was opened for reading", ErrReadOnly)
	}
	s.connection.Lock()
	defer s.connection.Unlock()
	if s.closed {
		return fmt.Errorf("%s: %w", s.path(), fs.ErrClosed)
	}
	_ = s.disconnect() // it is being replaced because it failed
	s.opened = opened{}
	s.db, err = s.connectForWriting(damage)
	s.writable = err == nil
	if !s.writable && !errors.Is(err, ErrNewer) {
		s.db = s.connectToRemains()
	}
	return err
}

func (s *Store) disconnect() error {
	if s.db == nil {
		return nil
	}
	db := s.db
	s.db = nil
	clear(s.statements.byText)
	return classify(db.Close())
}

func (s *Store) connectForWriting(damage error) (*sql.DB, error) {
	if err := os.MkdirAll(s.dir, 0o700); err != nil {
		return nil, classify(err)
	}
	notice, err := s.makeSound(damage)
	if err != nil {
		return nil, err
	}
	db, err := connect(s.path(), readWrite)
	if err != nil {
		return nil, err
	}
	err = migrate(db)
	if err == nil && notice != "" {
		_, err = db.Exec(`UPDATE store SET notice = ?`, notice)
	}
	if err == nil {
		s.opened, err = noteOpened(db, s.path())
	}
	if err != nil {
		return nil, errors.Join(classify(err), db.Close())
	}
	return db, nil
}

// connectToRemains reads the file, else its backup, else nothing. It is nil if
// there is a file that can't be read at all, which must not pass for an empty one.
func (s *Store) connectToRemains() *sql.DB {
	if sizeOf(s.path()) >= 0 {
		if db, err := connectForReading(s.path()); !errors.Is(err, ErrDamaged) {
			return db
		}
	}
	if db, err := connect(s.backupPath(), withoutLog); err == nil {
		return db
	}
	db, _ := connectToNothing()
	return db
}
