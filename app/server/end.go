package server

import (
	"cmp"
	"errors"
	"log/slog"
	"sync"

	"github.com/paneward/paneward/app/server/internal/handover"
	"github.com/paneward/paneward/app/server/internal/machine"
	"github.com/paneward/paneward/app/server/internal/mux"
	"github.com/paneward/paneward/app/server/internal/recovery"
	"github.com/paneward/paneward/app/server/internal/screens"
	"github.com/paneward/paneward/app/server/internal/shutdown"
	"github.com/paneward/paneward/app/server/internal/store"
	"github.com/paneward/paneward/app/statedir"
	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/journal"
)

// run takes steps until the server ends, and then carries that out. It calls ended in between.
func (s *server) run(ended func()) error {
	stopped := make(chan error, 1)
	go func() { stopped <- s.loop.Run() }()
	select {
	case err := <-stopped:
		return err
	case <-s.loop.Ended():
	}
	ended()
	end := s.ending.carryOut(s.shutdown.Decision())
	s.tui.Finish(end.goodbye)
	s.api.Finish(end.saveError, end.err)
	s.loop.Close() // only now, since Update turns away the commands that came too late
	return errors.Join(end.err, <-stopped)
}

// terminate is for a signal.
func (s *server) terminate() { s.loop.Post(func() { s.shutdown.Stop(shutdown.Terminated) }) }

// ending is what has to be done between the last Update and the exit.
type ending struct {
	log      *slog.Logger
	dir      statedir.Dir
	keeper   paneKeeper
	machine  machine.Machine
	store    *store.Store
	mux      *mux.Mux
	offer    *recovery.Offer
	handover *handover.Handover
	screens  *screens.Screens
	// closeTranscripts is nil on a fake machine, which has no files.
	closeTranscripts func(saveError error)
}

// outcome is how that went.
type outcome struct {
	goodbye   wire.Message // for the terminals
	saveError error
	err       error
}

func (e ending) carryOut(reason shutdown.Reason, binary string) (end outcome) {
	if reason == shutdown.Restart {
		end = e.makeWay(cmp.Or(binary, e.dir.Self()))
	} else {
		end = e.shutDown(reason)
	}
	if e.closeTranscripts != nil {
		e.closeTranscripts(end.saveError)
	}
	// Close before anybody is answered: a script may copy the database as soon as `paneward quit` returns.
	if err := e.store.Disk().Journal.Close(); err != nil {
		e.log.Error("cannot close the database", "error", err)
	}
	return end
}

// makeWay leaves the panes running for the next server.
func (e ending) makeWay(binary string) outcome {
	idleScreens := e.handover.Release()
	saveError := e.saveLast(journal.Restarted)
	return outcome{wire.Message{Kind: wire.KindRestarting}, saveError, e.keeper.Restart(binary, idleScreens)}
}

// shutDown saves, and ends every pane.
func (e ending) shutDown(reason shutdown.Reason) outcome {
	// The keeper restarts a server that dies. After a crash in the middle of this quit, that server
	// would adopt running agents whose sessions the journal already has as suspended.
	if err := e.keeper.Retire(); err != nil {
		e.log.Warn("cannot tell the keeper", "error", err)
	}
	bye, how := wire.Goodbye{Reason: wire.Quit}, journal.CleanQuit
	switch reason {
	case shutdown.Quit:
		e.suspendSessions()
		if e.offer.CrashUnanswered() {
			how = journal.Crashed // so that the next launch still asks
		}
	case shutdown.AllClosed:
		e.store.ArchiveRichest()
	case shutdown.Terminated:
		how, bye.Code, bye.Message = journal.Crashed, 1, "the server was told to stop; run paneward to get everything back"
	default:
	}
	saveError := e.saveLast(how)
	if saveError != nil {
		bye.Message = "paneward has quit, but " + store.Caveats(saveError)[0]
	}

	var backup sync.WaitGroup
	backup.Go(func() {
		if err := e.store.Disk().Journal.Backup(); err != nil {
			e.log.Warn("cannot back up the database; the last backup stays", "error", err)
		}
	})
	e.keeper.Shutdown()
	backup.Wait()
	return outcome{goodbye: wire.Encode(wire.KindGoodbye, bye), saveError: saveError}
}

// suspendSessions comes before any agent is stopped, so that their goodbyes are ignored and they resume unasked.
func (e ending) suspendSessions() {
	for _, s := range e.store.Sessions() {
		if s.Phase == journal.Live && e.mux.Pane(s.Pane) != nil && !e.outlivesItsPane(s) {
			e.store.Record(journal.Event{Kind: journal.Suspended, Key: s.Key})
		}
	}
}

// outlivesItsPane is true of an agent in tmux, whose server is no child of the pane. It stays live.
func (e ending) outlivesItsPane(s journal.Session) bool {
	if !s.Inner {
		return false
	}
	for p, err := e.machine.Lookup(s.Owner.PID); err == nil; p, err = e.machine.Lookup(p.Parent) {
		if p.ID.PID == e.mux.Pane(s.Pane).Process().PID {
			return false
		}
	}
	return true
}

func (e ending) saveLast(how journal.Ending) (saveError error) {
	e.store.SaveLayout(e.mux.Snapshot())
	e.screens.Finish()
	return e.store.Finish(how)
}
