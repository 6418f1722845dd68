package store

import (
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/snapshot"
)

const (
	retryDelay = 2 * time.Second
	// A backup follows a lull in writing, and is never more than backupLimit behind.
	backupLull  = 2 * time.Second
	backupLimit = time.Minute
	// backupRate, in bytes a second, spaces backups out so that a large file costs little.
	backupRate = 256 << 10
)

// writer is the one goroutine that writes the database, in the order asked.
// Asking never blocks. What a full disk refuses is kept and tried again.
type writer struct {
	store *journal.Store
	saver *snapshot.Saver
	log   *slog.Logger
	// report hears of each change between working and failing, and of each repair.
	report func(saveError error, repaired string)

	mu     sync.Mutex
	queued batch
	wake   chan struct{}
	done   chan struct{}

	// The rest belongs to the goroutine.
	pending   batch
	spooled   journal.Spooled // files to remove once pending is written
	saveError error           // why pending is not written yet
	started   time.Time       // of this run
	noted     bool            // the run is on record
	doubted   bool            // the files may not be in place
	reclaim   func() error    // makes sure of the folder before a repair
	unbacked  time.Time       // the first write that the backup lacks
	restUntil time.Time
	backups   sync.WaitGroup
	backedUp  chan error
}

type batch struct {
	changes []journal.Change
	layout  *snapshot.Layout
	tasks   []func()
	last    bool
}

func newWriter(store *journal.Store, saver *snapshot.Saver, log *slog.Logger, started time.Time, report func(error, string)) *writer {
	return &writer{store: store, saver: saver, log: log, started: started, report: report, reclaim: func() error { return nil },
		wake: make(chan struct{}, 1), done: make(chan struct{}), backedUp: make(chan error, 1)}
}

func (w *writer) ask(add func(*batch)) {
	w.mu.Lock()
	add(&w.queued)
	w.mu.Unlock()
	select {
	case w.wake <- struct{}{}:
	default:
	}
}

func (w *writer) commit(changes ...journal.Change) {
	if len(changes) > 0 {
		w.ask(func(b *batch) { b.changes = append(b.changes, changes...) })
	}
}

func (w *writer) save(l snapshot.Layout) { w.ask(func(b *batch) { b.layout = &l }) }

// then runs a task on the writer's goroutine once everything asked so far has
// been written, or refused: panes must keep working on a full disk.
func (w *writer) then(task func()) { w.ask(func(b *batch) { b.tasks = append(b.tasks, task) }) }

// close writes what is left, and stops.
func (w *writer) close() {
	w.ask(func(b *batch) { b.last = true })
	<-w.done
}

func (w *writer) run() {
	defer close(w.done)
	retry, backup := time.NewTimer(0), time.NewTimer(0)
	retry.Stop()
	backup.Stop()
	for {
		select {
		case <-w.wake:
		case <-retry.C:
		case <-backup.C:
			w.startBackup()
			continue
		case err := <-w.backedUp:
			w.restUntil = time.Now().Add(min(time.Duration(w.store.BackupSize()/backupRate)*time.Second, backupLimit))
			w.repairIfDamaged(err)
		}
		b := w.take()
		again := w.write(b)
		for _, task := range b.tasks {
			task()
		}
		if b.last {
			w.backups.Wait()
			return
		}
		if again > 0 {
			retry.Reset(again)
		}
		if !w.unbacked.IsZero() {
			backup.Reset(w.untilBackup(time.Now()))
		}
	}
}

func (w *writer) take() batch {
	w.mu.Lock()
	defer w.mu.Unlock()
	b := w.queued
	w.queued = batch{}
	return b
}

// write returns how long to wait before trying again, or zero if nothing is pending.
func (w *writer) write(b batch) time.Duration {
	w.pending.changes = append(w.pending.changes, b.changes...)
	if b.layout != nil {
		w.pending.layout = b.layout
	}
	err := w.flush()
	if errors.Is(err, journal.ErrDamaged) {
		err = w.repair()
		if err == nil {
			err = w.flush()
		}
	}
	if (err == nil) != (w.saveError == nil) {
		w.report(err, "")
	}
	w.saveError = err
	switch {
	case err != nil:
		return retryDelay
	case w.pending.layout != nil: // held by the guard
		return time.Until(w.saver.Expires())
	}
	return 0
}

// flush writes the journal before the layout, since the journal wins between them.
func (w *writer) flush() error {
	if w.doubted {
		if err := w.store.InPlace(); err != nil {
			return err
		}
		w.doubted = false
	}
	if !w.noted {
		if err := w.store.NoteStart(w.started); err != nil {
			return err
		}
		w.noted = true
	}
	if len(w.pending.changes) > 0 {
		if err := w.store.Commit(w.pending.changes...); err != nil {
			return err
		}
		w.pending.changes = nil
		w.removeSpooled(w.spooled)
		w.wrote()
	}
	if w.pending.layout == nil {
		return nil
	}
	outcome, err := w.saver.Save(*w.pending.layout, time.Now())
	if outcome == snapshot.Saved {
		w.wrote()
	}
	if outcome == snapshot.Saved || outcome == snapshot.Unchanged {
		w.pending.layout = nil
	}
	return err
}

// removeSpooled, for a task or the writer, removes spool files as soon as their events have been committed.
func (w *writer) removeSpooled(spooled journal.Spooled) {
	if len(w.pending.changes) > 0 {
		w.spooled = spooled
		return
	}
	w.spooled = journal.Spooled{}
	if err := spooled.Remove(); err != nil {
		w.log.Warn("cannot clear the spool", "error", err)
	}
}

// wrote notes that the backup is out of date. A task that writes calls it too.
func (w *writer) wrote() {
	if w.unbacked.IsZero() {
		w.unbacked = time.Now()
	}
}

// untilBackup is how long the next backup may wait. Steady writes put it off by no more than the run's age at the
// first of them, up to backupLimit: a new server may have no backup at all, and builds its layout in a burst.
func (w *writer) untilBackup(now time.Time) time.Duration {
	limit := min(backupLimit, max(backupLull, w.unbacked.Sub(w.started)))
	return max(min(backupLull, w.unbacked.Add(limit).Sub(now)), w.restUntil.Sub(now))
}

func (w *writer) startBackup() {
	w.backups.Wait()
	select {
	case err := <-w.backedUp:
		w.repairIfDamaged(err)
	default:
	}
	w.unbacked = time.Time{}
	_ = w.store.NoteAlive(time.Now()) // only dates a crash; a failing disk shows elsewhere
	w.backups.Go(func() {
		err := w.store.Backup()
		if err != nil {
			w.log.Warn("cannot back up the database", "error", err)
		}
		w.backedUp <- err
	})
}

func (w *writer) repairIfDamaged(err error) {
	if !errors.Is(err, journal.ErrDamaged) {
		return
	}
	if err := w.repair(); err != nil {
		w.log.Error("cannot repair the database", "error", err)
	}
}

func (w *writer) repair() error {
	if err := w.reclaim(); err != nil {
		return err
	}
	notice, err := w.store.Repair()
	if err != nil {
		return err
	}
	w.noted = false
	w.wrote()
	w.report(w.saveError, notice)
	return nil
}

// verify, for a task, has the next write look at the files first. While saving fails, each try does so anyway.
func (w *writer) verify() {
	if w.saveError != nil {
		return
	}
	w.doubted = true
	if w.store.BackupTime().IsZero() {
		w.wrote()
	}
	w.ask(func(*batch) {})
}
