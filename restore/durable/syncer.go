// Package durable puts what agents write on the disk. They don't sync their
// transcripts, so a power cut would take the last half minute of a conversation,
// or all of a new one.
package durable

import (
	"context"
	"sync"
	"time"

	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/pane/posix"
)

const (
	// rest is the least time between two syncs of one session's files, and so
	// the longest that a write waits for its sync to begin.
	rest = 300 * time.Millisecond
	// closeLimit is how long a stopping server waits for a disk that hangs.
	closeLimit = time.Second
)

// Syncer syncs the files of the sessions that it follows, whenever they are
// written. Each is synced on a goroutine of its own, so a slow file delays no other.
// No method but Close waits, and no timer runs while nothing is written.
type Syncer struct {
	host    hooks.Host
	looked  func(journal.Key, error)
	sync    func(path string) error
	rest    time.Duration
	watcher watcher
	open    context.Context // until Close
	close   context.CancelFunc
	running sync.WaitGroup

	mu        sync.Mutex
	followers map[journal.Key]*follower
}

// New returns a Syncer that calls looked, on a goroutine of its own, after each
// look at a session's files. The error says what a power cut could still take.
func New(host hooks.Host, looked func(journal.Key, error)) *Syncer {
	s := &Syncer{host: host, looked: looked, sync: posix.Sync, rest: rest, followers: map[journal.Key]*follower{}}
	s.open, s.close = context.WithCancel(context.Background())
	return s
}

// Follow begins to follow a session, or takes note of its new record.
func (s *Syncer) Follow(session journal.Session) { s.follower(session).start() }

func (s *Syncer) follower(session journal.Session) *follower {
	s.mu.Lock()
	defer s.mu.Unlock()
	if f := s.followers[session.Key]; f != nil {
		f.update(session)
		return f
	}
	s.followers[session.Key] = newFollower(s, session)
	return s.followers[session.Key]
}

// Retain follows these sessions and no others. The others get one last sync,
// since an agent may write a reply just before it leaves a conversation.
func (s *Syncer) Retain(sessions []journal.Session) {
	wanted := make(map[journal.Key]bool, len(sessions))
	var dead []*follower
	for _, session := range sessions {
		wanted[session.Key] = true
		if f := s.follower(session); session.Phase == journal.Live {
			f.start()
		} else {
			dead = append(dead, f)
		}
	}
	go func() { // a launch may find hundreds, and nobody is writing their files
		for _, f := range dead {
			f.catchUp()
		}
	}()
	s.mu.Lock()
	defer s.mu.Unlock()
	for key, f := range s.followers {
		if !wanted[key] {
			f.leave()
			delete(s.followers, key)
		}
	}
}

// Close syncs what is still unsynced, and stops. Nothing may be called after it.
func (s *Syncer) Close() {
	s.close()
	s.Retain(nil)
	done := make(chan struct{})
	go func() {
		s.running.Wait()
		close(done)
		s.watcher.close() // takes the kernel some milliseconds, which nobody need wait for
	}()
	select {
	case <-done:
	case <-time.After(closeLimit):
	}
}
