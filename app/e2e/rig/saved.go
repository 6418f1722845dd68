package rig

import (
	"database/sql"

	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/snapshot"
)

// Saved returns the layout that is on disk now, or the zero Layout.
func (m *Machine) Saved() snapshot.Layout {
	db, err := journal.OpenReadOnly(m.State().Path)
	if err != nil {
		return snapshot.Layout{}
	}
	defer db.Close()
	layout, _, _ := snapshot.NewStore(db).Current()
	return layout
}

// AwaitSaved waits until the layout on disk has this many panes. Saves follow
// changes by up to a second, so call it before a crash that is to find them.
func (m *Machine) AwaitSaved(panes int) {
	m.t.Helper()
	EventuallyEqual(m.t, "the number of saved panes", func() int { return len(m.Saved().Panes) }, panes)
}

// HoldDatabase makes the server's writes wait, as a slow disk would, for up to five seconds.
func (m *Machine) HoldDatabase() (release func()) {
	m.t.Helper()
	db, err := sql.Open("sqlite", "file:"+m.State().Database()+"?_txlock=immediate&_pragma=busy_timeout(5000)")
	if err != nil {
		m.t.Fatal(err)
	}
	tx, err := db.Begin()
	if err != nil {
		m.t.Fatal(err)
	}
	return func() { _, _ = tx.Rollback(), db.Close() }
}
