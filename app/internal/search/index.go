package search

import (
	"context"
	"database/sql"
	_ "embed"
	"errors"
	"fmt"
	"net/url"
	"os"
	"slices"
	"strings"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/paneward/paneward/pane/posix"
)

//go:embed schema.sql
var schema string

// format tells this index from that of another version, which is built anew and never migrated.
const format = 4

// Index is an open index. It takes one search at a time.
type Index struct {
	Place
	// Lister walks each store, unless it is replaced.
	Lister Lister

	db        *sql.DB
	reader    reader
	memory    memory
	checklist checklist // the last survey's
}

var (
	// ErrNoIndex means that nobody has searched yet, or that the cache has been cleared.
	ErrNoIndex = errors.New("there is no search index yet")
	errDamaged = errors.New("the search index is damaged")
)

// Unusable reports whether an error means that the index has to be built anew.
func Unusable(err error) bool {
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		// A plain error is a missing table or column, since no statement here is made of the user's text.
		return slices.Contains([]int{sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CONSTRAINT}, failure.Code()&0xff)
	}
	return errors.Is(err, errDamaged) || errors.Is(err, sql.ErrNoRows)
}

// Open opens the index as it is, up to date or not.
func (p Place) Open() (*Index, error) { return p.open("") }

// OpenMapped is a quicker Open. It is not for the server, which would crash if another program cut the file short.
func (p Place) OpenMapped() (*Index, error) { return p.open("&_pragma=mmap_size(1000000000)") }

func (p Place) open(options string) (*Index, error) {
	if !p.exists() {
		return nil, ErrNoIndex
	}
	// A power cut may take the last commits, which the next update repeats. Deleted text is overwritten.
	db, err := connect(p.Path, "&_txlock=immediate&_pragma=busy_timeout(5000)&_pragma=synchronous(NORMAL)&_pragma=secure_delete(1)"+options)
	if err != nil {
		return nil, err
	}
	var found int
	if err = db.QueryRow(`PRAGMA user_version`).Scan(&found); err == nil && found != format {
		err = errDamaged
	}
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return &Index{Place: p, Lister: walker{}, db: db}, nil
}

// Close ends the use of the index.
func (ix *Index) Close() error { return errors.Join(ix.reader.close(), ix.db.Close()) }

func connect(path, options string) (*sql.DB, error) {
	return sql.Open("sqlite", (&url.URL{Scheme: "file", Path: path, RawQuery: "mode=rw" + options}).String())
}

// openOrCreate needs the lock. A new file gets its name only once it has its tables, so that no reader takes it for a damaged one.
func (p Place) openOrCreate() (*Index, error) {
	if p.exists() {
		return p.Open()
	}
	if err := p.remove(); err != nil {
		return nil, err
	}
	err := posix.Replace(p.Path, p.Path+".draft", func(draft string) error {
		if err := os.WriteFile(draft, nil, 0o600); err != nil {
			return err
		}
		db, err := connect(draft, "")
		if err != nil {
			return err
		}
		const before = `PRAGMA page_size = 16384; PRAGMA auto_vacuum = FULL; PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;`
		_, err = db.Exec(before + schema + fmt.Sprintf(`PRAGMA user_version = %d; PRAGMA journal_mode = WAL`, format))
		return errors.Join(err, db.Close())
	})
	if err != nil {
		return nil, err
	}
	return p.Open()
}

// read runs use on the index as it stands at one moment.
func (ix *Index) read(use func(*sql.Tx) error) error {
	tx, err := ix.db.BeginTx(context.Background(), &sql.TxOptions{ReadOnly: true})
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	return use(tx)
}

// Version differs from an earlier one of the same Index if anything has been written since.
func (ix *Index) Version() (version int64, err error) {
	err = ix.reader.snapshot(ix.db, func() (err error) {
		version, err = ix.reader.version()
		return err
	})
	return version, err
}

// Size is the number of conversations.
func (ix *Index) Size() (count int, err error) {
	err = scan(ix.db.QueryRow(`SELECT count(*) FROM conversations`), &count)
	return count, err
}

// Progress is how far the last update has come.
type Progress struct {
	// Percent is 100 once it has finished.
	Percent int
	// Problems name what it could not read.
	Problems []string
}

// Progress may be asked while another process updates the index.
func (ix *Index) Progress() (p Progress, err error) {
	var problems string
	err = scan(ix.db.QueryRow(`SELECT iif(began = finished AND began > 0, 100, min(99, 100 * done / max(1, total))), problems FROM state`), &p.Percent, &problems)
	p.Problems = strings.FieldsFunc(problems, func(r rune) bool { return r == '\n' })
	return p, err
}
