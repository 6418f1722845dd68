package hooks

import (
	"context"
	"database/sql"
	"net/url"
	"time"

	_ "modernc.org/sqlite" // some agents keep their conversations in one
)

// openDatabase opens an agent's database, which it will never write to.
func openDatabase(path string) (*sql.DB, error) {
	return sql.Open("sqlite", (&url.URL{Scheme: "file", Path: path, RawQuery: "mode=ro"}).String())
}

// askDatabase reads one value. It gives up on a database that is busy.
func askDatabase(path, query string, args ...any) (answer string, err error) {
	db, err := openDatabase(path)
	if err != nil {
		return "", err
	}
	defer db.Close()
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	err = db.QueryRowContext(ctx, query, args...).Scan(&answer)
	return answer, err
}

// eachRow passes on the rows of a query about one key, for as long as use wants more.
func eachRow(path, query, key string, use func(*sql.Rows) (more bool, err error)) error {
	db, err := openDatabase(path)
	if err != nil {
		return err
	}
	defer db.Close()
	rows, err := db.QueryContext(context.Background(), query, key)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if more, err := use(rows); !more || err != nil {
			return err
		}
	}
	return rows.Err()
}

// withLog names an SQLite file and its write-ahead log, which has the latest rows.
func withLog(database string) []string { return []string{database, database + "-wal"} }
