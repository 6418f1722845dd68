package imports

import (
	"context"
	"os"
	"time"

	"github.com/paneward/paneward/app/config"
	"github.com/paneward/paneward/app/server/internal/agents"
	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/app/server/internal/machine"
	"github.com/paneward/paneward/app/server/internal/mux"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/restore/survey"
	"github.com/paneward/paneward/snapshot"
)

const (
	// followEvery is for agents whose conversation shows in no one file that could be watched.
	followEvery = 2 * time.Second
	// quitTime is how long a tmux pane must outlive its agent to show that the user quit it.
	quitTime = 200 * time.Millisecond
)

// Follow keeps up with the imported agents that still run in tmux. If one was
// started before any hook was installed, only its own files tell which
// conversation it is in, and they go when it does. The other tools keep records.
func (im *Imports) Follow() {
	for _, p := range im.mux.Panes() {
		imported := p.Import()
		if imported == nil || !journal.IsForeign(imported.ForeignID) {
			continue
		}
		owner := imported.Record.Owner
		if owner.PID == 0 || im.followed[owner] {
			continue
		}
		im.followed[owner] = true
		host, disk := im.settings.Host(), im.store.Disk()
		im.loop.Do(func() loop.Step {
			quit := follow(im.loop.Context(), im.machine, host, *imported, func(e journal.Event) {
				stored, _ := disk.Lookup(e.Key)
				im.loop.Post(func() { im.handleSighting(p, e, stored) })
			})
			alive := im.machine.Alive(owner)
			return func() { im.handleFollowEnd(p, owner, alive, quit) }
		})
	}
}

// follow reports each conversation of an agent until it ends, and then whether the user quit it.
func follow(ctx context.Context, m machine.Machine, host hooks.Host, imported snapshot.Import, report func(journal.Event)) (quit bool) {
	owner := imported.Record.Owner
	first, ok := host.Sight(owner.PID)
	if !ok || first.Owner != owner {
		return false
	}
	ctx, cancel := context.WithCancel(ctx)
	go func() {
		_ = m.Wait(ctx, owner) // an error means that ctx has ended too
		cancel()
	}()
	written := make(chan struct{}, 1)
	watching := first.File != "" && config.Watch(ctx, first.File, func() {
		select {
		case written <- struct{}{}:
		default:
		}
	}) == nil
	var tick <-chan time.Time
	if !watching && first.Live {
		tick = time.Tick(followEvery)
	}
	for ctx.Err() == nil {
		if seen, ok := host.Sight(owner.PID); ok && seen.Owner == owner && seen.Live {
			e := agents.SightingEvent(seen, imported.ForeignID)
			e.Silent = true
			report(e)
		}
		select {
		case <-written:
		case <-tick:
		case <-ctx.Done():
		}
	}
	if _, err := os.Stat(first.File); err == nil {
		return false // it was killed, or it would have removed its file
	}
	time.Sleep(quitTime)
	return survey.Standing(imported.Process)
}

func (im *Imports) handleSighting(p *mux.Pane, e journal.Event, stored journal.Session) {
	if shown := im.entries[p.ID()].elsewhere; shown.Owner == e.Owner && shown.Key != e.Key && (e.HasHistory || shown.Resumable) {
		im.expire(p.ID()) // its banner names a conversation that the agent has left
	}
	im.store.Recall(stored)
	for _, s := range im.store.OwnedBy(e.Owner) {
		hooked, known := !s.Silent, s.Key == e.Key && s.Phase == journal.Live && (s.Resumable || !e.HasHistory)
		if hooked || known {
			return
		}
	}
	im.store.Record(e)
}

func (im *Imports) handleFollowEnd(p *mux.Pane, owner journal.Process, alive, quit bool) {
	delete(im.followed, owner)
	if alive {
		return
	}
	im.agents.HandleExit(owner, false, func() {
		if imported := p.Import(); !quit || imported == nil || imported.Record.Owner != owner || imported.Process.PID == 0 {
			return
		}
		amend(p, func(imported *snapshot.Import) { imported.Record.Ended = true })
		for _, s := range im.store.OwnedBy(owner) {
			if s.Silent {
				im.store.Record(journal.Event{Kind: journal.Dismissed, Key: s.Key})
			}
		}
	})
}
