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
	if e.how == quitted {
		// Before anything is stopped, so that the goodbyes to come are ignored.
		for _, s := range m.state.Sessions() {
			if s.Phase == journal.Live && m.panes[s.Pane] != nil {
				m.record(journal.Event{Kind: journal.Suspended, Key: s.Key})
			}
		}
	}
	m.ending = &e
}

// finish ends the server, after Update has stopped.
func (m *model) finish(l *listener) error {
	e := m.ending
	_ = l.Close() // from here on, hooks use the spool
	if e.how == allClosed {
		m.writer.then(func() { _ = m.history.Archive(m.richest, time.Now()) }) // the save archives the last one in any case
	}
	m.unsaved = true
	m.save()
	m.writer.close()

	var err error
	last := goodbye(wire.Quit, "")
	switch e.how {
	case restarted:
		m.handOver()
		_ = m.store.NoteEnd(journal.Restarted, time.Now()) // the keeper says so too
		err = m.keeper.Restart(cmp.Or(e.binary, m.dir.Self()))
		last = wire.Message{Kind: wire.KindRestarting}
	case terminated:
		_ = m.store.NoteAlive(time.Now()) // only dates the crash
		last = wire.Encode(wire.KindGoodbye, wire.Goodbye{Reason: wire.Quit, Code: 1,
			Message: "the server was told to stop; run paneward to get everything back"})
	default:
		err = m.store.NoteEnd(journal.CleanQuit, time.Now())
	}
	if e.how != restarted {
		var backup sync.WaitGroup
		backup.Go(func() { _ = m.store.Backup() }) // the last one stays if this fails
		m.keeper.Shutdown()
		backup.Wait()
	}

	var released sync.WaitGroup
	for _, c := range m.clients {
		released.Go(func() { c.release(last) })
	}
	released.Wait()
	if e.done != nil {
		e.done(wire.Reply{})
	}
	l.replies.Wait()
	return errors.Join(err, m.store.Close())
}
