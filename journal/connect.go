package journal

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"

	"github.com/paneward/paneward/pane/posix"
)

// The ways in which a file is opened, as URI parameters.
const (
	patient = "&_pragma=busy_timeout(5000)"
	// readWrite caches few pages: the server stays open for weeks, and has what it needs in memory.
	// Its log starts over within its size limit, since a commit that overwrites a file syncs sooner than one that extends it.
	readWrite = "mode=rw&_txlock=immediate&_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)" +
		"&_pragma=fullfsync(1)&_pragma=journal_size_limit(1048576)&_pragma=wal_autocheckpoint(200)&_pragma=cache_size(16)" + patient
	readOnly = "mode=ro" + patient
	// unshared reads the log without the -shm file, which takes room and write access.
	unshared = "mode=ro&vfs=unix-none&_pragma=locking_mode(EXCLUSIVE)"
	// withoutLog reads the main file alone and creates nothing beside it.
	withoutLog = "mode=ro&immutable=1"
	// unsynced is for a file that nobody sees until it is complete.
	unsynced = "mode=rw&_pragma=journal_mode(MEMORY)&_pragma=synchronous(OFF)"
)

// What SQLite appends to a database's name for its log, and for the log's index.
const (
	logSuffix   = "-wal"
	indexSuffix = "-shm"
)

const smallestPage = 512

// connect opens the file at an absolute path, whatever characters are in it.
func connect(path, how string) (*sql.DB, error) {
	db, err := sql.Open("sqlite", (&url.URL{Scheme: "file", Path: path, RawQuery: how}).String())
	if err != nil {
		return nil, err
	}
	format, err := formatOf(db)
	// Only a draft has no format yet. SQLite's own checks pass whatever is in that field.
	if err == nil && format < 1 && how != unsynced {
		err = fmt.Errorf("%w: its format is %d", ErrDamaged, format)
	}
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

// with runs use on a connection of its own.
func with(path, how string, use func(*sql.DB) error) error {
	db, err := connect(path, how)
	if err != nil {
		return err
	}
	return classify(errors.Join(use(db), db.Close()))
}

// connectForReading opens an existing file in the best way that the disk allows.
func connectForReading(path string) (*sql.DB, error) {
	// SQLite would take such a file for a new database, and delete its log.
	if sizeOf(path) < smallestPage {
		return nil, fmt.Errorf("%w: the file is empty, or nearly", ErrDamaged)
	}
	db, err := connect(path, readOnly)
	switch {
	case !unwritable(err):
		return db, err
	case sizeOf(path+logSuffix) > 0:
		return connect(path, unshared)
	default:
		return connect(path, withoutLog)
	}
}

// connectToNothing stands in for a missing file.
func connectToNothing() (*sql.DB, error) {
	db, err := sql.Open("sqlite", ":memory:")
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1) // each connection would be a database of its own
	if err := migrate(db); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

func transact(db *sql.DB, readOnly bool, use func(*sql.Tx) error) error {
	tx, err := db.BeginTx(context.Background(), &sql.TxOptions{ReadOnly: readOnly})
	if err != nil {
		return classify(err)
	}
	defer func() { _ = tx.Rollback() }()
	if err := use(tx); err != nil {
		return classify(err)
	}
	return classify(tx.Commit())
}

// sizeOf is -1 for a file that is not there.
func sizeOf(path string) int64 {
	info, err := os.Stat(path)
	if err != nil {
		return -1
	}
	return info.Size()
}

// replace has fill complete an empty private file, which then durably takes the
// place of path. Nobody ever sees a part of it.
func replace(path string, fill func(draft string) error) error {
	err := posix.Replace(path, path+draftSuffix, func(draft string) error {
		if err := os.WriteFile(draft, nil, 0o600); err != nil {
			return err
		}
		return fill(draft)
	})
	return classify(err)
}

const draftSuffix = ".draft"
