package journal

import (
	"database/sql"
	"embed"
	"fmt"
	"io/fs"
)

// Format is the version of the file that this build writes: the number of its
// last migration, kept in SQLite's user_version.
const Format = 1

//go:embed migrations/*.sql
var migrations embed.FS

// formatOf reads a database's format, and refuses one that this build cannot know.
func formatOf(db *sql.DB) (int, error) {
	var format int
	if err := db.QueryRow(`PRAGMA user_version`).Scan(&format); err != nil {
		return 0, asDamage(err)
	}
	if format > Format {
		return 0, fmt.Errorf("%w (format %d; this one reads up to %d): upgrade paneward, or set PANEWARD_STATE_DIR to another folder",
			ErrNewer, format, Format)
	}
	return format, nil
}

// migrate brings db up to Format in one transaction, so a crash leaves the old format whole.
func migrate(db *sql.DB) error {
	format, err := formatOf(db)
	if err != nil || format == Format {
		return err
	}
	names, err := fs.Glob(migrations, "migrations/*.sql")
	if err != nil {
		return err
	}
	return transact(db, false, func(tx *sql.Tx) error {
		for _, name := range names[format:] {
			script, err := migrations.ReadFile(name)
			if err != nil {
				return err
			}
			if _, err := tx.Exec(string(script)); err != nil {
				return fmt.Errorf("apply %s: %w", name, err)
			}
		}
		_, err := tx.Exec(fmt.Sprintf(`PRAGMA user_version = %d`, Format))
		return err
	})
}
