package store

import (
	"sync"

	"github.com/paneward/paneward/journal"
)

// Spool takes in the events that hooks left on disk when they could not reach the server.
type Spool struct {
	store *Store
	dir   string

	mu sync.Mutex
	// taken is what the spool held last time. It stays there while the disk
	// refuses writes, and hearing it again could undo what came after it.
	taken map[spoolEntry]bool
}

type spoolEntry struct {
	journal.Key
	kind journal.Kind
	at   int64
}

// Spool returns the spool of the state folder dir.
func (s *Store) Spool(dir string) *Spool { return &Spool{store: s, dir: dir} }

// Drain calls post for each new event, oldest first, and removes the files once
// the steps that post has posted are on disk. Call it outside Update.
func (s *Spool) Drain(post func(journal.Event)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	spooled, err := journal.ReadSpool(s.dir)
	if err != nil {
		s.store.log.Warn("the spool stays for the next try", "error", err)
	}
	if len(spooled.Events) == 0 {
		return
	}
	before := s.taken
	s.taken = make(map[spoolEntry]bool, len(spooled.Events))
	for _, e := range spooled.Events {
		entry := spoolEntry{e.Key, e.Kind, e.At.UnixNano()}
		s.taken[entry] = true
		if !before[entry] {
			post(e)
		}
	}
	removed, writer := make(chan struct{}), s.store.writer
	s.store.loop.Post(func() {
		writer.then(func() {
			writer.removeSpooled(spooled)
			close(removed)
		})
	})
	<-removed
}
