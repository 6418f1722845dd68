package kept

import (
	"errors"
	"io/fs"
	"maps"
	"sync"
	"time"

	"github.com/paneward/paneward/journal"
)

const (
	// grace is how long a live agent's transcript may be gone before it is put back.
	// An agent that deletes it at the user's request has left the session by then.
	grace = 5 * time.Second
	// retryAfter keeps a copy that does not fit from filling the disk at each of the agent's writes.
	retryAfter = 30 * time.Second
	// While the state folder is being removed, each attempt may lose its own folder. That is no failure until it has lasted.
	removalPause, mostRemovals = 200 * time.Millisecond, 15
)

// Worker keeps transcripts on a goroutine of its own, as a copy can take long.
// No method but Close waits.
type Worker struct {
	folder          Folder
	report          func(journal.Key, error)
	wake            chan struct{}
	closing, closed chan struct{}

	mu     sync.Mutex
	wanted map[journal.Key]journal.Session
	due    map[journal.Key]bool
	over   func(journal.Key) bool // set while a sweep is due

	// These belong to the goroutine.
	goneSince, failedAt map[journal.Key]time.Time
	removals            map[journal.Key]int // the attempts in a row that lost their folder
}

// Start returns a Worker that calls report, from its goroutine, after each
// attempt to keep a session. The error names what is not kept, and why.
func (f Folder) Start(report func(journal.Key, error)) *Worker {
	w := &Worker{folder: f, report: report, wake: make(chan struct{}, 1), closing: make(chan struct{}), closed: make(chan struct{}),
		wanted: map[journal.Key]journal.Session{}, due: map[journal.Key]bool{},
		goneSince: map[journal.Key]time.Time{}, failedAt: map[journal.Key]time.Time{}, removals: map[journal.Key]int{}}
	go w.run()
	return w
}

// Keep begins to keep a session's transcripts, or takes note of its new record.
func (w *Worker) Keep(s journal.Session) {
	w.ask(func() {
		if _, known := w.wanted[s.Key]; !known {
			w.due[s.Key] = true
		}
		w.wanted[s.Key] = s
	})
}

// Refresh says that a session's files have changed. It ignores one that is not being kept.
func (w *Worker) Refresh(key journal.Key) {
	w.ask(func() { w.due[key] = true })
}

// Retain keeps these sessions and lets go of all others, except the last copy
// of a conversation for which over, called from the Worker's goroutine, is false.
func (w *Worker) Retain(sessions []journal.Session, over func(journal.Key) bool) {
	w.ask(func() {
		before := w.wanted
		w.wanted, w.over = make(map[journal.Key]journal.Session, len(sessions)), over
		for _, s := range sessions {
			w.wanted[s.Key] = s
			if _, known := before[s.Key]; !known {
				w.due[s.Key] = true
			}
		}
	})
}

// Close waits for what has been asked, though not for a long copy: the next Worker makes up for that.
func (w *Worker) Close() {
	close(w.closing)
	select {
	case <-w.closed:
	case <-time.After(time.Second):
	}
}

func (w *Worker) ask(change func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	change()
	select {
	case w.wake <- struct{}{}:
	default:
	}
}

func (w *Worker) run() {
	defer close(w.closed)
	for last := false; !last; {
		select {
		case <-w.closing:
			last = true
		case <-w.wake:
		}
		due, over := w.take()
		for key := range due {
			if s, wanted := w.session(key); wanted {
				w.attempt(s)
			}
		}
		if over != nil {
			w.folder.sweep(w.wants, over)
			maps.DeleteFunc(w.goneSince, func(key journal.Key, _ time.Time) bool { return !w.wants(key) })
		}
	}
}

func (w *Worker) take() (due map[journal.Key]bool, over func(journal.Key) bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	due, w.due = w.due, map[journal.Key]bool{}
	over, w.over = w.over, nil
	return due, over
}

func (w *Worker) session(key journal.Key) (s journal.Session, wanted bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	s, wanted = w.wanted[key]
	return s, wanted
}

func (w *Worker) wants(key journal.Key) bool {
	_, wanted := w.session(key)
	return wanted
}

func (w *Worker) attempt(s journal.Session) {
	maps.DeleteFunc(w.failedAt, func(_ journal.Key, at time.Time) bool { return time.Since(at) >= retryAfter })
	if _, failed := w.failedAt[s.Key]; failed {
		return
	}
	err := w.keep(s)
	if errors.Is(err, fs.ErrNotExist) && w.removals[s.Key] < mostRemovals {
		w.removals[s.Key]++
		time.AfterFunc(removalPause, func() { w.Refresh(s.Key) })
		return
	}
	delete(w.removals, s.Key)
	if err != nil {
		w.failedAt[s.Key] = time.Now()
	}
	w.report(s.Key, err)
}

// keep also puts back what was deleted under a live agent, as when it has been
// idle for a month. Its next turn would otherwise start a file with no history.
func (w *Worker) keep(s journal.Session) error {
	switch since, noticed := w.goneSince[s.Key]; {
	case s.Phase != journal.Live || len(w.folder.deleted(s)) == 0:
		delete(w.goneSince, s.Key)
	case !noticed:
		w.goneSince[s.Key] = time.Now()
		time.AfterFunc(grace, func() { w.Refresh(s.Key) })
	case time.Since(since) >= grace:
		delete(w.goneSince, s.Key)
		if err := w.folder.PutBack(s); err != nil {
			return err
		}
	}
	return w.folder.keep(s)
}
