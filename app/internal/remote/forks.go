package remote

import (
	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/journal"
)

// Carried returns the session that a pane carries. The notices say if its id is a guess.
func (s Server) Carried(pane string) (journal.Session, Notices, error) {
	got, err := s.ask(wire.Encode(wire.KindCarried, wire.Target{Pane: pane}))
	return got.Session, got.Notices, err
}

// Fork starts a copy of a session, and returns its pane. It starts the server if need be.
func (s Server) Fork(fork wire.Fork) (Created, error) {
	return createdBy(s.askIfApproved(wire.Encode(wire.KindFork, fork)))
}
