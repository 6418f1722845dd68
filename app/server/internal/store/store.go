// Package store is the journal as it stands in memory, and the way to the
// database. Memory changes at once; the disk follows on one goroutine, in order.
package store

import (
	"log/slog"
	"slices"
	"time"

	"github.com/paneward/paneward/app/server/internal/change"
	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/restore"
	"github.com/paneward/paneward/restore/survey"
	"github.com/paneward/paneward/snapshot"
)

// Journal is what may be asked of the sessions in memory: the open ones, and those recalled since the launch.
type Journal interface {
	Session(journal.Key) (journal.Session, bool)
	Sessions() []journal.Session
	Carried(pane string) (journal.Session, bool)
	LiveIn(pane string) []journal.Session
	OwnedBy(journal.Process) []journal.Session
	Knows(journal.Key) bool
	IsClosed(pane string) bool
	Merge(stored []journal.Session) []journal.Session
}

// Store is the only way into the journal. It knows panes by their ids alone.
type Store struct {
	Journal
	state  *journal.State
	loop   *loop.Loop
	log    *slog.Logger
	disk   Disk
	writer *writer

	flags     map[string]bool
	saveError error
	richest   snapshot.Layout // of this launch
}

// Record folds an event into the journal, and reports whether it changed
// anything. Dead names processes of the event's session that are known to have
// ended: their exits are journaled first, so that a new agent replaces them.
// All others count as alive until package agents reports their exit.
func (s *Store) Record(e journal.Event, dead ...journal.Process) bool {
	if e.At.IsZero() {
		e.At = time.Now()
	}
	changes := s.state.Record(e, func(p journal.Process) bool { return !slices.Contains(dead, p) })
	s.writer.commit(changes...)
	for _, c := range changes {
		s.loop.Emit(change.SessionsChanged{Put: c.Put, Dropped: c.Drop})
	}
	return len(changes) > 0 && changes[len(changes)-1].Event.Kind == e.Kind
}

// Recall brings a session that was read from disk into memory, so that an event
// can name it. What memory has already is newer, and stays.
func (s *Store) Recall(stored journal.Session) {
	if stored.Agent != "" {
		s.state.Recall(stored)
	}
}

// Candidates lists the sessions that recovery may offer, the most recently active first.
func (s *Store) Candidates() []journal.Session { return restore.Candidates(s.state) }

// WithRivals adds the placeholders that compete with these sessions for conversations.
func (s *Store) WithRivals(sessions []journal.Session) []journal.Session {
	return survey.WithRivals(s.state, sessions...)
}

// Outdated reports whether a session is a placeholder that has since been identified or dropped.
func (s *Store) Outdated(session journal.Session) bool {
	return session.IsPlaceholder() && !s.Knows(session.Key)
}

// SaveLayout queues a layout to be saved, in place of any that still waits.
func (s *Store) SaveLayout(l snapshot.Layout) {
	if l.Richness().Compare(s.richest.Richness()) >= 0 {
		s.richest = l
	}
	s.writer.save(l)
}

// ReleaseGuard lets a layout be saved that is poorer than the one this launch began with.
func (s *Store) ReleaseGuard() { s.writer.saver.Release() }

// Flag reports whether a one-time hint has been given.
func (s *Store) Flag(name string) bool { return s.flags[name] }

// SetFlag remembers for good that a hint has been given.
func (s *Store) SetFlag(name string) {
	s.flags[name] = true
	s.writer.then(func() { _ = s.disk.Journal.SetFlag(name) }) // at worst the hint comes again
}

// SaveError is why nothing is being saved, or nil.
func (s *Store) SaveError() error { return s.saveError }

// handleReport takes in the writer's news.
func (s *Store) handleReport(saveError error, repaired string) {
	s.saveError = saveError
	if saveError != nil {
		go s.log.Error("cannot save", "error", saveError) // the log is on that same disk
	}
	s.loop.Emit(change.SaveErrorChanged{Err: saveError})
	if repaired != "" {
		s.loop.Emit(change.StoreRepaired{Notice: repaired})
		s.writeBack()
	}
}

// writeBack follows a repair: the backup may lack sessions that memory has.
func (s *Store) writeBack() {
	s.Read(func(disk Disk) loop.Step {
		stored, err := disk.Journal.Load()
		if err != nil {
			stored = journal.NewState(nil, nil)
		}
		return func() { s.writer.commit(s.state.Shortfall(stored)...) }
	})
}
