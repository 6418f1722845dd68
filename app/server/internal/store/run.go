package store

import (
	"errors"
	"log/slog"
	"time"

	"github.com/paneward/paneward/app/server/internal/change"
	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/restore"
	"github.com/paneward/paneward/snapshot"
)

// provenAfter is when a launch no longer counts towards a crash loop.
const provenAfter = time.Minute + time.Second

// Past is what earlier launches left on disk.
type Past struct {
	Layout snapshot.Layout
	Runs   []journal.Run // the newest first
	// Launches counts all earlier runs, of which Runs has the last few.
	Launches int64
}

// Open reads the past from a database, and repairs it if it proves damaged.
// Nothing more is written until Start.
func Open(l *loop.Loop, log *slog.Logger, db *journal.Store, alive func(journal.Process) bool, started time.Time) (*Store, Past, error) {
	s := &Store{loop: l, log: log, disk: Disk{db, snapshot.NewStore(db)}, flags: map[string]bool{}}
	past, err := s.readPast(alive, started)
	if !errors.Is(err, journal.ErrDamaged) {
		return s, past, err
	}
	repaired, err := db.Repair()
	if err != nil {
		return nil, Past{}, err
	}
	l.Emit(change.StoreRepaired{Notice: repaired})
	past, err = s.readPast(alive, started)
	return s, past, err
}

func (s *Store) readPast(alive func(journal.Process) bool, started time.Time) (Past, error) {
	db := s.disk.Journal
	// On a full disk the spool stays, and is taken in with the first hook.
	if err := db.Drain(alive); errors.Is(err, journal.ErrDamaged) {
		return Past{}, err
	}
	state, stateErr := db.Load()
	runs, runsErr := db.Runs()
	launches, launchesErr := db.CountRuns()
	flags, flagsErr := db.Flags()
	start, startErr := s.disk.Snapshots.Begin(started)
	if err := errors.Join(stateErr, runsErr, launchesErr, flagsErr, startErr); err != nil {
		return Past{}, err
	}

	s.Journal, s.state = state, state
	s.writer = newWriter(db, start.Saver, s.log, started, func(saveError error, repaired string) {
		s.loop.Post(func() { s.handleReport(saveError, repaired) })
	})
	for _, flag := range flags {
		s.flags[flag] = true
	}
	if start.Notice != "" {
		s.loop.Emit(change.OlderLayoutRestored{Notice: start.Notice})
	}
	return Past{Layout: start.Layout, Runs: runs, Launches: launches}, nil
}

// Reconcile squares the layout that a launch found with the journal, which wins.
func (s *Store) Reconcile(found snapshot.Layout, alive func(journal.Process) bool) snapshot.Layout {
	layout, changes := restore.Reconcile(found, s.state, alive, s.writer.started)
	s.writer.commit(changes...)
	s.richest = layout
	return layout
}

// Start begins to write, and puts this run on record.
func (s *Store) Start() {
	go s.writer.run()
	s.loop.After(provenAfter, func() { s.writer.then(func() { _ = s.disk.Journal.NoteAlive(time.Now()) }) })
}

// BeforeRepair sets what must succeed before the database is written anew. It is called on the writer's goroutine.
func (s *Store) BeforeRepair(reclaim func() error) {
	s.writer.then(func() { s.writer.reclaim = reclaim })
}

// Verify checks that the database and its backup are still in the folder, and writes them back if not.
func (s *Store) Verify() { s.writer.then(s.writer.verify) }

// ArchiveRichest keeps this launch's best layout in history, for a user who has closed everything.
func (s *Store) ArchiveRichest() {
	richest := s.richest
	s.writer.then(func() { _ = s.disk.Snapshots.Archive(richest, time.Now()) }) // the save archives the last one in any case
}

// Finish writes what is left and how the run ends, and waits for that. A run
// that lost changes returns why, and stays on record as a crash.
func (s *Store) Finish(ending journal.Ending) (saveError error) {
	s.writer.close()
	if s.writer.saveError != nil {
		return s.writer.saveError
	}
	if err := s.disk.Journal.NoteEnd(ending, time.Now()); err != nil {
		s.log.Warn("the next launch will take this for a crash", "error", err)
	}
	return nil
}
