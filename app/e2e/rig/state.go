package rig

import (
	"database/sql"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/snapshot"
)

// RemoveState removes what a pattern matches in the state folder; "." is the folder itself.
func (m *Machine) RemoveState(pattern string) {
	m.t.Helper()
	for _, path := range must(filepath.Glob(filepath.Join(m.State().Path, pattern)))(m.t) {
		// On a busy machine the server may put a file back before the last one has gone.
		if err := os.RemoveAll(path); !errors.Is(err, syscall.ENOTEMPTY) {
			check(m.t, err)
		}
	}
}

// KeptTranscripts lists the transcripts that paneward keeps, by their places in the agents' stores.
func (m *Machine) KeptTranscripts() (own []string) {
	_ = filepath.WalkDir(filepath.Join(m.State().Path, "kept"), func(path string, _ fs.DirEntry, _ error) error {
		if at := strings.LastIndex(path, m.Home); at > 0 && filepath.Ext(path) == ".jsonl" {
			own = append(own, path[at:])
		}
		return nil // a folder may go while it is read
	})
	return own
}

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
	db := must(sql.Open("sqlite", "file:"+m.State().Database()+"?_txlock=immediate&_pragma=busy_timeout(5000)"))(m.t)
	tx := must(db.Begin())(m.t)
	return func() { _, _ = tx.Rollback(), db.Close() }
}
