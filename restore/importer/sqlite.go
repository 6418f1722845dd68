package importer

import (
	"bytes"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	_ "modernc.org/sqlite" // the driver
)

// Past these a database is refused. Its size counts its log.
const (
	maxDatabaseSize = 1 << 30
	maxRows         = 100_000
)

// isDatabase goes by a file's first bytes, since a copy may have any name.
func isDatabase(path string) bool {
	const magic = "SQLite format 3\x00"
	if regularSize(path) == 0 {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, int64(len(magic))))
	return bytes.Equal(start, []byte(magic))
}

// regularSize is 0 for whatever is not a regular file.
func regularSize(path string) int64 {
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
		return info.Size()
	}
	return 0
}

// database is another tool's SQLite file. It keeps its first error, and reads no further.
type database struct {
	db   *sql.DB
	text int // bytes read so far
	err  error
}

// readDatabase lets use read a file that its tool may have open, and writes nothing beside it.
func readDatabase(path string, use func(*database)) error {
	logSize := regularSize(path + "-wal")
	if regularSize(path)+logSize > maxDatabaseSize {
		return fmt.Errorf("it is larger than %d MiB, which is the limit", maxDatabaseSize>>20)
	}
	// Even a read-only connection writes beside a database that has a log, so
	// read a copy; and with no log, promise SQLite that nothing changes.
	how := "mode=ro&immutable=1"
	if logSize > 0 {
		scratch, err := os.MkdirTemp("", "paneward-import-")
		if err != nil {
			return err
		}
		defer func() { _ = os.RemoveAll(scratch) }()
		twin := filepath.Join(scratch, "copy.db")
		if err := errors.Join(copyFile(twin, path), copyFile(twin+"-wal", path+"-wal")); err != nil {
			return err
		}
		path, how = twin, "mode=ro"
	}
	db, err := sql.Open("sqlite", (&url.URL{Scheme: "file", Path: path, RawQuery: how}).String())
	if err != nil {
		return err
	}
	defer func() { _ = db.Close() }()
	d := &database{db: db}
	use(d)
	return d.err
}

// row has a row's values as text, by column. NULL is empty, and so is a column that this version of the tool lacks.
type row map[string]string

// columns is empty if there is no such table. A view is none, since reading one might never end.
func (d *database) columns(table string) []string {
	var names []string
	for _, r := range d.query([]string{"name"}, `SELECT c.name FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.type = 'table' AND t.name = ?`, table) {
		names = append(names, r["name"])
	}
	return names
}

// table reads the wanted columns of a table, which need not exist. All names are constants of ours.
func (d *database) table(table string, wanted ...string) []row {
	names := slices.DeleteFunc(d.columns(table), func(name string) bool { return !slices.Contains(wanted, name) })
	if len(names) == 0 {
		return nil
	}
	var values []string
	for _, name := range names {
		values = append(values, fmt.Sprintf("substr(CAST(%s AS TEXT), 1, %d)", name, maxPath+1))
	}
	return d.query(names, "SELECT "+strings.Join(values, ", ")+" FROM "+table+" NOT INDEXED")
}

func (d *database) query(names []string, query string, args ...any) (found []row) {
	if d.err != nil {
		return nil
	}
	rows, err := d.db.Query(query, args...)
	if err != nil {
		d.err = err
		return nil
	}
	defer func() { _ = rows.Close() }()
	values, targets := make([]sql.NullString, len(names)), make([]any, len(names))
	for i := range values {
		targets[i] = &values[i]
	}
	for d.err == nil && rows.Next() {
		d.err = rows.Scan(targets...)
		r := make(row, len(names))
		for i, name := range names {
			r[name] = values[i].String
			d.text += len(r[name])
		}
		found = append(found, r)
		if len(found) > maxRows || d.text > maxFileSize {
			d.err = fmt.Errorf("it holds more than %d rows in a table or %d MiB of text, which is the limit", maxRows, maxFileSize>>20)
		}
	}
	d.err = errors.Join(d.err, rows.Err())
	return found
}

// byColumn indexes rows by their value in one column.
func byColumn(column string, rows []row) map[string]row {
	index := make(map[string]row, len(rows))
	for _, r := range rows {
		index[r[column]] = r
	}
	return index
}

func copyFile(to, from string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer func() { _ = source.Close() }()
	target, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close())
}
