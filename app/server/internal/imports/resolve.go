package imports

import (
	"cmp"
	"fmt"
	"time"

	"github.com/paneward/paneward/app/server/internal/change"
	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/app/server/internal/machine"
	"github.com/paneward/paneward/app/server/internal/mux"
	"github.com/paneward/paneward/app/server/internal/store"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/restore/survey"
	"github.com/paneward/paneward/snapshot"
)

// Resolve looks up what an imported pane's agent has come to, and gives the pane
// a shell. Done fails unless the pane has its session now, has none to get, or
// has an agent Elsewhere.
func (im *Imports) Resolve(p *mux.Pane, done loop.Answer) {
	if p.Import() == nil {
		im.setState(p.ID(), due)
		done(loop.Result{})
		return
	}
	im.setState(p.ID(), resolving)
	id, imported, host := p.ID(), *p.Import(), im.settings.Host()
	followed := im.followed[imported.Record.Owner]
	im.store.Read(func(disk store.Disk) loop.Step {
		if followed && !im.machine.Alive(imported.Record.Owner) {
			time.Sleep(quitTime / 4) // its follower is about to tell whether the user quit it
			return func() { im.Resolve(p, done) }
		}
		found := im.lookUp(disk, host, id, imported)
		return func() { done(loop.Result{Err: im.finishResolve(p, found)}) }
	})
}

// lookup is what was found out about an imported pane.
type lookup struct {
	survey.Seeding
	dead []journal.Process // of its session
	err  error
}

// lookUp runs outside Update.
func (im *Imports) lookUp(disk store.Disk, host hooks.Host, pane string, imported snapshot.Import) lookup {
	captures, err := disk.Journal.Captures()
	if err != nil {
		return lookup{err: err}
	}
	seeding, err := survey.Seed(host, pane, imported, captures, disk.Lookup)
	stored, _ := disk.Lookup(seeding.Session.Key)
	return lookup{seeding, machine.Dead(im.machine, stored), err}
}

func (im *Imports) finishResolve(p *mux.Pane, found lookup) error {
	if p.Closed() {
		return errClosed(p)
	}
	next := resolved
	if im.entries[p.ID()].state == outdated {
		next = due
	}
	im.setState(p.ID(), next)
	err := found.err
	if p.Import() != nil {
		err = im.apply(p, found)
	}
	if p.State() == mux.Deferred {
		im.mux.StartShell(p)
	}
	return err
}

func (im *Imports) apply(p *mux.Pane, found lookup) error {
	if found.err != nil {
		err := fmt.Errorf("cannot look up the session of pane %s; the next visit tries again: %w", p.ID(), found.err)
		im.loop.Emit(change.ImportResolved{Pane: p.ID(), Err: err})
		return err
	}
	im.loop.Emit(change.ImportResolved{Pane: p.ID()})
	s := found.Session
	if found.Running.PID == 0 || im.mux.Pane(s.Pane) != nil {
		for _, unplaced := range found.Unplaced {
			im.store.Recall(unplaced)
			im.store.Record(journal.Event{Kind: journal.Forgotten, Key: unplaced.Key})
		}
		im.bindSession(p, s, found.dead...)
		return nil
	}

	if found.Record.Owner.PID != 0 {
		// The agent may be newer than the import, and once it ends its tool forgets it.
		amend(p, func(imported *snapshot.Import) { imported.Record = found.Record })
		im.Follow()
	}
	im.agents.Watch(found.Running)
	if !s.Resumable { // there is nothing to show yet, only a process to wait for
		im.setElsewhere(p.ID(), journal.Session{Seat: journal.Seat{Owner: found.Running}})
		return fmt.Errorf("the %s that %s runs for pane %s has not been prompted, so there is nothing to resume", hooks.Title(s.Agent), p.Import().Source, p.ID())
	}
	s.Owner = found.Running
	im.setElsewhere(p.ID(), s)
	return nil
}

// bindSession ends a pane's import, and has it carry s as an interrupted session, if s is one and is free.
func (im *Imports) bindSession(p *mux.Pane, s journal.Session, dead ...journal.Process) {
	im.Drop(p)
	if _, taken := im.store.Carried(p.ID()); taken || s.Agent == "" {
		return
	}
	if s.Pane != "" { // it came from the journal
		im.store.Recall(s)
	}
	if known, ok := im.store.Session(s.Key); ok && known.Open() && im.mux.Pane(known.Pane) != nil {
		return
	}
	e := journal.Event{Kind: journal.Placed, Key: s.Key, Pane: p.ID(), Launch: s.Launch, Mode: s.Mode, Transcript: s.Transcript, HasHistory: !s.IsPlaceholder()}
	if s.IsPlaceholder() { // its conversation is sought from when the agent started, if that is known
		e.At = cmp.Or(s.Seated, time.Unix(0, 0))
	}
	im.store.Record(e, dead...)
}

func errClosed(p *mux.Pane) error { return fmt.Errorf("pane %s has been closed", p.ID()) }
