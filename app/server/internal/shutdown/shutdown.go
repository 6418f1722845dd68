// Package shutdown decides that the server ends, and why. Carrying that out
// waits for disk and processes, so it is left to package server, after the last Update.
package shutdown

import (
	"fmt"

	"github.com/paneward/paneward/app/server/internal/change"
	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/app/server/internal/store"
)

// Reason is why the server ends.
type Reason int

// The reasons.
const (
	Quit       Reason = iota
	AllClosed         // the user closed the last pane
	Unwanted          // nothing came of the command that started it
	Terminated        // by a signal, which is no quit: the next launch offers recovery
	Restart
)

// Shutdown holds the decision.
type Shutdown struct {
	loop  *loop.Loop
	store *store.Store

	reason Reason
	binary string
}

// New returns a Shutdown that has not been decided on.
func New(l *loop.Loop, st *store.Store) *Shutdown { return &Shutdown{loop: l, store: st} }

// Stop makes the present step the server's last.
func (s *Shutdown) Stop(reason Reason) {
	s.reason = reason
	s.loop.End()
}

// Restart is Stop for a server that leaves its panes to the next, which is
// binary or, if that is empty, this one again.
func (s *Shutdown) Restart(binary string) error {
	if err := s.store.SaveError(); err != nil { // the next server would know only what is on disk
		return fmt.Errorf("cannot restart while nothing can be saved (%w); make room or allow writing first", err)
	}
	s.binary = binary
	s.Stop(Restart)
	return nil
}

// Handle stops the server when its last pane has been closed.
func (s *Shutdown) Handle(c change.Change) {
	if _, ok := c.(change.LastPaneClosed); ok {
		s.Stop(AllClosed)
	}
}

// Decision returns what was decided, once the loop has ended.
func (s *Shutdown) Decision() (reason Reason, binary string) { return s.reason, s.binary }
