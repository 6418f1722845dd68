package search

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"

	"modernc.org/sqlite"
)

// querier is a transaction, or the reader.
type querier interface {
	Query(query string, args ...any) (*sql.Rows, error)
}

// reader is the connection that searches use. It keeps its statements, so that no key has to parse them again.
type reader struct {
	conn       *sql.Conn // nil until the first search
	statements map[string]*sql.Stmt
}

// snapshot runs use on the index as it stands at one moment. A sql.Tx would not share the statements.
func (r *reader) snapshot(db *sql.DB, use func() error) (err error) {
	if r.conn == nil {
		if r.conn, err = db.Conn(context.Background()); err != nil {
			return err
		}
		r.statements = map[string]*sql.Stmt{}
	}
	if err := eachRow(r, nil, `BEGIN`); err != nil {
		return err
	}
	defer func() { _ = eachRow(r, nil, `ROLLBACK`) }() // SQLite has done so itself after some failures
	return use()
}

func (r *reader) Query(query string, args ...any) (_ *sql.Rows, err error) {
	statement := r.statements[query]
	if statement == nil {
		if statement, err = r.conn.PrepareContext(context.Background(), query); err != nil {
			return nil, err
		}
		r.statements[query] = statement
	}
	return statement.Query(args...)
}

// version changes with each commit, as the reader itself never writes.
func (r *reader) version() (version int64, err error) {
	err = oneRow(r, func(row scanner) error { return scan(row, &version) }, `PRAGMA data_version`)
	return version, err
}

func (r *reader) close() (err error) {
	if r.conn == nil {
		return nil
	}
	for _, statement := range r.statements {
		err = errors.Join(err, statement.Close())
	}
	conn := r.conn
	*r = reader{}
	return errors.Join(err, conn.Close())
}

// scanner is a row, of a query for one or for many.
type scanner interface{ Scan(into ...any) error }

// scan blames the file for a value of the wrong type.
func scan(row scanner, into ...any) error {
	err := row.Scan(into...)
	if _, ok := errors.AsType[*sqlite.Error](err); err != nil && !ok {
		return fmt.Errorf("%w: %w", errDamaged, err)
	}
	return err
}

// errEnough ends eachRow early, and is no failure.
var errEnough = errors.New("enough rows")

func eachRow(from querier, use func(scanner) error, query string, args ...any) error {
	rows, err := from.Query(query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := use(rows); errors.Is(err, errEnough) {
			return nil
		} else if err != nil {
			return err
		}
	}
	return rows.Err()
}

// oneRow is eachRow for a row that has to be there.
func oneRow(from querier, use func(scanner) error, query string, args ...any) error {
	result := sql.ErrNoRows
	err := eachRow(from, func(row scanner) error {
		result = use(row)
		return errEnough
	}, query, args...)
	return cmp.Or(err, result)
}

// column runs a query for numbers.
func column(from querier, query string, args ...any) (numbers []int64, err error) {
	err = eachRow(from, func(row scanner) error {
		numbers = append(numbers, 0)
		return scan(row, &numbers[len(numbers)-1])
	}, query, args...)
	return numbers, err
}
