package importer

import (
	"database/sql"
	"errors"
	"io"
	"net/url"
	"os"
	"path/filepath"

	_ "modernc.org/sqlite" // the driver
)

type supersetWorkspace struct{ name, dir string }

// readSupersetWorkspaces reads the names and folders in local.db, by workspace id.
// It is not an error for the file to be missing.
func readSupersetWorkspaces(path string) (map[string]supersetWorkspace, error) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil, nil //nolint:nilerr // The import works without the names.
	}
	// Even a read-only connection writes beside a database that has a log, so
	// read a copy; and with no log, promise SQLite that nothing changes.
	how := "mode=ro&immutable=1"
	if log, err := os.Stat(path + "-wal"); err == nil && log.Mode().IsRegular() && log.Size() > 0 {
		scratch, err := os.MkdirTemp("", "paneward-import-")
		if err != nil {
			return nil, err
		}
		defer func() { _ = os.RemoveAll(scratch) }()
		twin := filepath.Join(scratch, "local.db")
		if err := errors.Join(copyFile(twin, path), copyFile(twin+"-wal", path+"-wal")); err != nil {
			return nil, err
		}
		path, how = twin, "mode=ro"
	}
	db, err := sql.Open("sqlite", (&url.URL{Scheme: "file", Path: path, RawQuery: how}).String())
	if err != nil {
		return nil, err
	}
	defer func() { _ = db.Close() }()
	rows, err := db.Query(`SELECT coalesce(w.id, ''), coalesce(w.name, ''), coalesce(t.path, p.main_repo_path, '') FROM workspaces w
		LEFT JOIN worktrees t ON t.id = w.worktree_id LEFT JOIN projects p ON p.id = w.project_id LIMIT ?`, maxValues)
	if err != nil {
		return nil, err
	}
	defer func() { _ = rows.Close() }()
	workspaces := make(map[string]supersetWorkspace)
	for rows.Next() {
		var id string
		var w supersetWorkspace
		if err := rows.Scan(&id, &w.name, &w.dir); err != nil {
			return nil, err
		}
		workspaces[id] = w
	}
	return workspaces, rows.Err()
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
