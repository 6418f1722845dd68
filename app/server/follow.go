package server

import (
	"context"
	"os"
	"time"

	"github.com/paneward/paneward/app/config"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/pane/proc"
	"github.com/paneward/paneward/restore/survey"
	"github.com/paneward/paneward/snapshot"
)

// An imported agent goes on in its old tool until the user leaves that. If it
// was started before any hook was installed, only its own files tell which
// conversation it is in, and they go when it does. So they are followed.

const (
	// followRest is for agents whose conversation shows in no one file.
	followRest = 2 * time.Second
	// outlast is how long an old pane must outlive its agent to show that the user quit it.
	outlast = 200 * time.Millisecond
)

// followQueued follows the agents in tmux. The other tools keep records of their own.
func (m *model) followQueued() {
	for _, p := range m.panes {
		if q := p.queued; q != nil && journal.IsForeign(q.ForeignID) && q.Record.Owner.PID != 0 && !m.followed[q.Record.Owner] {
			m.followed[q.Record.Owner] = true
			go m.follow(m.host, p, *q)
		}
	}
}

// follow journals an agent's conversations as captures in its foreign pane, until it ends.
func (m *model) follow(host hooks.Host, p *slot, q snapshot.Import) {
	owner, quit := q.Record.Owner, false
	defer m.send(step(func() { m.followEnded(p, owner, quit) }))
	first, ok := host.Sight(owner.PID)
	if !ok || first.Owner != owner {
		return
	}
	ctx, cancel := context.WithCancel(context.Background())
	go func() {
		_ = proc.Wait(ctx, proc.ID(owner)) // fails only when its context ends
		cancel()
	}()
	stirred := make(chan struct{}, 1)
	var tick <-chan time.Time
	if (first.File == "" || config.Watch(ctx, first.File, func() { nudge(stirred) }) != nil) && first.Live {
		tick = time.Tick(followRest)
	}
	for ctx.Err() == nil {
		if seen, ok := host.Sight(owner.PID); ok && seen.Owner == owner && seen.Live {
			e := sightingEvent(seen, q.ForeignID)
			e.Silent = true
			stored, _ := m.stored(e.Key)
			m.send(step(func() { m.followedTo(p, e, stored) }))
		}
		select {
		case <-stirred:
		case <-tick:
		case <-ctx.Done():
		}
	}
	// An agent that left its pane standing, and no file behind, was quit by the user.
	if _, err := os.Stat(first.File); err != nil {
		time.Sleep(outlast)
		quit = survey.Standing(q.Process)
	}
}

func (m *model) followedTo(p *slot, e journal.Event, stored journal.Session) {
	if shown := p.elsewhere; shown.Owner == e.Owner && shown.Key != e.Key && (e.HasHistory || shown.Resumable) {
		p.seeded = false // its banner is out of date
		m.redraw()
	}
	m.recall(stored)
	// An agent whose hooks run speaks for itself.
	for _, s := range m.state.OwnedBy(e.Owner) {
		if !s.Silent || s.Key == e.Key && s.Phase == journal.Live && (s.Resumable || !e.HasHistory) {
			return
		}
	}
	m.record(e)
}

func (m *model) followEnded(p *slot, owner journal.Process, quit bool) {
	delete(m.followed, owner)
	if !survey.Alive(owner) {
		m.ownerExited(owner)
	}
	if q := p.queued; !quit || q == nil || q.Record.Owner != owner || q.Process.PID == 0 {
		return
	}
	m.amendQueued(p, func(q *snapshot.Import) { q.Record.Ended = true })
	for _, s := range m.state.OwnedBy(owner) {
		if s.Silent {
			m.record(journal.Event{Kind: journal.Dismissed, Key: s.Key})
		}
	}
}
