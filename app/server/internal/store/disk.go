package store

import (
	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/snapshot"
)

// Disk is the database, for work outside Update.
type Disk struct {
	Journal   *journal.Store
	Snapshots *snapshot.Store
}

// Lookup finds a session on disk. One that cannot be read counts as unknown.
func (d Disk) Lookup(key journal.Key) (journal.Session, bool) {
	session, found, _ := d.Journal.Session(key)
	return session, found
}

// Disk is for a reader that need not see the very latest changes. It is safe from any goroutine.
func (s *Store) Disk() Disk { return s.disk }

// Read is loop.Do for work that reads the database. It first waits for all that is on its way there.
func (s *Store) Read(work func(Disk) loop.Step) {
	written := s.written()
	s.loop.Do(func() loop.Step {
		<-written
		return work(s.disk)
	})
}

// ReadEarly is Read for work that need not see the latest changes. It starts at once, and only its sequel waits for the disk.
func (s *Store) ReadEarly(work func(Disk) loop.Step) {
	written := s.written()
	s.loop.Do(func() loop.Step {
		next := work(s.disk)
		<-written
		return next
	})
}

// written is closed once the writer has dealt with all that it has been given so far.
func (s *Store) written() <-chan struct{} {
	done := make(chan struct{})
	s.writer.then(func() { close(done) })
	return done
}

// Write is loop.Do for work that writes the database. It runs on the writer's goroutine.
func (s *Store) Write(work func(Disk) loop.Step) {
	next := make(chan loop.Step, 1)
	s.writer.then(func() {
		s.writer.wrote()
		next <- work(s.disk)
	})
	s.loop.Do(func() loop.Step { return <-next })
}

// WhenWritten calls task, outside Update, once all that was recorded or saved
// so far is on disk. On a full disk it is called all the same, with the reason:
// panes and commands must keep working.
func (s *Store) WhenWritten(task func(saveError error)) {
	s.writer.then(func() { task(s.writer.saveError) })
}

// Caveats words a save error for whoever asked for a change. It is empty for nil.
func Caveats(saveError error) []string {
	if saveError == nil {
		return nil
	}
	return []string{"the latest changes are not saved: " + saveError.Error()}
}
