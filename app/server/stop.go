package server

import (
	"cmp"
	"errors"
	"sync"
	"time"

	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/journal"
)

// how is why the server ends.
type how int

const (
	quitted    how = iota
	allClosed      // the user closed the last pane
	unwanted       // nothing came of the command that started it
	terminated     // by a signal, which is no quit: the next launch offers recovery
	restarted
)

// ending is the server's end, once decided. Update takes no messages after it.
type ending struct {
	how    how
	binary string // the next server, after a restart
	done   answer // told when it is all over
}

func (m *model) stop(e ending) {
	if e.how == restarted && m.trouble != "" {
		// The next server would know only what is on disk.
		err := errors.New("cannot restart while nothing can be saved (" + m.trouble + "); make room or allow writing first")
		if e.done != nil {
			e.done.fail(err)
		}
		return
	}
	m.ending = &e
}

// finish ends the server, once Update has let go of the model.
func (m *model) finish() error {
	var last wire.Message
	var err error
	if m.ending.how == restarted {
		last, err = wire.Message{Kind: wire.KindRestarting}, m.makeWay()
	} else {
		last = m.shutDown()
	}
	// Whoever hears of the end may go on to copy the file.
	if err := m.store.Close(); err != nil {
		m.log.Error("cannot close the database", "error", err)
	}

	var released sync.WaitGroup
	for _, c := range m.clients {
		released.Go(func() { c.release(last) })
	}
	released.Wait()
	if done := m.ending.done; done != nil {
		done.with(wire.Reply{Notices: m.writer.caveats()}, err)
	}
	return err
}

// makeWay leaves the panes running for the next server.
func (m *model) makeWay() error {
	parcel := m.handOver()
	m.saveLast(journal.Restarted)
	return m.keeper.Restart(cmp.Or(m.ending.binary, m.dir.Self()), parcel)
}

// shutDown saves, ends every pane, and words the clients' goodbye.
func (m *model) shutDown() wire.Message {
	// Dying from here on must not bring a server back to sessions that the journal has as stopped.
	if err := m.keeper.Retire(); err != nil {
		m.log.Warn("cannot tell the keeper", "error", err)
	}
	bye, ending := wire.Goodbye{Reason: wire.Quit}, journal.CleanQuit
	switch m.ending.how {
	case quitted:
		// Before anything is stopped, so that the goodbyes to come are ignored.
		for _, s := range m.state.Sessions() {
			if s.Phase == journal.Live && m.panes[s.Pane] != nil {
				m.record(journal.Event{Kind: journal.Suspended, Key: s.Key})
			}
		}
		if m.recovery.unanswered() {
			ending = journal.Crashed // so that the next launch still asks
		}
	case allClosed:
		m.writer.then(func() { _ = m.history.Archive(m.richest, time.Now()) }) // the save archives the last one in any case
	case terminated:
		ending, bye.Code, bye.Message = journal.Crashed, 1, "the server was told to stop; run paneward to get everything back"
	default:
	}
	m.saveLast(ending)
	if caveats := m.writer.caveats(); len(caveats) > 0 {
		bye.Message = "paneward has quit, but " + caveats[0]
	}

	var backup sync.WaitGroup
	backup.Go(func() { _ = m.store.Backup() }) // the last one stays if this fails
	m.keeper.Shutdown()
	backup.Wait()
	return wire.Encode(wire.KindGoodbye, bye)
}

// saveLast writes what is left and how the run ends. A run that lost changes stays on record as a crash.
func (m *model) saveLast(ending journal.Ending) {
	m.unsaved = true
	m.save()
	m.writer.close()
	if m.writer.trouble != nil {
		return
	}
	if err := m.store.NoteEnd(ending, time.Now()); err != nil {
		m.log.Warn("the next launch will take this for a crash", "error", err)
	}
}
