package server

import (
	"context"
	"os"
	"time"

	"github.com/paneward/paneward/app/config"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/pane/proc"
	"github.com/paneward/paneward/snapshot"
)

// An imported agent goes on in its old tool until the user leaves that. If it
// was started before any hook was installed, only its own files tell which
// conversation it is in, and they go when it does. So they are followed.

const (
	// followRest is for agents whose conversation shows in no one file.
	followRest = 2 * time.Second
	// outlast is how long an old pane must outlive its agent to show that the user quit it.
	outlast = time.Second
)

func (m *model) followQueued() {
	for _, p := range m.panes {
		if q := p.queued; q != nil && q.Record.Owner.PID != 0 && !m.followed[q.Record.Owner] {
			m.followed[q.Record.Owner] = true
			go m.follow(m.host, *q)
		}
	}
}

// follow journals an agent's conversations as captures in its foreign pane, until it ends.
func (m *model) follow(host hooks.Host, q snapshot.Import) {
	owner := q.Record.Owner
	seen, ok := host.Sight(owner.PID)
	if !ok || seen.Owner != owner {
		return
	}
	ctx, cancel := context.WithCancel(context.Background())
	go func() {
		_ = proc.Wait(ctx, proc.ID(owner))
		cancel()
	}()
	stirred, file := make(chan struct{}, 1), seen.File
	var tick <-chan time.Time
	if file == "" || config.Watch(ctx, file, func() { nudge(stirred) }) != nil {
		tick = time.Tick(followRest)
	}
	for ctx.Err() == nil {
		if seen, ok := host.Sight(owner.PID); ok && seen.Owner == owner && seen.Live {
			e := sightingEvent(seen, q.ForeignID)
			e.Silent = true
			stored, _ := m.stored(e.Key)
			m.send(step(func() { m.followedTo(e, stored) }))
		}
		select {
		case <-stirred:
		case <-tick:
		case <-ctx.Done():
		}
	}
	// An agent that tidied up its file and left its pane standing was quit by the user.
	_, err := os.Stat(file)
	quit := file != "" && err != nil && q.Process != owner && !waitFor(outlast, proc.ID(q.Process))
	m.send(step(func() { m.followEnded(owner, quit) }))
}

func (m *model) followedTo(e journal.Event, stored journal.Session) {
	m.recall(stored)
	// An agent whose hooks run speaks for itself.
	for _, s := range m.state.OwnedBy(e.Owner) {
		if !s.Silent || s.Key == e.Key && s.Phase == journal.Live && (s.Resumable || !e.HasHistory) {
			return
		}
	}
	m.record(e)
}

func (m *model) followEnded(owner journal.Process, quit bool) {
	delete(m.followed, owner)
	m.ownerExited(owner)
	for _, s := range m.state.OwnedBy(owner) {
		if quit && s.Silent && !m.takenOver[owner] {
			m.record(journal.Event{Kind: journal.Dismissed, Key: s.Key})
		}
	}
}

// waitFor reports whether the processes ended in time.
func waitFor(limit time.Duration, ids ...proc.ID) bool {
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	for _, id := range ids {
		if proc.Wait(ctx, id) != nil {
			return false
		}
	}
	return true
}
