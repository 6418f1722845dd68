package remote

import (
	"errors"
	"io"
	"time"

	"github.com/paneward/paneward/app/statedir"
	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/restore/survey"
)

// hookPatience leaves a hook time to spool its event if the server does not answer.
const hookPatience = 600 * time.Millisecond

// Hook gets the report of a hook that started at began onto the disk, with or
// without a server. It returns no error, since a hook has nobody to tell.
func (s Server) Hook(report hooks.Report, began time.Time) {
	var awaitUntil time.Time
	if report.Status != "" { // the spool would lose it
		awaitUntil = began.Add(hookPatience / 2)
	}
	s.deliver(encodeLater(wire.KindHook, report), report.Event, awaitUntil, began.Add(hookPatience))
}

// Record is Hook for a step of a resume after its Claim: launched, failed or exited.
func (s Server) Record(event journal.Event) {
	s.deliver(encodeLater(wire.KindRecord, wire.Record{Event: event}), event, event.At.Add(time.Second), event.At.Add(patience))
}

// encodeLater leaves the encoding, which is slow in a new process, until the socket is connected: the server wakes meanwhile.
func encodeLater[T any](kind wire.Kind, body T) func() wire.Message {
	return func() wire.Message { return wire.Encode(kind, body) }
}

// deliver hands the server a request, or else puts its event in the spool.
// A server that the keeper is replacing is waited for, until awaitUntil.
func (s Server) deliver(request func() wire.Message, event journal.Event, awaitUntil, deadline time.Time) {
	err := s.tell(request, deadline)
	for err != nil && time.Now().Before(awaitUntil) && s.keeperListens() {
		time.Sleep(pollDelay)
		err = s.tell(request, deadline)
	}
	if err == nil || s.dir.Create() != nil || journal.Spool(s.dir.Path, event) != nil {
		return
	}
	err = s.asWriter(func(store *journal.Store) error { return store.Drain(survey.Alive) })
	if errors.Is(err, statedir.ErrLocked) {
		// A server may have started, and read the spool, just before the event was in it.
		_ = s.tell(encodeLater(wire.KindHook, hooks.Report{}), deadline)
	}
}

// tell sends a request once, and learns only whether it was taken.
func (s Server) tell(request func() wire.Message, deadline time.Time) error {
	socket, err := s.dir.Dial(statedir.ServerSocket)
	if err != nil {
		return err
	}
	// Closing is the only deadline that also ends a write to a frozen server.
	defer time.AfterFunc(time.Until(deadline), func() { _ = socket.Close() }).Stop()
	_, err = roundTrip(socket, request(), io.Discard) // decoding the reply would slow every hook
	return err
}

// keeperListens asks the keeper nothing, since a hook cannot wait for an answer.
func (s Server) keeperListens() bool {
	socket, err := s.dir.Dial(statedir.KeeperSocket)
	return err == nil && socket.Close() == nil
}
