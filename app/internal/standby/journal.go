package standby

import (
	"os"

	"github.com/paneward/paneward/app/statedir"
	"github.com/paneward/paneward/journal"
)

// heldJournal keeps the journal open through a run of searches. In a pause it is released,
// since a server that quits can fold the log into the file only if nobody else has it.
type heldJournal struct {
	store *journal.Store
	file  os.FileInfo // nil if there was none
}

// open follows a journal that has been created or replaced since the last time.
func (h *heldJournal) open(stateDir string) (_ *journal.Store, err error) {
	file, _ := os.Stat(statedir.Dir{Path: stateDir}.Database())
	if h.store == nil || file != h.file && !os.SameFile(file, h.file) {
		h.release()
		h.file = file
		h.store, err = journal.OpenReadOnly(stateDir)
	}
	return h.store, err
}

func (h *heldJournal) release() {
	if h.store != nil {
		_ = h.store.Close() // it has only been read
	}
	*h = heldJournal{}
}
