// Package transcripts decides whose transcripts are synced and kept: those of
// the open sessions, and of the sessions in named snapshots and archived tasks. The work
// itself is done outside Update, by restore/durable and restore/kept.
package transcripts

import (
	"errors"
	"log/slog"
	"maps"
	"slices"
	"time"

	"github.com/paneward/paneward/app/internal/task"
	"github.com/paneward/paneward/app/server/internal/change"
	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/app/server/internal/settings"
	"github.com/paneward/paneward/app/server/internal/store"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/restore/durable"
	"github.com/paneward/paneward/restore/kept"
)

// reviewAfter leaves the picker time to appear before the files of every lost session are looked at,
// and lets one review serve all the sessions that end together.
const reviewAfter = 500 * time.Millisecond

// Transcripts takes a session on as soon as it opens, but lets go of one only in
// a review, once its end is on disk and the named snapshots have been read.
type Transcripts struct {
	loop     *loop.Loop
	log      *slog.Logger
	settings *settings.Settings
	store    *store.Store
	tasks    task.Store
	syncer   *durable.Syncer
	worker   *kept.Worker

	open map[journal.Key]bool // as last heard
	// reviewing means that a review is under way, and outdated that something has changed since it began.
	reviewing, outdated bool
	timing              bool // reviewSoon has set its timer
}

// Start takes on the agents that outlived the last server now, and the other sessions shortly.
func Start(l *loop.Loop, log *slog.Logger, set *settings.Settings, st *store.Store, tasks task.Store) *Transcripts {
	unsynced, unkept := newFailures(l, "A power cut could cost a conversation"), newFailures(l, "A transcript is not kept")
	worker := kept.In(set.Host()).Start(unkept.note)
	syncer := durable.New(set.Host(), func(key journal.Key, err error) {
		worker.Refresh(key)
		unsynced.note(key, err)
	})
	t := &Transcripts{loop: l, log: log, settings: set, store: st, tasks: tasks, syncer: syncer, worker: worker,
		open: map[journal.Key]bool{}, reviewing: true}
	for _, s := range st.Sessions() {
		if s.Phase == journal.Live {
			t.follow(s)
		}
	}
	l.After(reviewAfter, t.beginReview)
	return t
}

// Handle implements loop.Listener.
func (t *Transcripts) Handle(c change.Change) {
	switch c := c.(type) {
	case change.SessionsChanged:
		for _, s := range c.Put {
			if s.Open() {
				t.follow(s)
			} else if t.open[s.Key] {
				t.follow(s) // so that what it deletes as it leaves is not put back
				t.reviewSoon()
			}
		}
		if len(c.Dropped) > 0 {
			t.review()
		}
	case change.FolderMended:
		for key := range t.open {
			t.worker.Refresh(key)
		}
	case change.SnapshotsChanged, change.TaskArchived, change.ConfigLoaded, change.SaveErrorChanged:
		t.review()
	}
}

// Close syncs and keeps for the last time. It comes after the store has finished, while it can still be read.
func (t *Transcripts) Close(saveError error) {
	if named, err := putAway(t.store.Disk(), t.tasks); err == nil && saveError == nil {
		t.retainKept(t.wanted(named))
	}
	t.syncer.Close()
	t.worker.Close()
}

func (t *Transcripts) keeping() bool { return !t.settings.Config().NoKeptTranscripts }

func (t *Transcripts) follow(s journal.Session) {
	t.open[s.Key] = true
	t.syncer.Follow(s)
	if t.keeping() {
		t.worker.Keep(s)
	}
}

func (t *Transcripts) review() {
	if t.reviewing {
		t.outdated = true
		return
	}
	t.beginReview()
}

func (t *Transcripts) reviewSoon() {
	t.outdated = true // one that is under way read the session as open, and would now find it in neither list
	if !t.timing {
		t.timing = true
		t.loop.After(reviewAfter, func() {
			t.timing = false
			t.review()
		})
	}
}

func (t *Transcripts) beginReview() {
	t.reviewing, t.outdated = true, false
	t.store.Read(func(disk store.Disk) loop.Step {
		named, err := putAway(disk, t.tasks)
		return func() { t.finishReview(named, err) }
	})
}

func (t *Transcripts) finishReview(named []journal.Session, err error) {
	if t.outdated { // a session may have gone into a snapshot and been closed meanwhile
		t.beginReview()
		return
	}
	t.reviewing = false
	wanted := t.wanted(named)
	clear(t.open)
	for _, s := range wanted {
		t.open[s.Key] = s.Open()
	}
	t.syncer.Retain(wanted)
	switch {
	case err != nil:
		go t.log.Warn("cannot tell which transcripts to let go of", "error", err)
	case t.store.SaveError() == nil: // or else a crash would offer a session that was let go
		t.retainKept(wanted)
	}
}

// wanted adds the open sessions to those that are put away.
func (t *Transcripts) wanted(named []journal.Session) (wanted []journal.Session) {
	for _, s := range named {
		if !s.Open() {
			wanted = append(wanted, s)
		}
	}
	for _, s := range t.store.Sessions() {
		if s.Open() {
			wanted = append(wanted, s)
		}
	}
	return wanted
}

func (t *Transcripts) retainKept(wanted []journal.Session) {
	if !t.keeping() {
		t.worker.Retain(nil, func(journal.Key) bool { return true })
		return
	}
	disk := t.store.Disk()
	t.worker.Retain(wanted, func(key journal.Key) bool {
		s, known := disk.Lookup(key)
		return known && !s.Open()
	})
}

// putAway lists the sessions of the named snapshots and the archived tasks.
func putAway(disk store.Disk, tasks task.Store) (sessions []journal.Session, err error) {
	named, err := disk.Snapshots.NamedSessions()
	archived, tasksErr := tasks.Sessions()
	err = errors.Join(err, tasksErr)
	for _, key := range slices.AppendSeq(archived, maps.Keys(named)) {
		s, found, err := disk.Journal.Session(key)
		if err != nil {
			return nil, err
		}
		if found {
			sessions = append(sessions, s)
		}
	}
	return sessions, err
}
