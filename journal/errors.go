package journal

import (
	"errors"
	"fmt"
	"io/fs"
	"syscall"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// The failures that a caller can do something about. Test with errors.Is.
var (
	// ErrFull and ErrReadOnly pass by themselves: warn, and try the write again later.
	ErrFull     = errors.New("the disk is full")
	ErrReadOnly = errors.New("the state folder is not writable")
	// ErrDamaged calls for Repair.
	ErrDamaged = errors.New("the database is damaged")
	// ErrNewer means that the file has been left exactly as it was.
	ErrNewer = errors.New("the database was written by a newer paneward")
)

// classify wraps an error from SQLite or the OS in the matching failure above.
func classify(err error) error {
	if kind := kindOf(err); kind != nil && !errors.Is(err, kind) {
		return fmt.Errorf("%w: %w", kind, err)
	}
	return err
}

func kindOf(err error) error {
	switch {
	case errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT), errors.Is(err, syscall.EFBIG):
		return ErrFull
	case errors.Is(err, syscall.EROFS), errors.Is(err, fs.ErrPermission):
		return ErrReadOnly
	}
	code := sqliteCode(err)
	// SQLite reports a quota or a file size limit as a plain failure to write.
	if code == sqlite3.SQLITE_IOERR_WRITE || code == sqlite3.SQLITE_IOERR_SHMSIZE || code == sqlite3.SQLITE_IOERR_SHMOPEN {
		return ErrFull
	}
	switch code & primaryCode {
	case sqlite3.SQLITE_FULL:
		return ErrFull
	case sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_PERM:
		return ErrReadOnly
	case sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB:
		return ErrDamaged
	}
	return nil
}

// primaryCode masks off the detail in an extended result code.
const primaryCode = 0xff

func sqliteCode(err error) int {
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		return failure.Code()
	}
	return sqlite3.SQLITE_OK
}

// asDamage classifies the failure of a query that works on every sound file,
// so that a missing table or row counts as damage too.
func asDamage(err error) error {
	if err == nil || kindOf(err) != nil || errors.Is(err, ErrDamaged) {
		return classify(err)
	}
	if code := sqliteCode(err) & primaryCode; code == sqlite3.SQLITE_OK || code == sqlite3.SQLITE_ERROR {
		return fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	return err
}

func unwritable(err error) bool { return errors.Is(err, ErrFull) || errors.Is(err, ErrReadOnly) }
